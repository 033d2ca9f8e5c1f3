"""Forty players at once, on two workers."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.databases import sql
from tests.support.ledger import assert_each_result_counted_once
from tests.support.match import MOVES
from tests.support.remote import Remote

pytestmark = pytest.mark.both_databases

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


def test_every_rating_is_its_start_plus_its_recorded_changes(serve, instance):
    def finished():
        return sql(instance, "SELECT count(*) FROM game WHERE status = 'finished'")[0][0]

    server, enough = serve(workers=2), threading.Event()
    players = [Remote(server.port).sign_in(f"player{number}") for number in range(PLAYERS)]
    give_up = time.monotonic() + 90
    with ThreadPoolExecutor(PLAYERS) as pool:
        playing = [
            pool.submit(churn, player, random.Random(seed), enough.is_set)
            for seed, player in enumerate(players)
        ]
        try:
            while finished() < RESULTS and time.monotonic() < give_up:
                time.sleep(0.3)
        finally:
            enough.set()
    for player in playing:
        player.result()
    server.stop()
    assert finished() >= RESULTS
    assert_each_result_counted_once(instance)
