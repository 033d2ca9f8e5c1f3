"""Playing a bot in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.duel_page import PHONE, DuelPage
from tests.support.axe import assert_accessible
from tests.support.bot_games import skip_to_the_end


def test_the_reply_arrives_by_the_stream_and_is_announced(new_page):
    duel = DuelPage.against_bot(new_page())
    duel.listen()
    duel.dot("c3").click()
    duel.wait_for_ply(2)
    expect(duel.headline).to_have_text("Your turn")
    own, reply = duel.spoken
    assert own.endswith("Beginner bot is thinking.")
    assert reply.startswith(f"Beginner bot played {duel.stored()['moves'][1]}")
    expect(duel.dot("c3")).to_be_focused()


@pytest.mark.parametrize(("javascript", "first"), [(True, "Hint"), (False, "Undo")])
def test_only_the_first_help_warns_that_nothing_will_unlock(new_page, javascript, first):
    duel = DuelPage.against_bot(new_page(javascript, **PHONE))
    duel.dot("c3").click()
    duel.wait_for_ply(2)
    duel.press(first)
    expect(duel.confirmation).to_contain_text("unlock nothing")
    if javascript:
        assert_accessible(duel.page)
    duel.press(f"{first} anyway")
    if first == "Undo":
        duel.wait_for_ply(0)
        duel.press("Hint")
    expect(duel.page.locator("#hint")).to_be_visible()
    expect(duel.page.locator(".suggested")).to_have_count(1)
    expect(duel.confirmation).to_have_count(0)
    if javascript:
        assert_accessible(duel.page)
        duel.press("Undo")
        duel.wait_for_ply(0)


@pytest.mark.parametrize("javascript", [True, False], ids=["js", "no-js"])
def test_a_win_has_a_button_to_what_it_opened(new_page, server, javascript):
    duel = DuelPage.against_bot(new_page(javascript, **PHONE))
    last_dot = skip_to_the_end(server.instance_dir, duel.path)
    duel.open().tap(last_dot)
    expect(duel.result).to_contain_text("You opened Easy on Triangle.")
    if javascript:
        assert_accessible(duel.page)
    duel.press("Play Easy on Triangle")
    expect(duel.names).to_have_text(["You", "Easy bot"])
    duel.page.goto("/ladder")
    expect(duel.page.locator(".rungs .beaten")).to_contain_text(["Beginner"])
    expect(duel.page.locator(".rungs .locked")).to_have_count(13)
    if javascript:
        assert_accessible(duel.page)
