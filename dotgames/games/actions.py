"""The only writer of games. Each action reads one, asks the referee, and saves the answer."""

import secrets
from dataclasses import replace

import sqlalchemy as sa

from dotgames import models
from dotgames.database import Transaction, transactional
from dotgames.duel import rules
from dotgames.games import referee, store
from dotgames.games.referee import Seen
from dotgames.games.state import Game, Mode, Pair, Status, swapped
from dotgames.refusals import WrongMoment

MOST_OPEN_GAMES = 50


@transactional
def get(tx: Transaction, game_id: str) -> Game:
    return store.load(tx, game_id)


@transactional
def unfinished(tx: Transaction, player: str) -> list[Game]:
    """The games that `player` can go back to, latest first."""
    game = models.game
    query = sa.select(game).where(
        sa.or_(game.c.green_id == player, game.c.cream_id == player),
        game.c.status.in_([Status.WAITING.value, Status.PLAYING.value]),
    )
    return store.select(tx, query.order_by(game.c.updated_ms.desc()).limit(MOST_OPEN_GAMES))


@transactional
def start_hotseat(
    tx: Transaction, player: str, shape: str, names: Pair[str | None], now: int
) -> Game:
    game = Game(_new_id(), Mode.HOTSEAT, rules.start(shape), now, now, (player, player), names)
    store.insert(tx, game)
    return game


@transactional
def play(tx: Transaction, game_id: str, player: str, dot: str, seen: Seen, now: int) -> Game:
    game = store.load(tx, game_id)
    return _save(tx, game, referee.play(game, referee.seat(game, player), dot, seen), now)


@transactional
def undo(tx: Transaction, game_id: str, player: str, seen: Seen, now: int) -> Game:
    game = store.load(tx, game_id)
    referee.seat(game, player)
    return _save(tx, game, referee.undo(game, seen), now)


@transactional
def resign(tx: Transaction, game_id: str, player: str, seen: Seen, now: int) -> Game:
    game = store.load(tx, game_id)
    return _save(tx, game, referee.resign(game, referee.seat(game, player), seen), now)


@transactional
def rematch(tx: Transaction, game_id: str, player: str, decline: bool, now: int) -> Game:
    """The finished game, now pointing at its rematch. Asking twice makes only one."""
    game = store.load(tx, game_id)
    referee.seat(game, player)
    if not game.is_over:
        raise WrongMoment("Finish this game before asking for a rematch.")
    if game.rematch_id or decline:
        return game
    players, names = swapped(game.players), swapped(game.names)
    again = Game(_new_id(), game.mode, rules.start(game.shape), now, now, players, names)
    store.insert(tx, again)
    return _save(tx, game, replace(game, rematch_id=again.id), now)


def _save(tx: Transaction, before: Game, after: Game, now: int) -> Game:
    after = replace(after, version=before.version + 1, updated_ms=now)
    store.update(tx, before, after)
    return after


def _new_id() -> str:
    # 96 bits, in letters and digits only: chat apps mangle a link that ends in - or _.
    return secrets.token_hex(12)
