"""kill -9 under load. `python -m benchmarks crashes` runs this with many more kills."""

import random
import time

import pytest

from tests.support.crowd import Crowd

pytestmark = pytest.mark.both_databases


def test_crashes_at_random_moments_lose_nothing(serve, pytestconfig, database_kind):
    server, rng, kills = serve(workers=2), random.Random(9), pytestconfig.getoption("kills")
    with Crowd(server, size=8) as crowd:
        for _ in range(kills):
            crowd.wait_for_moves()
            time.sleep(rng.uniform(0, 1))
            server.kill()
            server.start()
        crowd.wait_for_a_result()
    crowd.assert_nothing_was_lost()
    results = len(crowd.resignations)
    print(f"\n{database_kind}: {kills} kills, {len(crowd.moves)} moves and {results} results kept")
