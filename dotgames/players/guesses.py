"""Counts wrong passwords and codes in the database, so that the limit holds across workers."""

import math
from collections.abc import Callable

import sqlalchemy as sa

from dotgames.db import tables
from dotgames.db.transactions import LostRace, Transaction, transactional
from dotgames.messages import plural_message
from dotgames.refusals import TooMany

MOST, WINDOW_MS = 10, 15 * 60_000

_guess = tables.wrong_guess


def judge(key: str, is_right: Callable[[], bool], now_ms: int) -> bool:
    """Refuses, right or wrong, once `key` has had its share of misses."""
    _slots_in_use(key, now_ms)
    if not is_right():
        _count(key, now_ms)
        return False
    _slots_in_use(key, now_ms)  # again, or a burst of guesses would all pass the first check
    return True


@transactional
def prune(tx: Transaction, now_ms: int) -> None:
    if tx.run(sa.select(sa.exists().where(_guess.c.until_ms <= now_ms))).scalar():
        tx.run(sa.delete(_guess).where(_guess.c.until_ms <= now_ms))


@transactional
def _slots_in_use(tx: Transaction, key: str, now_ms: int) -> set[int]:
    query = sa.select(_guess.c.slot, _guess.c.until_ms).filter_by(key=key)
    until = dict(tx.run(query.where(_guess.c.until_ms > now_ms)).all())
    if len(until) >= MOST:
        raise TooMany(
            plural_message(
                "There have been too many wrong tries for this name. "
                "Wait %(num)d minute, then try again.",
                "There have been too many wrong tries for this name. "
                "Wait %(num)d minutes, then try again.",
                math.ceil((min(until.values()) - now_ms) / 60_000),
            )
        )
    return set(until)


@transactional
def _count(tx: Transaction, key: str, now_ms: int) -> None:
    slot = min(set(range(MOST)) - _slots_in_use(key, now_ms))
    tx.run(sa.delete(_guess).filter_by(key=key, slot=slot).where(_guess.c.until_ms <= now_ms))
    if not tx.insert_new(_guess, key=key, slot=slot, until_ms=now_ms + WINDOW_MS):
        raise LostRace
