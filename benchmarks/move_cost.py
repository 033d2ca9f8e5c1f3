"""An htmx move against a bare Flask route, taken in turns through the same kind of client."""

import random
import statistics
import time

from flask import Flask

from benchmarks import history
from benchmarks.common import judge, random_game, scratch_app, token_in
from dotgames.duel.board import SHAPES

BUDGET = 12
GAMES = 36
_WARM_UP_MOVES = 400


def run() -> bool:
    ratios = {stored: _ratio(stored) for stored in (history.USUAL, history.TENFOLD)}
    verdicts = [
        judge(f"move ÷ bare route, {n:,} games stored", ratio, BUDGET, "×")
        for n, ratio in ratios.items()
    ]
    return all(verdicts)


def _ratio(stored: int) -> float:
    bare_app = Flask("bare")
    bare_app.add_url_rule("/", "index", lambda: "ok")
    bare, rng = bare_app.test_client(), random.Random(1)
    bare_times, move_times = [], []
    with scratch_app() as app:
        history.add_games(app, stored)
        client = app.test_client()
        token = token_in(client.get("/duel").text)
        for shape in SHAPES * (GAMES // len(SHAPES)):
            form = {"csrf_token": token, "mode": "hotseat", "shape": shape}
            game = client.post("/duel", data=form).location
            moves = random_game(shape, rng)
            for ply, dot in enumerate(moves):
                form = {"csrf_token": token, "move": dot, "ply": str(ply)}
                began = time.perf_counter()
                reply = client.post(f"{game}/move", data=form, headers={"HX-Request": "true"})
                move_times.append(time.perf_counter() - began)
                assert reply.status_code == 200, reply.text
            for _ in moves:
                began = time.perf_counter()
                bare.get("/")
                bare_times.append(time.perf_counter() - began)
    move, route = (statistics.median(times[_WARM_UP_MOVES:]) for times in (move_times, bare_times))
    print(f"median move {move * 1000:.2f} ms, bare route {route * 1000:.3f} ms")
    return move / route
