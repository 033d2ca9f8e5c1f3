"""Play time: a time scale, shared through the database, that stands still while the site is down.

Each process moves it on by its own monotonic clock, and writes it back several times a second.
When those writes stop, whatever the cause, so does play time; and setting the system clock has no
effect on it. Chess clocks run on this scale, so an outage is charged to nobody.
"""

import time
from collections.abc import Callable

import sqlalchemy as sa

from dotgames import models
from dotgames.clock import Moment
from dotgames.database import Transaction, transactional

LONGEST_SILENCE_MS = 1000  # a longer gap between beats is an outage

_pulse, _game = models.pulse, models.game
_is_needed = sa.exists().where(_game.c.deadline_ms >= 0) | sa.exists().where(
    _game.c.bot_due_ms >= 0
)
_READ = sa.select(_pulse.c.play_ms, _is_needed)
_ADVANCE = (
    sa.update(_pulse)
    .where(_pulse.c.play_ms < sa.bindparam("mine"))
    .values(play_ms=sa.bindparam("mine"))
)


class Timekeeper:
    def __init__(
        self, wall: Callable[[], float] = time.time, steady: Callable[[], float] = time.monotonic
    ) -> None:
        self._wall, self._steady = wall, steady
        self._last_beat: tuple[int, float] | None = None  # play time, and the steady time then

    def now(self) -> Moment:
        """The time to act on. After a silence, other processes may be ahead, so ask first."""
        if self._last_beat is None or self._silence_ms(self._steady()) > LONGEST_SILENCE_MS:
            self.beat()
        return self.glance()

    def glance(self) -> Moment:
        """The time to show. Never touches the database."""
        return Moment(self.wall_ms(), self._play_ms(self._steady()))

    def wall_ms(self) -> int:
        return int(self._wall() * 1000)

    def beat(self) -> None:
        self._last_beat = transactional(self._agree)()

    def _agree(self, tx: Transaction) -> tuple[int, float]:
        shared, is_needed = tx.run(_READ).one()
        steady = self._steady()
        mine = self._play_ms(steady)
        if not is_needed or mine <= shared:  # an idle site writes nothing
            return shared, steady
        tx.run(_ADVANCE, {"mine": mine})
        return mine, steady

    def _play_ms(self, steady: float) -> int:
        if self._last_beat is None:
            return 0
        play_ms, passed_ms = self._last_beat[0], self._silence_ms(steady)
        return play_ms + passed_ms if passed_ms <= LONGEST_SILENCE_MS else play_ms

    def _silence_ms(self, steady: float) -> int:
        return round((steady - self._last_beat[1]) * 1000) if self._last_beat else 0
