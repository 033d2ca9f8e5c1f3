"""Two friends, each in a browser of their own, from the invite to the rematch."""

import pytest
from playwright.sync_api import expect

from tests.browser.duel_page import STREAM, DuelPage


def test_an_accepted_invite_begins_for_its_maker_and_later_visitors_watch(new_page):
    maker = DuelPage.invite_from_form(new_page(), shape="square", clock="blitz", first="opponent")
    expect(maker.page.locator("#invite")).to_contain_text("Other devices can’t open this link")
    expect(maker.button("Accept")).to_have_count(0)
    friend, watcher = DuelPage(new_page(), maker.path), DuelPage(new_page(), maker.path)
    for visitor in (watcher, friend):
        visitor.page.goto(maker.invite_link.input_value())
    for term in ("Square", "Blitz", "you move first"):
        expect(friend.page.locator("#invite")).to_contain_text(term)
    assert maker.stored()["status"] == "waiting"

    friend.press("Accept")
    expect(maker.headline).to_have_text("Your opponent to move")
    expect(friend.page).to_have_title("Your turn · DotDuel")
    expect(watcher.page.get_by_text("You are watching")).to_be_visible()
    friend.tap("c3")
    expect(maker.page).to_have_title("Your turn · DotDuel")
    expect(friend.page).to_have_title("Your opponent to move · DotDuel")
    expect(watcher.moves).to_have_text(["c3"])
    watcher.type("b2")
    expect(watcher.notice.locator("p")).to_be_visible()
    maker.tap("d2")
    for view in (friend, watcher):
        expect(view.moves).to_have_text(["c3", "d2"])


def test_the_link_is_copied_without_the_clipboard_api(new_page):
    page = new_page()
    page.add_init_script("delete Navigator.prototype.clipboard")
    maker = DuelPage.invite(page).open()
    assert page.evaluate("navigator.clipboard") is None
    maker.press("Copy")
    expect(page.locator("#invite-link-status")).to_have_text("Copied.")
    link = page.url
    page.goto("/duel?mode=hotseat")
    page.locator('[name="green_name"]').evaluate("field => field.removeAttribute('maxlength')")
    page.locator('[name="green_name"]').press("ControlOrMeta+v")
    expect(page.locator('[name="green_name"]')).to_have_value(link)


def test_a_cancelled_invite_can_no_longer_be_accepted(new_page):
    maker = DuelPage.invite(new_page()).open()
    friend = DuelPage(new_page(), maker.path).open()
    maker.press("Cancel the invite")
    expect(friend.headline).to_have_text("Invite cancelled")
    expect(friend.button("Accept")).to_have_count(0)


def test_a_draw_needs_both_players_and_a_rematch_takes_both_along(new_page):
    green, cream = DuelPage.pair(new_page(), new_page(), ["c3", "b2"])
    green.press("Offer a draw")
    expect(cream.advice).to_have_text("Your opponent offered a draw.")
    cream.press("Decline")
    expect(green.advice).to_have_text("Your opponent declined the draw.")
    expect(green.button("Offer a draw")).to_be_disabled()
    cream.press("Offer a draw")
    green.press("Accept draw")
    for view in (green, cream):
        expect(view.result).to_contain_text("Agreed by both players")

    green.press("Rematch")
    cream.press("Accept rematch")
    for view in (green, cream):
        view.wait_for_ply(0)
    was_green, was_cream = DuelPage.shown_in(green.page), DuelPage.shown_in(cream.page)
    assert was_green.path == was_cream.path != green.path
    assert [was_green.stored()["you"], was_cream.stored()["you"]] == ["cream", "green"]
    was_cream.tap("d1")
    expect(was_green.moves).to_have_text(["d1"])


def test_an_opponents_move_leaves_typing_and_an_open_confirmation_alone(new_page):
    green, cream = DuelPage.pair(new_page(), new_page(), ["c3", "b2"])
    cream.unfold().field.fill("d")
    green.tap("d1")
    cream.wait_for_ply(3)
    expect(cream.field).to_be_focused()
    expect(cream.field).to_have_value("d")
    green.press("Resign")
    cream.tap("d2")
    green.wait_for_ply(4)
    green.press("Yes, resign")
    expect(cream.headline).to_have_text("You win!")


def test_an_older_fragment_never_replaces_a_newer_one(new_page):
    green, cream = DuelPage.pair(new_page(), new_page())
    held = []
    green.page.route("**/move", lambda route: held.append((route, route.fetch())))
    green.tap("c3")
    cream.wait_for_ply(1)
    cream.tap("b2")
    green.wait_for_ply(2)
    ((route, reply),) = held
    assert 'data-ply="1"' in reply.text()
    route.fulfill(response=reply)
    expect(green.page.locator("#game.htmx-request")).to_have_count(0)
    assert green.ply == 2
    assert green.moves.all_text_contents() == ["c3", "b2"]
    assert green.page.title().startswith("Your turn")


@pytest.mark.parametrize("passed", [[30], [12, 10]], ids=["30", "10"])
def test_only_its_own_player_hears_a_clock_and_only_once(new_page, server, passed):
    mark = passed[-1]
    green, cream = DuelPage.pair(new_page(), new_page(), ["c3"], clock="bullet")
    green.set_clock(server, "green", mark * 1000 + 1900)
    green.listen()
    cream.listen()
    cream.tap("b2")
    expect(green.clock("green")).to_have_text(f"0:{mark - 1:02}")
    with green.page.expect_response(STREAM):
        green.page.evaluate("dispatchEvent(new Event('online'))")
    expect(green.clock("green")).to_have_text(f"0:{mark - 3:02}")
    assert [said for said in green.spoken if "seconds" in said] == [
        f"You have {seconds} seconds left." for seconds in passed
    ]
    assert [said for said in cream.spoken if "seconds" in said] == []
    expect(green.page.locator("#clock-green.urgent")).to_have_count(int(mark == 10))


def test_without_script_waiting_returns_with_the_move_and_nothing_reloads(new_page):
    green, cream = DuelPage.pair(new_page(), new_page(javascript=False), clock="blitz")
    assert "refresh" not in cream.page.request.get(cream.path).headers
    expect(cream.page.locator('meta[http-equiv="refresh" i]')).to_have_count(0)
    with cream.page.expect_request("**/wait?*"):
        cream.page.get_by_role("link", name="Wait for the next move").click(no_wait_after=True)
    green.tap("c3")
    cream.wait_for_ply(1)
    expect(cream.dot("c3")).to_be_focused()
    cream.tap("b2")
    green.wait_for_ply(2)
