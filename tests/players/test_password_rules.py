"""Which passwords are taken, and which count as the same."""

import unicodedata

import pytest

from dotgames.players import password_rules
from dotgames.refusals import Malformed


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("", "too short"),
        ("k4!zqpw", "too short"),
        (unicodedata.normalize("NFD", "éàüöñçã"), "too short"),
        ("k4" * 128 + "z", "too long"),
        ("\u0301" * 8000, "too long"),
        *((own, "your name") for own in ("Annabelle", "ANNABELLE", "annabelle2026", "Anna Belle")),
        *((easy, "very common") for easy in ("password", "Password123", "ｐａｓｓｗｏｒｄ")),
        *((easy, "very common") for easy in ("aaaaaaaa", "87654321", "12341234", "dot games 1")),
    ],
)
def test_a_poor_password_is_refused_with_its_reason(typed, why):
    with pytest.raises(Malformed, match=why):
        password_rules.checked(typed, "Annabelle")


@pytest.mark.parametrize(
    "typed",
    ["k4!zqpwm", "k4" * 128, "猫" * 8, "🙂🎲" * 4, ' "*a b\0*" ', "Annabelle plays at dawn"],
)
def test_any_other_password_is_taken_whole(typed):
    assert password_rules.checked(typed, "Annabelle") == typed


def test_the_longest_password_may_arrive_with_its_accents_apart():
    whole = "ᾂ" * 256
    assert password_rules.checked(unicodedata.normalize("NFD", whole), "Ada") == whole
