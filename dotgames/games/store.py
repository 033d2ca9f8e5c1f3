"""A game to its row, and back."""

import re
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from dotgames import models
from dotgames.database import LostRace, Transaction
from dotgames.duel import rules
from dotgames.duel.rules import SIDES, Position
from dotgames.games.state import Event, Game, Mode, Reason, Status
from dotgames.refusals import Unknown

_table = models.game
_COLUMNS = _table.columns.keys()
_SELECT = sa.select(_table).where(_table.c.id == sa.bindparam("id"))
_UPDATE = sa.update(_table).where(
    _table.c.id == sa.bindparam("game_id"), _table.c.version == sa.bindparam("read_version")
)
_ID = re.compile(r"[A-Za-z0-9_-]{1,32}")

# Saves replaying a game for each move. The key is the whole input, so an entry can't go stale.
_positions: dict[tuple[str, str], Position] = {}
_MOST_POSITIONS = 8192


def load(tx: Transaction, game_id: str) -> Game:
    rows = tx.run_direct(_SELECT, {"id": game_id}).fetchall() if _ID.fullmatch(game_id) else None
    if not rows:
        raise Unknown("There is no game at this address. Check that the whole link was copied.")
    return _from_row(rows[0])


def select(tx: Transaction, query: sa.Select[Any]) -> list[Game]:
    return [_from_row(row) for row in tx.run(query)]


def insert(tx: Transaction, game: Game) -> None:
    tx.run(sa.insert(_table), _to_row(game))


def update(tx: Transaction, before: Game, after: Game) -> None:
    # Naming only what changed leaves the indexes alone, so a move writes one page.
    old = _to_row(before)
    values = {name: value for name, value in _to_row(after).items() if value != old[name]}
    _remember(after.position)
    values |= {"game_id": after.id, "read_version": before.version}
    if tx.run_direct(_UPDATE, values).rowcount != 1:
        raise LostRace


def _to_row(game: Game) -> dict[str, Any]:
    return {
        "id": game.id,
        "version": game.version,
        "mode": str(game.mode),
        "shape": game.shape,
        "moves": game.position.record,
        "status": str(game.status),
        "event": str(game.event),
        "reason": game.reason and str(game.reason),
        "winner": None if game.winner is None else int(game.winner),
        "green_id": game.players[0],
        "cream_id": game.players[1],
        "green_name": game.names[0],
        "cream_name": game.names[1],
        "rematch_id": game.rematch_id,
        "created_ms": game.created_ms,
        "updated_ms": game.updated_ms,
    }


def _from_row(values: Sequence[Any]) -> Game:
    row = dict(zip(_COLUMNS, values, strict=True))
    return Game(
        id=row["id"],
        mode=Mode(row["mode"]),
        position=_position(row["shape"], row["moves"]),
        created_ms=row["created_ms"],
        updated_ms=row["updated_ms"],
        players=(row["green_id"], row["cream_id"]),
        names=(row["green_name"], row["cream_name"]),
        version=row["version"],
        status=Status(row["status"]),
        event=Event(row["event"]),
        reason=row["reason"] and Reason(row["reason"]),
        winner=None if row["winner"] is None else SIDES[row["winner"]],
        rematch_id=row["rematch_id"],
    )


def _position(shape: str, moves: str) -> Position:
    return _positions.get((shape, moves)) or _remember(rules.replay(shape, moves.split()))


def _remember(position: Position) -> Position:
    if len(_positions) >= _MOST_POSITIONS:
        _positions.clear()
    _positions[position.board.shape, position.record] = position
    return position
