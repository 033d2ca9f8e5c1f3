"""When a game's stream has something to say about the time."""

import math

from dotgames.clock import Moment
from dotgames.games.game import Game
from dotgames.web.duel.view import BOT_IS_LATE_MS, GameView, first_move_ms

_WARNINGS_S = (10, 30)


class Metronome:
    """Times a tick for when the running clock's face changes, which spreads all streams' ticks
    over the second."""

    def __init__(self) -> None:
        self._left_ms: int | None = None

    def pause_s(self, game: Game, now: Moment, has_ticked: bool) -> float:
        clock, before_ms = game.clock, self._left_ms
        self._left_ms = first_move_ms(game, now)
        if clock and clock.running is not None:
            self._left_ms = clock.left_ms(clock.running, now.play_ms)
        if self._left_ms is None:
            return math.inf
        if has_ticked and self._left_ms == before_ms:  # play time is standing still
            return 1
        return ((self._left_ms - 1) % 1000 + 5) / 1000


def until_overdue_s(game: Game, now: Moment) -> float:
    """How long until a correspondence move or a bot is late, or an offer lapses."""
    due_ms = game.updated_ms + BOT_IS_LATE_MS if game.awaits_bot else _calendar_limit_ms(game)
    return (due_ms - now.wall_ms) / 1000 if due_ms and due_ms > now.wall_ms else math.inf


def is_overdue(game: Game, now: Moment) -> bool:
    """Whether loading the game again would end its turn or its offer."""
    limit_ms = _calendar_limit_ms(game)
    return limit_ms is not None and now.wall_ms >= limit_ms


def _calendar_limit_ms(game: Game) -> int | None:
    return game.due_ms or game.offer_lapses_ms


class TimeWarnings:
    """Tells a player once when their own clock is past each mark."""

    def __init__(self) -> None:
        self._told: int | None = None

    def due(self, view: GameView) -> dict[str, int] | None:
        clock = view.clock_of(view.own_side)
        if clock is None or clock.is_by_calendar or view.game.is_over:
            return None
        mark = next((mark for mark in _WARNINGS_S if clock.seconds <= mark), None)
        if mark is None or mark == self._told:
            return None
        self._told = mark
        return {"mark": mark, "seconds": clock.seconds}
