"""The most moves a second that the site takes, by database, workers and games already stored."""

import asyncio
import itertools
import time

from benchmarks import history, live_games
from benchmarks.common import judge
from benchmarks.postgres import Postgres
from benchmarks.site import Site, serving

PLAYING_AT_ONCE = 16
SECONDS = 5


def run() -> bool:
    slowdowns = []
    with Postgres() as postgres:
        for database, workers in itertools.product(("SQLite", "PostgreSQL"), (1, 2)):
            peaks = []
            for stored in (history.USUAL, history.TENFOLD):
                url = postgres.new_database() if database == "PostgreSQL" else ""
                with serving(workers, {"DOTGAMES_DATABASE_URL": url}, stored) as site:
                    site.wait_until_idle()
                    peaks.append(asyncio.run(_peak(site)))
            print(f"{database} × {workers}: {peaks[0]:.0f} moves a second; tenfold {peaks[1]:.0f}")
            slowdowns.append(peaks[0] / peaks[1])
    return judge("mean slowdown at ten times the games", sum(slowdowns) / len(slowdowns), 1.2, "×")


async def _peak(site: Site) -> float:
    games = await live_games.start_games(site.port, 150)
    for game in games:  # fresh connections, so that they spread over the workers
        for player in game.players:
            player.close()
    began, moves = time.perf_counter(), 0

    async def play(share: list[live_games.LiveGame]) -> None:
        nonlocal moves
        for game in share:
            while not game.is_over and time.perf_counter() < began + SECONDS:
                await game.move()
                moves += 1

    await asyncio.gather(*(play(games[n::PLAYING_AT_ONCE]) for n in range(PLAYING_AT_ONCE)))
    taken_s = time.perf_counter() - began
    live_games.leave(games)
    return moves / taken_s
