"""What must happen when nobody is asking. Every server process does all of it.

There is no leader: each job is safe to run twice, because the database lets only one change stand.
"""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from flask import Flask

from dotgames.games import actions
from dotgames.refusals import Unavailable
from dotgames.timekeeper import Timekeeper
from dotgames.worker.relay import Relay

log = logging.getLogger(__name__)

_STEP_S = 0.1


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
        self._jobs = [
            _Job(0.15, lambda: self._time.beat()),
            _Job(0, Relay().catch_up),
            _Job(0, lambda: actions.settle_deadlines(self._time.now())),
            _Job(60, lambda: actions.settle_forgotten(self._time.now())),
        ]

    @property
    def _time(self) -> Timekeeper:
        timekeeper: Timekeeper = self._app.extensions["timekeeper"]
        return timekeeper

    def start(self) -> None:
        """Does nothing the second time. Under gevent the thread is a greenlet."""
        if self._starting.acquire(blocking=False):
            threading.Thread(target=self._loop, name="worker", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def run_every_job(self) -> None:
        with self._app.app_context():
            for job in self._jobs:
                job.run()

    def _loop(self) -> None:
        with self._app.app_context():
            while not self._stopping.is_set():
                for job in self._jobs:
                    if time.monotonic() >= job.due:
                        job.due = time.monotonic() + job.every_s
                        _attempt(job)
                self._stopping.wait(_STEP_S)


def _attempt(job: _Job) -> None:
    try:
        job.run()
    except Unavailable:
        pass  # already logged, and the next round tries again
    except Exception:
        log.exception("A background job failed")
        job.due += 1
