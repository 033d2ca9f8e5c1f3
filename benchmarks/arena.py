"""A full tournament behind one address, with rate limits on, played as its pages would play it."""

import asyncio
import json
import random
import re
import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field

from benchmarks.common import judge, random_game
from benchmarks.live_games import p50_and_p99
from benchmarks.site import Client, Site, allow_connections, serving
from dotgames.settings import DATABASE_FILE
from dotgames.tournaments.entrants import MOST

ARRIVING_S, PLAYING_S = 20, 40
THINKING_S = (3, 7)
RESIGNING = 0.2  # of games end within a few moves, so that people come back and are paired again
SHAPE = "square"
_GAMES = [random_game(SHAPE, random.Random(seed)) for seed in range(50)]


class Feed:
    """An open stream, and what it has said since it was last asked."""

    def __init__(self) -> None:
        self._unread, self._has_grown = bytearray(), asyncio.Event()

    def hear(self, data: bytes) -> None:
        self._unread += data
        self._has_grown.set()

    async def until(self, pattern: str) -> str:
        """Wait for a match, and return its last group."""
        while not (found := re.search(pattern.encode(), self._unread)):
            del self._unread[:-200]
            self._has_grown.clear()
            await self._has_grown.wait()
        return bytes(found[found.lastindex or 0]).decode()


@dataclass
class Log:
    """Times are by the wall clock, which the server shares."""

    started: float = 0
    joins_ms: list[float] = field(default_factory=list)
    ready: dict[str, list[float]] = field(default_factory=dict)  # by game, for both players
    called: dict[str, float] = field(default_factory=dict)  # when either first heard of it
    seated: dict[str, float] = field(default_factory=dict)  # when the later one had the board
    posted: dict[tuple[str, int], float] = field(default_factory=dict)
    heard: dict[tuple[str, int], float] = field(default_factory=dict)
    memory_mb: float = 0

    def pairable(self, game: str) -> float:
        """Waiting for somebody to play is not the server's doing."""
        return max(self.started, *self.ready[game])


def run() -> bool:
    allow_connections(4 * MOST)
    with serving(env={"DOTGAMES_RATE_LIMITS": "on"}) as site:
        site.wait_until_idle()
        log = Log()
        joining_s = asyncio.run(_hold(site, log))
        ended = time.time()
        with closing(sqlite3.connect(site.instance / DATABASE_FILE)) as database:
            made = dict(database.execute("SELECT '/duel/' || id, created_ms FROM game"))
    games = [game for game, both in log.ready.items() if len(both) == 2]
    assert len(games) > MOST // 2, f"Only {len(games)} games were played."
    moves_ms = {move: (log.heard.get(move, ended) - at) * 1000 for move, at in log.posted.items()}
    p50, p99 = p50_and_p99(list(moves_ms.values()))
    print(f"{len(games)} games and {len(moves_ms)} moves; a move's p50 is {p50:.0f} ms")
    halfway = log.started + PLAYING_S / 2
    late_ms = [ms for move, ms in moves_ms.items() if log.posted[move] > halfway]
    print("Moves in the second half: p50 {:.0f} ms, p99 {:.0f} ms".format(*p50_and_p99(late_ms)))
    print("A join, with its page: p50 {:.0f} ms, p99 {:.0f} ms".format(*p50_and_p99(log.joins_ms)))
    seating_s = max(log.seated[game] - log.pairable(game) for game in games)
    print(f"From ready until both have the board, at worst: {seating_s:.2f} s")
    # A round's games are stored together, so all of them are there once anyone hears of one.
    stored: dict[int, float] = {}
    for game, called in sorted(log.called.items(), key=lambda each: each[1]):
        stored.setdefault(made[game], called)
    pairing_s = max(stored[made[game]] - log.pairable(game) for game in games)
    verdicts = [
        judge(f"{MOST} players have joined after", joining_s, 60, "s"),
        judge("From ready until paired, at worst", pairing_s, 3, "s"),
        judge("A move, from post to opponent, p99", p99, 100, "ms"),
        judge("Memory, at its peak", log.memory_mb, 300, "MB"),
    ]
    return all(verdicts)


