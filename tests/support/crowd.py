"""People who play ranked games without pause, through any fault, and note what was acknowledged."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

from tests.support.bot_games import game_id
from tests.support.databases import sql
from tests.support.ledger import assert_each_result_counted_once
from tests.support.match import MOVES
from tests.support.remote import Remote
from tests.support.waiting import eventually


class Crowd:
    def __init__(self, server, size=6):
        self._server = server
        self._players = [Remote(server.port).sign_in(f"crowd{number}") for number in range(size)]
        self._leaving = threading.Event()
        self._threads = ThreadPoolExecutor(size)
        self.moves, self.resignations = [], []

    def __enter__(self):
        self._playing = [
            self._threads.submit(self._play, player, random.Random(seed))
            for seed, player in enumerate(self._players)
        ]
        return self

    def __exit__(self, *_exception):
        self._leaving.set()
        self._threads.shutdown()
        for player in self._playing:
            player.result()

    def wait_for_moves(self, count=3):
        wanted = len(self.moves) + count
        eventually(lambda: len(self.moves) >= wanted)

    def wait_for_a_result(self):
        before = len(self.resignations)
        eventually(lambda: len(self.resignations) > before)

    def assert_nothing_was_lost(self):
        """Stops the server, so that the database stands still."""
        self._server.stop()
        instance = self._server.instance_dir
        rows = sql(instance, "SELECT id, moves, reason FROM game WHERE mode = 'ranked'")
        games = {game: (moves.split(), reason) for game, moves, reason in rows}
        assert self.moves and self.resignations
        assert len(set(self.moves)) == len(self.moves), "A move was accepted twice."
        assert [(game, ply) for game, ply in self.moves if len(games[game][0]) <= ply] == []
        assert {games[game][1] for game in self.resignations} == {"resignation"}
        assert [game for game, (_, reason) in games.items() if reason == "time"] == []
        assert_each_result_counted_once(instance)

    def _play(self, player, rng):
        while not self._leaving.is_set():
            with suppress(OSError, HTTPException):  # the server died under the request
                self._take_a_step(player, rng)
            time.sleep(rng.uniform(0.02, 0.1))

    def _take_a_step(self, player, rng):
        def is_accepted(path, **fields):
            reply = player.post(path, **fields)
            assert reply.status_code in (303, 409, 503), reply.text
            return reply.status_code == 303

        lobby = player.get("/ranked")
        assert lobby.status_code in (200, 303, 503), lobby.text
        if not (path := lobby.location):
            is_accepted("/ranked/queue", clock="bullet", shape="triangle")
            time.sleep(1)
            return
        game = player.get(f"{path}.json").json
        if "error" in game or game["turn"] != game["you"]:
            return
        ply = len(game["moves"])
        if ply >= 12 or (ply >= 2 and rng.random() < 0.25):
            if is_accepted(f"{path}/resign", confirm="yes"):
                self.resignations.append(game_id(path))
        elif is_accepted(f"{path}/move", move=MOVES[ply], ply=ply):
            self.moves.append((game_id(path), ply))
