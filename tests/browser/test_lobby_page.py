"""The lobby changes under the player's eyes, and moves nothing."""

from playwright.sync_api import expect

from tests.browser.duel_page import _post
from tests.support.axe import assert_accessible


def offer(page):
    path = _post(page, "/duel", {"mode": "invite", "shape": "square", "listed": "yes"})
    return path.split("/")[-1]


def test_rows_come_and_go_without_moving_a_button_or_the_focus(new_page):
    viewer, maker = new_page(width=360, height=740), new_page()
    first, second = offer(maker), offer(maker)
    viewer.goto("/lobby")
    going, staying = (viewer.locator(f"#open-{game} button") for game in (first, second))
    going.focus()
    place = staying.bounding_box()

    third = offer(maker)
    expect(viewer.locator("#open-games li").last).to_have_id(f"open-{third}")
    _post(maker, "/lobby/withdraw", {"game": first})
    expect(going).to_have_text("Gone")
    expect(going).to_be_focused()
    assert staying.bounding_box() == place
    expect(viewer.locator(f"#open-{second}")).to_have_count(1)
    assert_accessible(viewer)

    staying.click()
    viewer.wait_for_url(f"**/duel/{second}")
