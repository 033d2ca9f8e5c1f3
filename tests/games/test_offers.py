"""Resigning, draws and rematches."""

import pytest

pytestmark = pytest.mark.both_databases

PLAYING = ("playing", None, None)


@pytest.fixture
def finished(match, fake_time):
    game = match("bullet", plies=2)
    fake_time.advance(2000)
    game.post(game.green, "resign")
    return game


@pytest.mark.parametrize(
    ("plies", "status", "winner"),
    [(0, "aborted", None), (1, "aborted", None), (2, "finished", "green")],
)
def test_resigning_aborts_until_both_have_moved(match, plies, status, winner):
    game = match(plies=plies)
    assert game.post(game.cream, "resign").status_code == 303
    assert game.post(game.green, "resign").status_code == 409
    assert game.outcome == (status, "resignation", winner)


def test_an_abort_that_crosses_the_opponents_first_move_is_no_loss(match):
    game = match(plies=1)
    page = game.green.page(game.path)
    assert "no result" in page.one(id="confirm-resign").text
    inputs = page.one(id="resign-form").all("input") + page.all("input", form="resign-form")
    game.play()
    game.post(game.green, "resign", **{field["name"]: field["value"] for field in inputs})
    assert game.state["winner"] is None


def test_a_draw_needs_both_players(match):
    game = match(plies=2)
    assert game.post(game.green, "draw").status_code == 303
    assert game.post(game.green, "draw").status_code == 409
    assert game.outcome == PLAYING
    assert game.cream.page(game.path).all(id="accept-draw")
    game.post(game.cream, "draw")
    assert game.outcome == ("finished", "agreement", None)


@pytest.mark.parametrize("offerer", ["green", "cream"])
def test_a_move_withdraws_a_draw_offer(match, offerer):
    game = match(plies=2)
    players = [game.green, game.cream][:: 1 if offerer == "green" else -1]
    game.post(players[0], "draw")
    game.play()
    game.post(players[1], "draw")
    assert game.outcome == PLAYING


def test_a_draw_can_be_offered_once_a_move_and_three_times_a_game(match):
    game = match(plies=2)
    for _ in range(3):
        assert game.post(game.green, "draw").status_code == 303
        assert game.post(game.cream, "draw", decline=1).status_code == 303
        assert game.post(game.green, "draw").status_code == 409
        game.play()
    assert game.post(game.green, "draw").status_code == 409
    assert game.post(game.cream, "draw").status_code == 303
    assert game.outcome == PLAYING


def test_a_rematch_waits_for_the_end(match):
    game = match(plies=2)
    assert game.post(game.green, "rematch").status_code == 409


def test_a_draw_offer_does_not_turn_into_a_rematch_offer(match):
    game = match(plies=2)
    game.post(game.green, "draw")
    game.post(game.cream, "resign")
    assert game.post(game.cream, "rematch").location == game.path


def test_a_rematch_is_one_new_game_with_colours_swapped(finished):
    assert finished.post(finished.green, "rematch").location == finished.path
    path = finished.post(finished.cream, "rematch").location
    assert finished.post(finished.green, "rematch").location == path != finished.path
    state = finished.green.state(path)
    assert (state["you"], state["moves"], state["clocks_ms"]) == ("cream", [], [60_000] * 2)
    assert finished.cream.state(path)["you"] == "green"


def test_a_rematch_can_be_declined_and_offered_only_three_times(finished):
    for _ in range(3):
        assert finished.post(finished.green, "rematch").location == finished.path
        assert finished.post(finished.cream, "rematch", decline=1).location == finished.path
    assert finished.post(finished.green, "rematch").status_code == 409


def test_a_stranger_is_not_called_a_friend_in_a_rematch(player, visitor):
    path, stranger = player.start(mode="invite", clock="blitz", listed="yes"), visitor()
    stranger.post(f"{path}/join")
    player.post(f"{path}/resign")
    player.post(f"{path}/rematch")
    page = player.page(stranger.post(f"{path}/rematch").location)
    assert {name.text for name in page.soup.select(".who bdi")} == {"You", "Opponent"}
    assert "friend" not in page.one(id="game").text
