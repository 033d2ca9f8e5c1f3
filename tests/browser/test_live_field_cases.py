"""Faults that players have reported in other games played over a network."""

import re
from contextlib import ExitStack, closing
from http.client import HTTPConnection

from playwright.sync_api import expect

from tests.browser.duel_page import STREAM, DuelPage

# Chromium's offline mode spares open streams. A real network leaves them open but silent.
_CUTTABLE_STREAMS = """{
    const realFetch = window.fetch;
    window.cuts = 0;
    window.fetch = async (address, options) => {
        const reply = await realFetch(address, options);
        if (!String(address).includes("/events")) return reply;
        const cutsBefore = window.cuts;
        const transform = (chunk, out) => window.cuts === cutsBefore && out.enqueue(chunk);
        document.documentElement.dataset.streaming = "";
        return new Response(reply.body.pipeThrough(new TransformStream({ transform })), reply);
    };
}"""
_SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def pair_with_cuttable_cream(new_page, moves=(), **terms):
    page = new_page()
    page.add_init_script(_CUTTABLE_STREAMS)
    green, cream = DuelPage.pair(new_page(), page, moves, **terms)
    expect(page.locator("html[data-streaming]")).to_be_attached()
    return green, cream


def test_a_move_made_while_offline_appears_on_return(new_page):
    green, cream = pair_with_cuttable_cream(new_page)
    cream.page.evaluate("window.cuts++")
    cream.page.context.set_offline(True)
    green.tap("c3")
    expect(cream.connection).to_have_text("Reconnecting…")
    assert cream.ply == 0
    cream.page.context.set_offline(False)
    cream.wait_for_ply(1)
    expect(cream.connection).to_be_empty()


def test_a_tab_put_to_sleep_returns_to_the_right_board_clocks_and_stream(new_page, server):
    green, cream = pair_with_cuttable_cream(new_page, ["c3", "b2"], clock="blitz")
    cream.page.evaluate(_SET_HIDDEN, True)
    cream.page.evaluate("window.cuts++")
    green.set_clock(server, "cream", 150_000)  # as if 30 s had gone by
    green.tap("d1")
    assert cream.ply == 2
    cream.page.evaluate(_SET_HIDDEN, False)
    cream.wait_for_ply(3)
    expect(cream.clock("cream")).to_have_text(re.compile(r"2:2\d"))
    cream.tap("d2")
    green.wait_for_ply(4)
    green.tap("d3")
    cream.wait_for_ply(5)


def test_a_background_tab_says_in_its_title_that_it_is_your_turn(new_page):
    green, cream = pair_with_cuttable_cream(new_page)
    cream.page.evaluate(_SET_HIDDEN, True)
    green.tap("c3")
    expect(cream.page).to_have_title("Your turn · DotDuel")


def test_a_tab_opened_in_the_background_asks_for_no_stream_until_shown(new_page):
    page, addresses = new_page(), []
    page.add_init_script(f"({_SET_HIDDEN})(true)")
    page.on("request", lambda request: addresses.append(request.url))
    green, cream = DuelPage.pair(new_page(), page)
    green.tap("c3")
    assert not any(STREAM.search(address) for address in addresses)
    page.evaluate(_SET_HIDDEN, False)
    cream.wait_for_ply(1)


def test_a_stream_refused_once_says_so_and_recovers(new_page):
    page = new_page()
    page.route(STREAM, lambda route: route.fulfill(status=503, body="Unavailable"), times=1)
    green, cream = DuelPage.pair(new_page(), page)
    expect(cream.connection).to_have_text("Reconnecting…")
    expect(cream.connection).to_be_in_viewport()
    green.tap("c3")
    cream.wait_for_ply(1)
    expect(cream.connection).to_be_empty()
    expect(cream.notice).to_be_empty()


def test_eight_tabs_all_load_and_moves_still_post(new_page):
    green, cream = DuelPage.pair(new_page(), new_page())
    tabs = [green] + [DuelPage(green.page.context.new_page(), green.path).open() for _ in range(7)]
    tabs[-1].tap("c3")
    cream.wait_for_ply(1)
    cream.tap("b2")
    for tab in tabs:
        tab.wait_for_ply(2)
    tabs[0].tap("d1")
    cream.wait_for_ply(3)


def test_pages_and_moves_work_beside_500_idle_streams(new_page, server):
    idle = DuelPage.invite(new_page())
    with ExitStack() as streams:
        for _ in range(500):
            client = HTTPConnection("127.0.0.1", server.port, timeout=15)
            streams.enter_context(closing(client)).request("GET", f"{idle.path}/events")
            assert streams.enter_context(client.getresponse()).status == 200
        green, cream = DuelPage.pair(idle.page, new_page())
        green.tap("c3")
        expect(cream.moves).to_have_text(["c3"])


def test_a_clock_shows_zero_as_it_ends_the_game(new_page, server):
    green, cream = DuelPage.pair(new_page(), new_page(), ["c3"], clock="bullet")
    green.set_clock(server, "green", 2000)
    cream.tap("b2")
    for view, loser in ((green, "You"), (cream, "Your opponent")):
        expect(view.result).to_contain_text(f"{loser} ran out of time")
        assert view.clock("green").text_content() == "0:00"


def test_an_opponents_move_is_announced_once_and_ticks_are_silent(new_page):
    green, cream = DuelPage.pair(new_page(), new_page(), ["c3", "b2"], clock="blitz")
    cream.listen()
    green.tap("a1")
    expect(cream.clock("cream")).to_have_text("2:58")
    assert cream.spoken == [
        "Your opponent played a1 and scored corner a1 for 1 point. "
        "Your opponent 1, You 0. Your turn."
    ]
