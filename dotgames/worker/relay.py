"""Brings this process's watchers the changes that other processes made."""

import sqlalchemy as sa

from dotgames import hub, models
from dotgames.database import Transaction, transactional
from dotgames.games import store

_BATCH = 500


class Relay:
    def __init__(self) -> None:
        self._data_version: tuple[int, int] | None = None

    def catch_up(self) -> None:
        data_version = _data_version()
        if data_version is None or data_version != self._data_version:
            watched = list(hub.current().versions("game").items())
            for start in range(0, len(watched), _BATCH):
                _publish_newer(dict(watched[start : start + _BATCH]))
            self._data_version = data_version


@transactional
def _data_version(tx: Transaction) -> tuple[int, int] | None:
    """SQLite changes this number whenever another connection commits."""
    if tx.connection.dialect.name != "sqlite":
        return None
    number = tx.connection.exec_driver_sql("PRAGMA data_version").scalar_one()
    return id(tx.connection.connection.dbapi_connection), number


@transactional
def _publish_newer(tx: Transaction, known: dict[str, int]) -> None:
    game = models.game
    stored = tx.run(sa.select(game.c.id, game.c.version).where(game.c.id.in_(known)))
    for game_id, version in stored.all():
        if version > known[game_id]:
            store.publish(store.load(tx, game_id))
