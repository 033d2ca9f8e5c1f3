"""Tells a player's open pages that something of theirs has changed, such as a challenge."""

import functools

import sqlalchemy as sa

from dotgames.db import tables
from dotgames.db.transactions import Transaction
from dotgames.realtime import pubsub

# The column that grows with each piece of news. For a guest, a millisecond is added to the time
# of their last visit, which only grows too.
VERSIONS = {"account": tables.account.c.version, "guest": tables.guest.c.seen_ms}
_BUMPS = {
    kind: sa.update(column.table)
    .where(column.table.c.id == sa.bindparam("player"))
    .values({column: column + 1})
    .returning(column)
    for kind, column in VERSIONS.items()
}


def announce(tx: Transaction, *players: str) -> None:
    for player in sorted(set(players)):  # always one order, so locks can't cross
        for kind, bump in _BUMPS.items():
            if version := tx.run(bump, {"player": player}).scalar():
                tx.notify(kind, player, version)
                tx.after_commit.append(functools.partial(publish, kind, player, version))
                break


def publish(kind: str, player: str, version: int) -> None:
    pubsub.current().publish(pubsub.Topic(kind, player), version, version)