async def _hold(site: Site, log: Log) -> float:
    """Returns how long the joining took. Any refusal ends the run."""
    host = await Client(site.port).arrive()
    plan = {"name": "Everyone", "shape": SHAPE, "clock": "rapid", "minutes": 10}
    path = "/t/" + (await host.post("/tournaments", False, **plan)).location.split("/")[2]
    began = time.monotonic()
    async with asyncio.TaskGroup() as hall:
        tasks = [hall.create_task(_attend(site.port, path, n, log)) for n in range(MOST)]
        tasks.append(hall.create_task(_weigh(site, log)))
        while len(log.joins_ms) < MOST:
            await asyncio.sleep(0.1)
        joining_s = time.monotonic() - began
        await asyncio.sleep(2)
        log.started = time.time()
        assert (await host.post(f"{path}/start")).status == 303
        await asyncio.sleep(PLAYING_S + THINKING_S[1])
        for task in tasks:
            task.cancel()
    assert len(json.loads((await host.get(f"{path}.json")).text)["standings"]) == MOST
    return joining_s


async def _weigh(site: Site, log: Log) -> None:
    while True:
        log.memory_mb = max(log.memory_mb, site.memory_mb())
        await asyncio.sleep(1)


async def _attend(port: int, path: str, number: int, log: Log) -> None:
    await asyncio.sleep(ARRIVING_S * number / MOST)
    player = Client(port)
    with closing(player):
        await player.arrive(path)
        began = time.time()
        assert (await player.post(f"{path}/join", name=f"Player {number}")).status == 303
        page = await player.get(path)
        log.joins_ms.append((time.time() - began) * 1000)
        while True:
            if page.status == 200:
                async with _following(player, path) as feed:
                    call = await feed.until(r'hx-get="(/duel/\w+/next)"')
                log.called.setdefault(call.removesuffix("/next"), time.time())
                page = await player.get(call)
            assert page.status == 303, page
            log.called.setdefault(page.location, time.time())
            back = await _play(player, page.location, began, log)
            began = time.time()
            page = await player.get(back)
            if page.location == path:
                page = await player.get(path)


@asynccontextmanager
async def _following(player: Client, path: str) -> AsyncIterator[Feed]:
    feed = Feed()
    with closing(await player.follow(f"{path}/events", feed.hear)):
        assert await feed.until(r"HTTP/1.1 (\d+)") == "200"
        yield feed


async def _play(player: Client, game: str, ready: float, log: Log) -> str:
    """Returns the address that leads back."""
    page = await player.get(game)
    assert page.status == 200, page
    log.ready.setdefault(game, []).append(ready)
    log.seated[game] = time.time()
    form = re.findall(r'<form id="game".*data-ply="(\d+)"( data-awaiting)?', page.text)
    side = (int(form[0][0]) + bool(form[0][1])) % 2
    # Seeded by the game, so that both players follow one script.
    rng = random.Random(game)
    moves = _GAMES[rng.randrange(len(_GAMES))]
    moves = moves[: rng.randint(2, 5)] if rng.random() < RESIGNING else moves
    async with _following(player, game) as feed:
        for ply, dot in enumerate(moves):
            thinking_s = rng.uniform(*THINKING_S)
            if ply % 2 != side:
                await feed.until(f'data-ply="{ply + 1}"')
                log.heard[game, ply] = time.time()
                continue
            await asyncio.sleep(thinking_s)
            if time.time() > log.started + PLAYING_S:
                await asyncio.Event().wait()  # so that every move that is timed can arrive
            log.posted[game, ply] = time.time()
            reply = await player.post(f"{game}/move", True, move=dot, ply=ply)
            assert reply.status == 200, reply
        if len(moves) % 2 == side:
            await asyncio.sleep(THINKING_S[0])
            assert (await player.post(f"{game}/resign", True)).status == 200
        back = await feed.until(r'id="back-to-tournament"[^>]* href="([^"]+)"')
        await asyncio.sleep(THINKING_S[0])  # a look at the result
    return back
