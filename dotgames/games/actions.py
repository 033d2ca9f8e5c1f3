"""The only writer of games. Each action reads one, asks the referee, and saves the answer."""

import functools
import logging
import secrets
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from dotgames import clock, models
from dotgames.clock import Moment
from dotgames.database import Transaction, transactional
from dotgames.duel import rules
from dotgames.duel.hints import Hint
from dotgames.duel.ladder import Rung
from dotgames.duel.rules import Side
from dotgames.games import offers, progress, ratings, referee, scores, store
from dotgames.games.referee import Seen
from dotgames.games.state import (
    BOT,
    FRIENDS_PATIENCE_MS,
    IDLE_LIFE_MS,
    INVITE_LIFE_MS,
    ONE_SCREEN,
    Game,
    Mode,
    Pair,
    Status,
    swapped,
    with_entry,
)

log = logging.getLogger(__name__)

MOST_OPEN_GAMES = 50
_BATCH = 200

_game = models.game
_OVERDUE = sa.select(_game.c.id).where(_game.c.deadline_ms <= sa.bindparam("now")).limit(_BATCH)


@transactional
def get(tx: Transaction, game_id: str, now: Moment) -> Game:
    """For the server's own use. Whatever a player will be shown comes from `look_at`."""
    return load(tx, game_id, now)


def look_at(game_id: str, player: str, now: Moment) -> Game:
    game = get(game_id, now)
    referee.require_visible(game, player, now)
    return game


def open_games(tx: Transaction, player: str, now: Moment) -> list[Game]:
    """The games that `player` can go back to, latest first."""
    query = sa.select(_game).where(is_open_game_of(player)).order_by(_game.c.updated_ms.desc())
    games = store.select(tx, query.limit(MOST_OPEN_GAMES))
    return [game for game in games if not referee.settle(game, now).is_over]


unfinished = transactional(open_games)


@transactional
def count_open(tx: Transaction, player: str) -> int:
    return int(tx.run(sa.select(sa.func.count()).where(is_open_game_of(player))).scalar_one())


def is_open_game_of(player: str) -> sa.ColumnElement[bool]:
    # Spelled out for each seat, so that each half can use its index.
    is_open = _game.c.status.in_([str(Status.WAITING), str(Status.PLAYING)])
    return ((_game.c.green_id == player) & is_open) | ((_game.c.cream_id == player) & is_open)


@transactional
def start_hotseat(
    tx: Transaction, player: str, shape: str, names: Pair[str | None], now: Moment
) -> Game:
    return start(tx, Mode.HOTSEAT, rules.start(shape), (player, player), now, names=names)


@transactional
def start_invite(
    tx: Transaction, player: str, side: Side, shape: str, control: str | None, now: Moment
) -> Game:
    players: Pair[str | None] = with_entry((None, None), side, player)
    position = rules.start(shape)
    return start(tx, Mode.INVITE, position, players, now, control=control, status=Status.WAITING)


@transactional
def start_against_bot(tx: Transaction, player: str, side: Side, rung: Rung, now: Moment) -> Game:
    progress.require_open(tx, player, rung)
    players: Pair[str | None] = with_entry((BOT, BOT), side, player)
    return start(tx, Mode.BOT, rules.start(rung.shape), players, now, level=rung.level)


@transactional
def join(tx: Transaction, game_id: str, player: str, now: Moment) -> Game:
    game = load(tx, game_id, now)
    return save(tx, game, referee.join(game, player, _enrol(tx, (player, None), now)[0], now), now)


@transactional
def play(tx: Transaction, game_id: str, player: str, dot: str, seen: Seen, now: Moment) -> Game:
    game = load(tx, game_id, now)
    return save(tx, game, referee.play(game, referee.seat(game, player), dot, seen, now), now)


@transactional
def undo(tx: Transaction, game_id: str, player: str, seen: Seen, now: Moment) -> Game:
    game = load(tx, game_id, now)
    referee.seat(game, player)
    return save(tx, game, referee.undo(game, seen), now)


@transactional
def show_hint(
    tx: Transaction, game_id: str, player: str, seen: Seen, hint: Hint, now: Moment
) -> Game:
    game = load(tx, game_id, now)
    return save(tx, game, referee.show_hint(game, referee.seat(game, player), seen, hint), now)


@transactional
def resign(
    tx: Transaction, game_id: str, player: str, seen: Seen, now: Moment, abort_only: bool = False
) -> Game:
    game = load(tx, game_id, now)
    return save(
        tx, game, referee.resign(game, referee.seat(game, player), seen, now, abort_only), now
    )


@transactional
def draw(tx: Transaction, game_id: str, player: str, decline: bool, now: Moment) -> Game:
    game = load(tx, game_id, now)
    return save(tx, game, offers.draw(game, referee.seat(game, player), decline, now), now)


@transactional
def rematch(tx: Transaction, game_id: str, player: str, decline: bool, now: Moment) -> Game:
    """The finished game, which points at its rematch once that is agreed."""
    game, rematch_id = load(tx, game_id, now), _new_id()
    after = save(
        tx, game, offers.rematch(game, referee.seat(game, player), decline, rematch_id), now
    )
    if after.rematch_id == rematch_id:
        _start_rematch(tx, after, now)
    return after


