"""Choosing a correspondence move, thinking again, and sending it."""

from playwright.sync_api import expect

from tests.browser.duel_page import DuelPage
from tests.support.axe import assert_accessible


def test_a_move_is_confirmed_by_keyboard_and_without_javascript(new_page):
    green, cream = DuelPage.pair(new_page(width=360), new_page(javascript=False), clock="3d")
    send = green.page.locator("#send-move")
    for dot in ("b2", "c3"):
        green.page.locator(f"#dot-{dot}").press("Enter")
        expect(send).to_have_text(f"Send {dot}")
        expect(send).to_be_focused()
    assert_accessible(green.page)
    assert green.stored()["moves"] == []
    green.page.keyboard.press("Enter")
    expect(green.page.get_by_role("link", name="Next game")).to_be_visible()

    cream.page.reload()
    cream.page.locator("#dot-a1").press("Enter")
    expect(cream.page.locator("#send-move")).to_be_focused()
    cream.page.keyboard.press("Enter")
    expect(green.headline).to_have_text("Your turn")
    assert green.stored()["moves"] == ["c3", "a1"]
