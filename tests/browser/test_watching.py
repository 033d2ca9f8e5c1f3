"""Small live boards and phrases, neither of which may move anything."""

from playwright.sync_api import expect

from tests.browser.duel_page import _post
from tests.support.axe import assert_accessible


def public_game(green, cream):
    terms = {"mode": "invite", "shape": "square", "clock": "none", "first": "me", "listed": "yes"}
    path = _post(green, "/duel", terms)
    _post(cream, f"{path}/join", {})
    return path


def test_a_small_board_keeps_its_place_and_the_focus_to_the_end(new_page):
    green, cream, page = new_page(False), new_page(False), new_page(width=360)
    path = public_game(green, cream)
    page.goto("/watch")
    card = page.locator(f"#place-{path.split('/')[2]}")
    card.get_by_role("link").focus()
    box = card.bounding_box()
    newer = public_game(cream, green)
    expect(page.locator(f'#boards a[href="{newer}"]')).to_be_attached()
    for each in (path, newer):
        _post(green, f"{each}/resign", {})
    expect(card).to_contain_text("No result")
    expect(card.get_by_role("link")).to_be_focused()
    assert card.bounding_box() == box
    assert_accessible(page)


def test_a_phrase_sent_without_javascript_is_shown_and_can_be_muted(new_page):
    green, cream = new_page(width=360), new_page(False)
    path = public_game(green, cream)
    green.goto(path)
    cream.goto(path)
    box = green.locator("#board").bounding_box()
    cream.get_by_role("button", name="Say something").click()
    cream.get_by_role("button", name="Good luck").click()
    expect(green.locator("#said")).to_have_text("Your opponent said: Good luck")
    assert green.locator("#board").bounding_box() == box
    green.get_by_role("button", name="Say something").click()
    green.get_by_role("button", name="Mute opponents").click()
    expect(green.locator("#said")).to_be_empty()
    _post(green, f"{path}/resign", {})
