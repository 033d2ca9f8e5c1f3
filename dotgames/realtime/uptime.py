"""Correspondence games run on the calendar, so a long outage has to be given back to them."""

import sqlalchemy as sa

from dotgames.db import tables
from dotgames.db.transactions import LostRace, Transaction, transactional

NOTE_EVERY_MS = 60_000
LONGEST_UNPAID_MS = 3_600_000

_pulse, _game = tables.pulse, tables.game
_is_needed = sa.exists().where(_game.c.due_ms >= sa.literal_column("0"))


@transactional
def note(tx: Transaction, now_ms: int, even_if_idle: bool = False) -> None:
    """Say that the site is up. With no such game under way, nothing is written."""
    make_good_any_outage(now_ms)
    if even_if_idle or tx.run(sa.select(_is_needed)).scalar():
        tx.run(sa.update(_pulse).values(up_ms=now_ms))


@transactional
def make_good_any_outage(tx: Transaction, now_ms: int) -> None:
    """Add it to every turn that it fell in. Of several processes, only one does."""
    up_ms, is_needed = tx.run(sa.select(_pulse.c.up_ms, _is_needed)).one()
    if not is_needed or up_ms is None or now_ms - up_ms <= LONGEST_UNPAID_MS:
        return
    if not tx.run(sa.update(_pulse).filter_by(up_ms=up_ms).values(up_ms=now_ms)).rowcount:
        raise LostRace
    later = {"due_ms": _game.c.due_ms + (now_ms - up_ms), "version": _game.c.version + 1}
    tx.run(sa.update(_game).where(_game.c.due_ms > up_ms).values(later))
