"""Elo ratings."""

from typing import NamedTuple

START = 1200
PROVISIONAL_GAMES = 10
_K_PROVISIONAL, _K_SETTLED = 40, 20


class Rating(NamedTuple):
    points: int = START
    games: int = 0

    @property
    def is_provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES

    def change(self, opponent: "Rating", score: float) -> int:
        """`score` is 1 for a win, ½ for a draw and 0 for a loss."""
        expected = 1 / (1 + 10 ** ((opponent.points - self.points) / 400))
        k = _K_PROVISIONAL if self.is_provisional else _K_SETTLED
        return round(k * (score - expected))

    def __str__(self) -> str:
        return f"{self.points}{'?' if self.is_provisional else ''}"