def _start_rematch(tx: Transaction, game: Game, now: Moment) -> None:
    """Colours swap, unless the game began from a given position: then it is tried again."""
    same = ["control", "patience_ms", "level"]
    players, names = swapped(game.players), swapped(game.names)
    if game.opening:
        same += ["opening", "is_assisted", "day", "perfect"]
        players, names = game.players, game.names
    terms = {name: getattr(game, name) for name in same} | {"id": game.rematch_id, "names": names}
    if game.level and game.is_assisted and not game.opening:
        # Played on from an empty board, it may be against a bot that isn't open on this shape.
        person = next(str(player) for player in players if player != BOT)
        terms["is_assisted"] = not progress.is_open(tx, person, Rung(game.shape, game.level))
    start(tx, game.mode, game.position.at(game.opening), players, now, **terms)


def settle_deadlines(now: Moment) -> None:
    """End the games whose clock has run out, watched or not."""
    _settle_each(_ids(_OVERDUE, {"now": now.play_ms}), now)


def settle_forgotten(now: Moment) -> None:
    """Close stale invites, and games that nobody has touched for a long time."""
    idle_since = now.wall_ms - IDLE_LIFE_MS
    stale = sa.or_(
        (_game.c.status == str(Status.WAITING))
        & (_game.c.created_ms <= now.wall_ms - INVITE_LIFE_MS),
        (_game.c.status == str(Status.PLAYING))
        & (_game.c.created_ms <= idle_since)  # implied by the next line, but indexed
        & (_game.c.updated_ms <= idle_since),
    )
    _settle_each(_ids(sa.select(_game.c.id).where(stale).limit(_BATCH)), now)


def _settle_each(game_ids: list[str], now: Moment) -> None:
    for game_id in game_ids:
        try:
            get(game_id, now)
        except ValueError:  # a damaged row must not hold up the games behind it
            log.exception("Game %s can't be read", game_id)


# The steps below are for use inside a transaction, here and in the layers above.


def start(
    tx: Transaction,
    mode: Mode,
    position: rules.Position,
    players: Pair[str | None],
    now: Moment,
    **terms: Any,
) -> Game:
    """Store a new game. `terms` are further fields of `Game`."""
    terms.setdefault("id", _new_id())
    if control := terms.get("control"):
        terms["clock"] = clock.for_control(control, now.play_ms)
    names = _enrol(tx, players, now)
    if mode not in ONE_SCREEN:
        terms["names"] = names
    if mode is Mode.RANKED:
        terms["ratings"] = ratings.of(tx, players)
    wall_ms = now.wall_ms
    game = Game(
        mode=mode,
        position=position,
        players=players,
        created_ms=wall_ms,
        updated_ms=wall_ms,
        **terms,
    )
    store.insert(tx, game)
    if game.is_rated:
        ratings.engage(tx, game)
    return game


def start_between(
    tx: Transaction,
    accounts: Pair[str],
    shape: str,
    control: str | None,
    is_rated: bool,
    now: Moment,
    patience_ms: int = FRIENDS_PATIENCE_MS,
) -> Game:
    """Green goes to whoever has had it less in ranked games, or else by lot."""
    balances = {
        player: row.colour_balance for player, row in ratings.accounts(tx, accounts).items()
    }
    green, cream = sorted(accounts, key=lambda player: (balances.get(player, 0), _new_id()))
    mode, position = Mode.RANKED if is_rated else Mode.INVITE, rules.start(shape)
    return start(tx, mode, position, (green, cream), now, control=control, patience_ms=patience_ms)


def load(tx: Transaction, game_id: str, now: Moment) -> Game:
    """A game, with any deadline that has passed applied to it."""
    game = store.load(tx, game_id)
    return save(tx, game, referee.settle(game, now), now)


def save(tx: Transaction, before: Game, after: Game, now: Moment) -> Game:
    if after is before:
        return before
    if after.is_over and not before.is_over:
        after = ratings.record(tx, progress.record(tx, after))
        scores.record(tx, after)
        tx.after_commit.append(functools.partial(_log_result, after))
    after = replace(after, version=before.version + 1, updated_ms=now.wall_ms)
    store.update(tx, before, after)
    return after


def _log_result(game: Game) -> None:
    winner = "none" if game.winner is None else game.winner.colour
    facts = game.id, game.status, game.mode, game.shape, game.reason, winner, *game.position.scores
    log.info("game %s %s mode=%s shape=%s reason=%s winner=%s score=%d-%d", *facts)


def _enrol(tx: Transaction, players: Pair[str | None], now: Moment) -> Pair[str | None]:
    """The players' account names. Guests have none, and get a row that says when they were here."""
    names = {player: row.name for player, row in ratings.accounts(tx, players).items()}
    for guest in sorted(map(str, set(players) - {None, BOT, *names})):
        tx.insert_new(models.guest, id=guest, seen_ms=now.wall_ms)
    return names.get(players[0]), names.get(players[1])


@transactional
def _ids(tx: Transaction, query: sa.Select[Any], values: dict[str, int] | None = None) -> list[str]:
    return list(tx.run(query, values).scalars())


def _new_id() -> str:
    # 96 bits, in letters and digits only: chat apps mangle a link that ends in - or _.
    return secrets.token_hex(12)
