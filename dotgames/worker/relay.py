"""Brings this process's watchers the changes that other processes made."""

from collections.abc import Iterator

import sqlalchemy as sa

from dotgames import hub, models, news
from dotgames.database import Transaction, transactional
from dotgames.games import store

_BATCH = 500


def in_batches(versions: dict[str, int]) -> Iterator[dict[str, int]]:
    items = list(versions.items())
    return (dict(items[start : start + _BATCH]) for start in range(0, len(items), _BATCH))


class Relay:
    def __init__(self) -> None:
        self._data_version: tuple[int, int] | None = None

    def catch_up(self) -> None:
        data_version = _data_version()
        if data_version is None or data_version != self._data_version:
            for table in (models.game, models.account):
                for batch in in_batches(hub.current().versions(table.name)):
                    _publish_newer(table, batch)
            self._data_version = data_version


@transactional
def _data_version(tx: Transaction) -> tuple[int, int] | None:
    """SQLite changes this number whenever another connection commits."""
    if tx.connection.dialect.name != "sqlite":
        return None
    number = tx.connection.exec_driver_sql("PRAGMA data_version").scalar_one()
    return id(tx.connection.connection.dbapi_connection), number


@transactional
def _publish_newer(tx: Transaction, table: sa.Table, known: dict[str, int]) -> None:
    stored = tx.run(sa.select(table.c.id, table.c.version).where(table.c.id.in_(known)))
    for row_id, version in stored.all():
        if version <= known[row_id]:
            continue
        if table is models.game:
            store.publish(store.load(tx, row_id))
        else:
            news.publish(row_id, version)
