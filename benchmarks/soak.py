"""Memory over ten minutes of players arriving, playing a little and leaving."""

import asyncio
import time

from benchmarks import live_games
from benchmarks.common import judge
from benchmarks.site import Site, serving

MINUTES = 10
GAMES_AT_ONCE = 25
ROUND_S = 2


def run() -> bool:
    with serving() as site:
        readings, streams = asyncio.run(_soak(site))
    print(f"{streams} streams came and went; MB each minute:", *(f"{mb:.0f}" for mb in readings))
    half = len(readings) // 2
    # The first minutes fill the caches, which are bounded.
    return judge(
        "growth of the peak, second half over first",
        max(readings[half:]) - max(readings[:half]),
        5,
        "MB",
    )


async def _soak(site: Site) -> tuple[list[float], int]:
    began, streams = time.monotonic(), 0
    readings: list[float] = []
    while len(readings) < MINUTES:
        round_ends = time.monotonic() + ROUND_S
        games = await live_games.start_games(site.port, GAMES_AT_ONCE, "bullet")
        for game in games:
            await game.follow()
            await game.timed_move()
            streams += len(game.streams)
        await asyncio.sleep(round_ends - time.monotonic())
        live_games.leave(games)
        if time.monotonic() - began >= 60 * (len(readings) + 1):
            readings.append(site.memory_mb())
    return readings, streams
