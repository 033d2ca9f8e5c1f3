"""Forty players at once, on two workers."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.bot_games import sql
from tests.support.match import MOVES
from tests.support.remote import Remote
from tests.support.server import Server

PLAYERS = 40
RESULTS = 40


def churn(player, rng, should_stop):
    def post(path, **fields):
        # 503 is the site's answer to a long wait for the database, and changes nothing.
        assert player.post(path, **fields).status_code in (303, 409, 503)

    while not should_stop():
        if not (path := player.get("/ranked").location):
            post("/ranked/queue", clock=rng.choice(["blitz", "rapid"]), shape="triangle")
            time.sleep(rng.uniform(0, 0.8))
            if rng.random() < 0.4:
                post("/ranked/cancel")
            continue
        game = player.get(f"{path}.json").json
        ply = len(game.get("moves", ()))
        if ply >= 2 or rng.random() < 0.03:
            post(f"{path}/resign")
        elif "error" not in game and game["turn"] == game["you"]:
            post(f"{path}/move", move=MOVES[ply], ply=ply)
        else:
            time.sleep(0.2)


def test_every_rating_is_its_start_plus_its_recorded_changes(tmp_path):
    def query(statement):
        return sql(tmp_path, statement)

    def finished():
        return query("SELECT count(*) FROM game WHERE status = 'finished'")[0][0]

    def play(number):
        churn(
            players[number],
            random.Random(number),
            lambda: finished() >= RESULTS or time.monotonic() > give_up,
        )

    with Server(tmp_path, workers=2, env={"DOTGAMES_RATE_LIMITS": "off"}) as server:
        players = [Remote(server.port).sign_in(f"player{number}") for number in range(PLAYERS)]
        give_up = time.monotonic() + 90
        with ThreadPoolExecutor(PLAYERS) as pool:
            list(pool.map(play, range(PLAYERS)))
    assert "Traceback" not in server.log
    assert finished() >= RESULTS

    stored = query("SELECT id, rating, rated_games, wins + draws + losses FROM account ORDER BY id")
    assert stored == query(
        "SELECT id, 1200 + total(change), count(change), count(change)"
        " FROM account LEFT JOIN rating_change ON account_id = id GROUP BY id ORDER BY id"
    )
    seats = (
        "WITH seat AS (SELECT id, status, green_id AS player,"
        " json_extract(rating_changes, '$[0]') AS change FROM game"
        " UNION ALL SELECT id, status, cream_id, json_extract(rating_changes, '$[1]') FROM game) "
    )
    assert query("SELECT game_id, account_id, change FROM rating_change ORDER BY 1, 2") == query(
        seats + "SELECT id, player, change FROM seat WHERE status = 'finished' ORDER BY 1, 2"
    )
    # A player has one row in `engagement`, so nobody is in two games.
    assert query(
        seats + "SELECT player, id FROM seat WHERE status = 'playing' ORDER BY 1"
    ) == query("SELECT account_id, game_id FROM engagement WHERE game_id IS NOT NULL ORDER BY 1")
    assert query("SELECT rating, players FROM rating_tally WHERE players ORDER BY 1") == query(
        "SELECT rating, count(*) FROM account WHERE rated_games GROUP BY 1 ORDER BY 1"
    )
