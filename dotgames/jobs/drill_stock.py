"""Keeps endless puzzles in stock. Several processes may overshoot by a puzzle each, harmlessly."""

import secrets
import time
from collections import Counter
from collections.abc import Callable

from dotgames.duel import drill_maker
from dotgames.jobs.search_pool import Pool
from dotgames.study import drill_store

_MOST_MISSES = 8  # in a row, after which a theme rests so that it can't keep a core busy
_REST_S = 60


class Stocker:
    def __init__(self, pool: Pool, seconds: Callable[[], float] = time.monotonic) -> None:
        self._pool, self._seconds = pool, seconds
        self._misses: Counter[str] = Counter()
        self._rests_until: dict[str, float] = {}

    def take_a_turn(self) -> bool:
        """Look for one puzzle of a theme that is running low. False if there is nothing to do."""
        now = self._seconds()
        low = [it for it in drill_store.running_low() if self._rests_until.get(it, now) <= now]
        if not low:
            return False
        theme = min(low, key=self._misses.__getitem__)  # a rare theme holds up no other
        self._misses[theme] = 0 if self._make(theme) else self._misses[theme] + 1
        if self._misses[theme] >= _MOST_MISSES:
            self._misses[theme], self._rests_until[theme] = 0, self._seconds() + _REST_S
        return True

    def make_now(self, theme: str | None) -> bool:
        """For a player who has outrun the stock. Not on a new site, where all would ask at once."""
        stock = drill_store.stocked()
        themes = [
            it for it in stock if theme in (it, None) and stock[it] < drill_store.MOST_STOCKED
        ]
        if not themes or not any(stock.values()):
            return False
        return any(self._make(secrets.choice(themes)) for _ in range(_MOST_MISSES))

    def _make(self, theme: str) -> bool:
        drill = self._pool.run(drill_maker.find, theme, secrets.randbits(64), chore=True)
        return drill is not None and drill_store.add(drill)
