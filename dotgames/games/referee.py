"""What may happen to a game, and what follows. Pure: each function returns the next game."""

from dataclasses import replace
from typing import NamedTuple

from dotgames.duel.rules import Side
from dotgames.games.state import Event, Game, Reason, Status
from dotgames.refusals import Malformed, NotYours, WrongMoment

NO_PLY = "The form didn't say which turn it was for (ply). Please try again."
STALE = "The game had moved on, so nothing was changed. This is the board as it stands now."


class Seen(NamedTuple):
    """The board that the sender was looking at."""

    ply: int | None
    fingerprint: str = ""
    is_garbled: bool = False  # a ply was sent, but it is not a number


def seat(game: Game, player: str | None) -> Side:
    """The side that `player` acts for: with both seats, the side to move."""
    seats = game.seats_of(player)
    if not seats:
        raise NotYours("You have no seat in this game. You can watch it, but not play.")
    return seats[0] if len(seats) == 1 else game.position.turn


def play(game: Game, side: Side, dot_name: str, seen: Seen) -> Game:
    dot = game.position.board.dot(dot_name)
    if seen.ply is None:
        raise Malformed(NO_PLY)
    _require_current(game, seen)
    position = game.position.play(dot)
    game = replace(game, position=position, event=Event.MOVED)
    return finish(game, Reason.POINTS, position.leader) if position.is_over else game


def undo(game: Game, seen: Seen) -> Game:
    _require_current(game, seen)
    if not game.position.ply:
        raise WrongMoment("There is no move to take back yet.")
    return replace(game, position=game.position.at(game.position.ply - 1), event=Event.UNDONE)


def resign(game: Game, side: Side, seen: Seen) -> Game:
    _require_current(game, seen)
    if game.position.ply < 2:
        return abort(game, Reason.RESIGNATION)
    return finish(game, Reason.RESIGNATION, side.other)


def finish(game: Game, reason: Reason, winner: Side | None) -> Game:
    return replace(game, status=Status.FINISHED, reason=reason, winner=winner, event=Event.ENDED)


def abort(game: Game, reason: Reason) -> Game:
    return replace(finish(game, reason, None), status=Status.ABORTED)


def require_playing(game: Game) -> None:
    if game.is_over:
        raise WrongMoment("This game is over, so nothing was changed.")


def _require_current(game: Game, seen: Seen) -> None:
    if seen.is_garbled:
        raise Malformed(NO_PLY)
    require_playing(game)
    if seen.ply not in (None, game.position.ply) or seen.fingerprint not in ("", game.fingerprint):
        raise WrongMoment(STALE)
