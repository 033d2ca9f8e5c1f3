"""Which win opens which bot."""

import pytest

from dotgames.duel import ladder
from dotgames.duel.ladder import RUNGS, Rung


def rungs(text):
    return [Rung(*name.split()) for name in text.split(", ") if name]


def test_at_first_only_beginner_on_triangle_is_open():
    assert ladder.open_rungs(set()) == {("triangle", "beginner")}


@pytest.mark.parametrize(
    ("win", "opened"),
    [
        ("triangle beginner", "triangle easy"),
        ("triangle easy", "triangle medium, square beginner"),
        ("triangle medium", "triangle hard, square beginner"),
        ("triangle hard", "triangle impossible, square beginner"),
        ("triangle impossible", "square beginner"),
        ("square beginner", "square easy"),
        ("square easy", "square medium, rectangle beginner"),
        ("rectangle easy", "rectangle medium"),
        ("rectangle impossible", ""),
    ],
)
def test_a_win_opens_the_next_level_and_from_easy_the_next_shape(win, opened):
    assert ladder.opened_by(*rungs(win)) == rungs(opened)


def test_the_key_to_a_new_shape_is_easy_on_the_one_before():
    assert ladder.key_to(Rung("rectangle", "beginner")) == ("square", "easy")
    assert ladder.key_to(Rung("square", "hard")) == ("square", "medium")


def test_following_the_suggestions_climbs_the_whole_ladder_by_open_rungs():
    beaten = set()
    for _ in RUNGS:
        rung = ladder.next_challenge(beaten)
        assert rung in ladder.open_rungs(beaten) - beaten
        beaten.add(rung)
    assert len(beaten) == 15
    assert ladder.next_challenge(beaten) == ("rectangle", "impossible")
