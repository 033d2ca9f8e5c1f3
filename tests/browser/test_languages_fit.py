"""The longest, the widest and the mirrored language, on the narrowest phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.duel_page import DuelPage, _post, centre, until_a_line_waits

NARROW = {"width": 320, "height": 568}
SCREENS = (
    "/",
    "/duel?mode=invite",
    "/chain",
    "/lobby",
    "/watch",
    "/puzzles",
    "/analysis?moves=h1+g1",
    "/daily",
    "/daily/calendar",
    "/achievements",
    "/signin",
    "/settings",
    "/language",
)


@pytest.mark.parametrize("language", ["de", "ja", "ar"])
def test_the_main_screens_do_not_scroll_sideways(new_page, language):
    page = new_page(locale=language, **NARROW)
    running, ended = (DuelPage.start(page, moves=until_a_line_waits("triangle")) for _ in range(2))
    _post(page, f"{ended.path}/resign", {})
    for path in (running.path, ended.path, *SCREENS):
        assert page.goto(path).ok, path
        expect(page.locator("html")).to_have_attribute("lang", language)
        assert page.evaluate("document.documentElement.scrollWidth") <= NARROW["width"], path


def test_arabic_mirrors_the_page_but_neither_board(new_page):
    page = new_page(locale="ar", **NARROW)
    duel = DuelPage.start(page, "square")
    assert centre(page.locator(".brand"))[0] > centre(page.locator(".menu-button"))[0]
    assert centre(duel.dot("a1"))[0] < centre(duel.dot("a2"))[0]
    assert centre(page.locator(".player.green"))[0] < centre(page.locator(".player.cream"))[0]
    tap = centre(duel.dot("a2"))
    page.mouse.click(*tap)
    duel.wait_for_ply(1)
    assert centre(page.locator("#board .stones use")) == pytest.approx(tap, abs=5)
    duel.tap("c3")
    assert centre(duel.moves.first)[0] < centre(duel.moves.last)[0]

    page.goto("/chain?mode=moves")
    assert centre(page.locator("#dot-a1"))[0] < centre(page.locator("#dot-a2"))[0]
    page.mouse.click(*centre(page.locator('#beads use[x="100"][y="0"]')))
    expect(page.locator("#dot-a2")).to_have_attribute("aria-pressed", "true")


def test_a_lessons_steps_and_its_way_out_share_a_row(new_page):
    page = new_page(locale="de", **NARROW)
    page.goto("/learn/strategy/wait")
    steps, way_out = (centre(page.locator(f".course > {tag}"))[1] for tag in ("ol", "a"))
    assert way_out == pytest.approx(steps, abs=3)


def test_the_word_beside_a_costly_move_is_not_broken(new_page):
    page = new_page(locale="de", **NARROW)
    page.goto(_post(page, "/review", {"moves": "Triangle: b1 g1 c1 f1 d1 d2 d3 d4 e1"}))
    word = page.locator(".mistakes small", has_text="geschätzt").first
    word.wait_for(timeout=90_000)
    count_lines = """word => {
        const range = new Range();
        range.selectNodeContents(word);
        return range.getClientRects().length;
    }"""
    assert word.evaluate(count_lines) == 1
