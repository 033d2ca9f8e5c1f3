"""What players tell the host about a name or a game."""

import sqlalchemy as sa

from dotgames.db import tables
from dotgames.db.transactions import Transaction, transactional

_report = tables.report


@transactional
def count_open(tx: Transaction) -> int:
    return tx.run(sa.select(sa.func.count()).where(_report.c.closed_ms.is_(None))).scalar_one()
