"""Other people's moves while ten games against Impossible keep the search pool full."""

import asyncio
import json
import random
import sqlite3
import time
from contextlib import closing

from benchmarks import live_games
from benchmarks.common import judge
from benchmarks.site import Client, Site, serving
from dotgames.duel import rules
from dotgames.settings import DATABASE_FILE

BOT_GAMES = 10
_TERMS = {"mode": "bot", "shape": "rectangle", "level": "impossible"}


def run() -> bool:
    with serving() as site:
        return asyncio.run(_measure(site))


async def _measure(site: Site) -> bool:
    challenger = await unlocked_player(site)
    games = await live_games.start_games(site.port, 100)
    for game in games:
        await game.follow()
    replies: list[float] = []
    duels = [asyncio.create_task(duel(challenger, seed, replies)) for seed in range(BOT_GAMES)]
    await asyncio.sleep(10)  # past the openings, where the bot thinks little
    replies.clear()
    p50, p99 = live_games.p50_and_p99(await live_games.play_steadily(games, 50, 20))
    for task in duels:
        assert task.cancel(), task.exception()
    live_games.leave(games)
    print(
        f"{len(replies)} bot replies, the slowest in {max(replies):.1f} s; others' p50 {p50:.1f} ms"
    )
    return judge("other players' moves, p99", p99, 100, "ms")


async def unlocked_player(site: Site) -> Client:
    player = await Client(site.port).arrive()
    await player.post("/duel", mode="hotseat", shape="triangle")
    with closing(sqlite3.connect(site.instance / DATABASE_FILE)) as database, database:
        database.execute(
            "INSERT INTO victory (player_id, shape, level)"
            " SELECT green_id, 'rectangle', 'hard' FROM game WHERE mode = 'hotseat'"
        )
    return player


async def duel(player: Client, seed: int, replies: list[float]) -> None:
    """Moves at once each time, so the bot never rests. A plain post waits for its reply."""
    rng = random.Random(seed)
    while True:
        path = (await player.post("/duel", False, **_TERMS)).location
        while (game := json.loads((await player.get(f"{path}.json")).text))["turn"]:
            dot = rng.choice(rules.replay(game["shape"], game["moves"]).legal_moves())
            began = time.perf_counter()
            reply = await player.post(f"{path}/move", move=dot.name, ply=len(game["moves"]))
            assert reply.status == 303, reply
            replies.append(time.perf_counter() - began)
