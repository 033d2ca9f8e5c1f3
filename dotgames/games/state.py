"""A game between two seats, as an immutable value."""

import zlib
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from dotgames.duel.rules import SIDES, Position, Side

T = TypeVar("T")
Pair = tuple[T, T]


class Mode(StrEnum):
    HOTSEAT = "hotseat"


class Status(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"
    ABORTED = "aborted"


class Reason(StrEnum):
    POINTS = "points"
    TIME = "time"
    RESIGNATION = "resignation"
    AGREEMENT = "agreement"
    ABANDONMENT = "abandonment"


class Event(StrEnum):
    """The latest change to a game."""

    STARTED = "started"
    MOVED = "moved"
    UNDONE = "undone"
    ENDED = "ended"


@dataclass(frozen=True)
class Game:
    id: str
    mode: Mode
    position: Position
    created_ms: int
    updated_ms: int
    players: Pair[str | None]  # ids, Green first like every pair
    names: Pair[str | None] = (None, None)
    version: int = 1
    status: Status = Status.PLAYING
    event: Event = Event.STARTED
    reason: Reason | None = None
    winner: Side | None = None
    rematch_id: str | None = None

    @property
    def shape(self) -> str:
        return self.position.board.shape

    @property
    def is_over(self) -> bool:
        return self.status in (Status.FINISHED, Status.ABORTED)

    @property
    def turn(self) -> Side | None:
        return self.position.turn if self.status is Status.PLAYING else None

    @property
    def fingerprint(self) -> str:
        """Tells apart two boards with the same ply, which an undo can produce."""
        return f"{zlib.crc32(self.position.record.encode()):x}"

    def seats_of(self, player: str | None) -> tuple[Side, ...]:
        """None for a spectator, both in a hot-seat game."""
        return tuple(side for side in SIDES if player and self.players[side] == player)

    def name_of(self, side: Side) -> str:
        return self.names[side] or side.colour.title()


def with_entry(pair: Pair[T], side: Side, value: T) -> Pair[T]:
    return (value, pair[1]) if side is Side.GREEN else (pair[0], value)


def swapped(pair: Pair[T]) -> Pair[T]:
    return pair[1], pair[0]
