"""A live game on a small phone, and axe on each of its states."""

import pytest
from playwright.sync_api import expect

from tests.browser.duel_page import PHONE, SHAPES, DuelPage
from tests.support.axe import assert_accessible


@pytest.mark.parametrize("shape", SHAPES)
def test_board_clocks_and_turn_fit_a_small_phone(new_page, shape):
    _, cream = DuelPage.pair(new_page(False), new_page(**PHONE), ["c3"], shape=shape, clock="rapid")
    for part in (".scoreboard", "#clock-green", "#clock-cream", ".turn", "#board"):
        box = cream.page.locator(part).bounding_box()
        assert 0 <= box["x"] <= 360 - box["width"], (part, box)
        assert 0 <= box["y"] <= 640 - box["height"], (part, box)
    assert cream.page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 360]


def test_what_a_phone_must_answer_is_in_view(new_page):
    maker = DuelPage.invite(new_page(**PHONE), "square", "blitz").open()
    expect(maker.button("Copy")).to_be_in_viewport(ratio=1)
    friend = DuelPage(new_page(**PHONE), maker.path).open()
    expect(friend.button("Accept")).to_be_in_viewport(ratio=1)
    friend.press("Accept")
    expect(maker.headline).to_have_text("Your turn")
    maker.post_moves(["c3"])
    friend.post_moves(["b2"])
    maker.press("Offer a draw")
    expect(friend.button("Accept draw")).to_be_in_viewport()


@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark"]
)
def test_axe_finds_nothing_in_any_state_of_a_live_game(new_page, server, options):
    green = DuelPage.invite(new_page(**options), clock="rapid").open()
    cream = DuelPage(new_page(**options), green.path).open()
    assert_accessible(green.page)
    assert_accessible(cream.page)

    cream.press("Accept")
    expect(green.headline).to_have_text("Your turn")
    green.post_moves(["c3"])
    cream.post_moves(["b2"])
    green.set_clock(server, "cream", 9000)
    green.press("Offer a draw")
    expect(cream.button("Accept draw")).to_be_visible()
    expect(cream.clock("cream")).to_contain_class("urgent")
    assert_accessible(cream.page)

    cream.press("Accept draw")
    green.press("Rematch")
    expect(cream.button("Accept rematch")).to_be_visible()
    cream.page.context.set_offline(True)
    expect(cream.connection).to_have_text("Reconnecting…")
    assert_accessible(cream.page)
