"""Both games in Firefox and WebKit: `make test-browsers`. Plain pytest passes this name by."""

from contextlib import ExitStack

import pytest

from dotgames.settings import load_settings
from tests.browser.duel_page import recorded_game
from tests.other_browsers import launch
from tests.other_browsers.window import DESKTOP, PHONE, Window
from tests.support.chain_games import seal
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("instance"), env={"DOTGAMES_RATE_LIMITS": "off"}) as site:
        yield site


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def new_window(request, server):
    with ExitStack() as browsers:

        def open_window():
            driver = browsers.enter_context(getattr(launch, request.param)())
            return Window(driver, request.param, server.url)

        yield open_window


@pytest.fixture(scope="module")
def first_window(new_window):
    window = new_window()
    print(f"\n{window.engine} {window.driver.capabilities['browserVersion']}")
    return window


@pytest.fixture
def window(first_window):
    first_window.resize(*DESKTOP)
    return first_window


@pytest.fixture
def chain_path(server):
    settings = load_settings({"DOTGAMES_INSTANCE": str(server.instance_dir)})
    return f"/chain/end?state={seal(settings)}"


def test_a_hot_seat_game_is_clicked_through_to_its_result(window):
    game = recorded_game("triangle")
    window.start_duel("Start the game", mode="hotseat", shape="triangle")
    window.tap(*game["moves"])
    green, cream = game["scores"]
    window.says("#result", "Green wins" if green > cream else "Cream wins")
    assert window.find("#result").is_displayed()
    assert [int(text.split()[0]) for text in window.texts(".points")] == game["scores"]
    assert window.moves == game["moves"]
    assert window.faults == []
    window.photograph("result")


def test_a_typed_move_is_played_and_resigning_asks_first(window):
    window.start_duel("Start the game", mode="hotseat", shape="square")
    window.type(" C3 ")
    window.wait_for_ply(1)
    window.press("Resign")
    window.press("Keep playing")
    window.tap("b2")
    assert window.moves == ["c3", "b2"]
    window.press("Resign")
    window.photograph("resign")
    window.press("Yes, resign")
    window.says("#result", "Green resigned")
    assert window.faults == []


def test_a_live_game_pushes_moves_and_ticks_to_both_players(window, new_window):
    green, cream = window, new_window()
    cream.resize(*DESKTOP)
    green.start_duel("Get the link", mode="invite", shape="square", clock="blitz", first="me")
    cream.driver.get(green.find("#invite-link").get_property("value"))
    cream.press("Accept")
    cream.says(".turn", "Your opponent to move")
    cream.watch_for_faults()
    green.find("#clock-green")
    moves = ["c3", "b2", "d2", "a1"]
    for ply, move in enumerate(moves):
        mover, other = (cream, green) if ply % 2 else (green, cream)
        mover.tap(move)
        other.wait_for_ply(ply + 1)

    for view in (green, cream):
        assert view.moves == moves
        waiting_clock = view.texts("#clock-cream")
        for _ in range(2):
            wait_for_tick(view, "#clock-green")
        assert view.texts("#clock-cream") == waiting_clock
    green.photograph("live")
    green.press("Resign")
    green.press("Yes, resign")
    for view in (green, cream):
        view.says("#result", "resigned")
        assert view.faults == []


def wait_for_tick(view, clock):
    before = view.texts(clock)
    view.until(lambda: view.texts(clock) < before, f"less than {before} on {clock}")


def test_a_dragged_loop_takes_every_dot_of_its_colour(window, chain_path):
    window.open(chain_path)
    window.watch_for_faults()
    window.hold("a1 a2 b2 b1 a1")
    window.until(lambda: len(window.texts("#dots .taken")) == 6, "six outlined dots")
    window.photograph("loop")
    window.let_go()
    window.find('#chain[data-score="6"][data-moves-left="29"]')
    assert window.faults == []


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_no_page_scrolls_sideways(window, chain_path, size):
    def fits(name):
        window.photograph(name)
        assert window.run("return document.documentElement.scrollWidth <= innerWidth"), name

    window.resize(*size)
    window.open("/")
    fits("home")
    window.start_duel("Start the game", mode="hotseat", shape="square")
    window.tap(*recorded_game("square")["moves"][:8])
    fits("game")
    window.open(chain_path)
    fits("chain")
