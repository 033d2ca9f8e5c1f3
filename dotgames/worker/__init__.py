"""What must happen when nobody is asking. Every server process does all of it.

There is no leader: each job is safe to run twice, because the database lets only one change stand.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from flask import Flask

from dotgames import database, hub, lobby
from dotgames.daily import shelf
from dotgames.duel import puzzles, search
from dotgames.friends import challenges
from dotgames.games import sweeps
from dotgames.players import accounts, guests
from dotgames.timekeeper import Timekeeper
from dotgames.worker import analyst, relay
from dotgames.worker.bot_player import BotPlayer
from dotgames.worker.pool import Pool
from dotgames.worker.tasks import Tasks, attempt

_STEP_S = 0.1
_REST_AFTER_FAILURE_S = 0.3


@dataclass
class _Job:
    every_s: float
    run: Callable[[], object]
    due: float = 0


class Worker:
    def __init__(self, app: Flask) -> None:
        self._app = app
        self._starting = threading.Lock()
        self._stopping = threading.Event()
        self._chores = Tasks(app)
        self.pool = Pool(Path(app.instance_path, "cache"))
        self.bots = BotPlayer(app, self.pool, lambda: self._time.now())
        self._jobs = [
            _Job(0.15, lambda: self._time.beat()),
            _Job(0, lambda: sweeps.settle_deadlines(self._time.now())),
            _Job(0, self.bots.answer_due_games),
            _Job(0.3, lambda: lobby.pair_everyone(self._time.now())),
            _Job(1, lambda: challenges.expire(self._time.now())),
            _Job(10, lambda: lobby.drop_lapsed(self._time.now())),
            _Job(30, self._mark_present),
            _Job(0.4, lambda: self._chores.start("review", self._analyse)),
            _Job(1, self.pool.retire),
            _Job(60, lambda: sweeps.settle_forgotten(self._time.now())),
            _Job(60, lambda: guests.prune(self._time.now())),
        ]
        with app.app_context():
            self._is_on_sqlite = database.is_sqlite()
        if self._is_on_sqlite:
            self._jobs.append(_Job(0, relay.Poller().catch_up))

    @property
    def _time(self) -> Timekeeper:
        timekeeper: Timekeeper = self._app.extensions["timekeeper"]
        return timekeeper

    def start(self) -> None:
        """Does nothing the second time. Under gevent the thread is a greenlet."""
        if self._starting.acquire(blocking=False):
            self._chores.start("compile", lambda: self.pool.run(search.warm_up, chore=True))
            self._jobs.append(_Job(1, lambda: self._chores.start("puzzle", self.make_a_puzzle)))
            if not self._is_on_sqlite:
                self._jobs.append(_Job(1, lambda: self._chores.start("listen", self._listen)))
            threading.Thread(target=self._loop, name="worker", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self.pool.retire(everyone=True)

    def run_every_job(self) -> None:
        """One round, and all that it sets going: for tests, which do without the loop."""
        with self._app.app_context():
            for job in self._jobs:
                job.run()
        for tasks in (self.bots.tasks, self._chores):
            tasks.join()

    def make_a_puzzle(self) -> None:
        """Today's if it is missing, or else tomorrow's."""
        if (day := shelf.next_missing(self._time.now())) is not None:
            secret = self._app.config["SETTINGS"].secret_key.encode()
            shelf.add(self.pool.run(puzzles.generate, day, secret, chore=True))

    def _listen(self) -> None:
        relay.listen(self._stopping)

    def _analyse(self) -> None:
        analyst.analyse_next(self.pool, self._time.now)

    def _mark_present(self) -> None:
        """Whoever has a stream open is online."""
        for batch in relay.in_batches(hub.current().versions("account")):
            accounts.mark_seen(batch, self._time.wall_ms())

    def _loop(self) -> None:
        with self._app.app_context():
            while not self._stopping.is_set():
                for job in self._jobs:
                    if time.monotonic() >= job.due:
                        job.due = time.monotonic() + job.every_s
                        if not attempt(job.run):
                            job.due += _REST_AFTER_FAILURE_S
                self._stopping.wait(_STEP_S)
