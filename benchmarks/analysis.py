"""Values on a warm pool, and what twenty people who never stop analysing do to everyone else."""

import asyncio
import itertools
import json
import math
import random
import statistics
import time
from urllib.parse import urlencode

from benchmarks import bot_load, live_games
from benchmarks.common import judge, random_game
from benchmarks.site import Client, Site, serving
from dotgames.duel import rules
from dotgames.duel.board import SHAPES
from dotgames.duel.rules import Position

ANALYSTS = 20
EXACT_UP_TO = 14  # empty dots


def run() -> bool:
    with serving() as site:
        return asyncio.run(_measure(site))


async def _measure(site: Site) -> bool:
    reader, rng = await Client(site.port).arrive(), random.Random(1)
    for _ in range(2):  # several at once, as one would warm only one process
        await asyncio.gather(*(_ask(reader, rules.start(shape)) for shape in SHAPES * 2))
    endgames = [_position(shape, EXACT_UP_TO, rng) for shape in SHAPES for _ in range(8)]
    earlier = [_position(shape, n, rng) for shape in SHAPES for n in (16, 18, 24, 32, 99)]
    exact = [await _timed(reader, position) for position in endgames]
    anywhere = [await _timed(reader, position) for position in earlier]
    verdicts = [
        judge(f"values with {EXACT_UP_TO} empty dots, slowest", max(exact), 1, "s"),
        judge("values anywhere, slowest", max(anywhere), 2, "s"),
    ]
    verdicts.append(judge("the next puzzle, slowest", max(await _puzzle_waits(reader)), 100, "ms"))
    return all([*verdicts, *await _under_load(site, endgames[::2] + earlier)])


async def _puzzle_waits(solver: Client) -> list[float]:
    """One puzzle a second, each given up at once. The first waits for a new site's stock."""
    for _ in range(30):
        if (reply := await solver.post("/puzzles/next")).status != 503:
            break
        await asyncio.sleep(1)
    waits = []
    for _ in range(8):
        assert reply.status == 303, reply
        await solver.post(f"{reply.location}/resign")
        await asyncio.sleep(1)
        began, last = time.perf_counter(), reply.location
        reply = await solver.post("/puzzles/next")
        waits.append((time.perf_counter() - began) * 1000)
        assert reply.location not in ("", last), reply
    return waits


async def _under_load(site: Site, positions: list[Position]) -> list[bool]:
    challenger = await bot_load.unlocked_player(site)
    games = await live_games.start_games(site.port, 50)
    for game in games:
        await game.follow()
    waits: list[float] = []
    replies: list[float] = []
    tasks = [
        asyncio.create_task(_analyse(site, positions, seed, waits)) for seed in range(ANALYSTS)
    ]
    tasks.append(asyncio.create_task(bot_load.duel(challenger, 1, replies)))
    await asyncio.sleep(6)  # until every process of the pool has loaded the search
    waits.clear()
    replies.clear()
    _, p99 = live_games.p50_and_p99(await live_games.play_steadily(games, 25, 15))
    for task in tasks:
        assert task.cancel(), task.exception()
    live_games.leave(games)
    print(f"{len(waits)} answers to {ANALYSTS} analysts, p50 {statistics.median(waits):.1f} s")
    return [
        judge("live moves meanwhile, p99", p99, 100, "ms"),
        judge(
            f"Impossible's slowest of {len(replies)} replies",
            max(replies, default=math.inf),
            2,
            "s",
        ),
    ]


async def _analyse(site: Site, positions: list[Position], seed: int, waits: list[float]) -> None:
    reader = await Client(site.port).arrive()
    for position in itertools.cycle(random.Random(seed).sample(positions, len(positions))):
        began = time.perf_counter()
        if await _ask(reader, position) is not None:
            waits.append(time.perf_counter() - began)


async def _timed(reader: Client, position: Position) -> float:
    began = time.perf_counter()
    is_exact = await _ask(reader, position)
    assert is_exact or (is_exact is False and position.empty.bit_count() > EXACT_UP_TO)
    return time.perf_counter() - began


async def _ask(reader: Client, position: Position) -> bool | None:
    """Whether the values are exact. None if the site was busy, or a game has the position."""
    query = urlencode({"shape": position.board.shape, "moves": position.record})
    reply = await reader.get(f"/analysis.json?{query}")
    assert reply.status in (200, 403, 503), reply
    return bool(json.loads(reply.text)["exact"]) if reply.status == 200 else None


def _position(shape: str, empty: int, rng: random.Random) -> Position:
    position, moves = rules.start(shape), iter(random_game(shape, rng))
    while position.empty.bit_count() > empty:
        position = position.play(next(moves))
    return position
