"""An htmx move against a bare Flask route, taken in turns: over sockets, and in one process."""

import asyncio
import random
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from flask import Flask

from benchmarks import history
from benchmarks.common import judge, random_game, scratch_app, token_in
from benchmarks.site import HOST, Client, serving
from dotgames.duel.board import SHAPES

BUDGET = 12
GAMES = 36
_WARM_UP_MOVES = 400

bare_app = Flask("bare")
bare_app.add_url_rule("/", "index", lambda: "ok")


def run() -> bool:
    within = True
    for stored in (history.USUAL, history.TENFOLD):
        print(f"With {stored:,} games stored:")
        with serving(stored_games=stored) as site, _serving_bare() as bare_port:
            site.wait_until_idle()
            ratio = asyncio.run(_over_sockets(site.port, bare_port))
        within &= judge("move ÷ bare route, over sockets", ratio, BUDGET, "×")
        within &= judge("move ÷ bare route, in one process", _in_process(stored), BUDGET, "×")
    return within


@contextmanager
def _serving_bare() -> Iterator[int]:
    with socket.create_server((HOST, 0)) as listener:
        options = [f"--bind=fd://{listener.fileno()}", "-k", "gevent", "--log-level=warning"]
        command = [sys.executable, "-m", "gunicorn", *options, "--no-control-socket"]
        server = subprocess.Popen([*command, f"{__name__}:bare_app"], pass_fds=[listener.fileno()])
        try:
            yield listener.getsockname()[1]
        finally:
            server.terminate()
            server.wait()


async def _over_sockets(port: int, bare_port: int) -> float:
    player, bare = await Client(port).arrive(), Client(bare_port)

    async def start(shape: str) -> str:
        return (await player.post("/duel", mode="hotseat", shape=shape)).location

    async def move(game: str, dot: str, ply: int) -> int:
        return (await player.post(f"{game}/move", htmx=True, move=dot, ply=ply)).status

    try:
        return await _ratio(start, move, lambda: bare.get("/"))
    finally:
        player.close()
        bare.close()


def _in_process(stored: int) -> float:
    with scratch_app() as app:
        history.add_games(app, stored)
        player, bare = app.test_client(), bare_app.test_client()
        token = {"csrf_token": token_in(player.get("/duel").text)}

        async def start(shape: str) -> str:
            return player.post("/duel", data=token | {"mode": "hotseat", "shape": shape}).location

        async def move(game: str, dot: str, ply: int) -> int:
            form, htmx = token | {"move": dot, "ply": str(ply)}, {"HX-Request": "true"}
            return player.post(f"{game}/move", data=form, headers=htmx).status_code

        async def visit() -> object:
            return bare.get("/")

        return asyncio.run(_ratio(start, move, visit))


async def _ratio(
    start: Callable[[str], Awaitable[str]],
    move: Callable[[str, str, int], Awaitable[int]],
    visit_bare: Callable[[], Awaitable[object]],
) -> float:
    rng, move_times, bare_times = random.Random(1), [], []
    for shape in SHAPES * (GAMES // len(SHAPES)):
        game, moves = await start(shape), random_game(shape, rng)
        for ply, dot in enumerate(moves):
            began = time.perf_counter()
            status = await move(game, dot, ply)
            move_times.append(time.perf_counter() - began)
            assert status == 200
        for _ in moves:
            began = time.perf_counter()
            await visit_bare()
            bare_times.append(time.perf_counter() - began)
    ours, bare = (statistics.median(times[_WARM_UP_MOVES:]) for times in (move_times, bare_times))
    print(f"  median move {ours * 1000:.2f} ms, bare route {bare * 1000:.3f} ms")
    return ours / bare
