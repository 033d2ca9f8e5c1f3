"""A player's own games: those they can go back to, and those that are over."""

import math
from typing import NamedTuple

import sqlalchemy as sa

from dotgames.clock import Moment
from dotgames.db import tables
from dotgames.db.transactions import Transaction, transactional
from dotgames.games import actions, lifecycle, referee, store
from dotgames.games.game import Game, Mode, Status

PAGE = 20

_game = tables.game


class Past(NamedTuple):
    games: list[Game]  # the latest begun first
    older_than_ms: int | None  # where the next page starts, if there is one


@transactional
def current(tx: Transaction, player: str, now: Moment) -> list[Game]:
    """Open games, the most pressing first. Any that has run out of time is ended."""
    query = sa.select(_game).where(actions.is_open_game_of(player))
    games = [
        game if referee.settle(game, now) is game else lifecycle.load(tx, game.id, now)
        for game in store.select(tx, query)
    ]
    return sorted((game for game in games if not game.is_over), key=lambda g: _urgency(g, player))


def next_to_move(player: str, now: Moment) -> Game | None:
    """The most pressing game in which another person waits for `player`."""
    against_people = (game for game in current(player, now) if game.is_between_people)
    return next((game for game in against_people if game.turn in game.seats_of(player)), None)


def _urgency(game: Game, player: str) -> tuple[float, ...]:
    return (
        game.turn not in game.seats_of(player),
        game.deadline_ms or math.inf,
        game.clock is None,
        game.due_ms or math.inf,
        not game.is_between_people,
        -game.updated_ms,
    )


@transactional
def past(tx: Transaction, player: str, before_ms: int | None) -> Past:
    """Without endless puzzles. A page never parts games that began in the same millisecond."""
    # One range of an index for each seat and status, so that a long history is never sorted.
    ranges = [
        (seat == player) & (_game.c.status == status) & (_game.c.mode != Mode.PUZZLE)
        for seat in (_game.c.green_id, _game.c.cream_id)
        for status in (Status.FINISHED, Status.ABORTED)
    ]
    if before_ms is not None:
        ranges = [each & (_game.c.created_ms < before_ms) for each in ranges]
    latest = sa.select(_game.c.created_ms).order_by(_game.c.created_ms.desc()).distinct()
    starts = {ms for each in ranges for ms in tx.run(latest.where(each).limit(PAGE + 1)).scalars()}
    oldest_ms = min(sorted(starts)[-PAGE:], default=0)
    on_page = sa.or_(*(each & (_game.c.created_ms >= oldest_ms) for each in ranges))
    games = store.select(tx, sa.select(_game).where(on_page))
    games.sort(key=lambda game: (-game.created_ms, game.id))
    return Past(games, oldest_ms if len(starts) > PAGE else None)
