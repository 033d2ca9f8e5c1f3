"""Seeded matches between DotDuel bots, and the two-ply baseline that they are measured by."""

import math
import random
import time
from collections.abc import Callable
from dataclasses import dataclass

from dotgames.duel import bots, rules
from dotgames.duel.board import Dot
from dotgames.duel.rules import Position

BASELINE = "two-ply"
Z_95 = 1.96


def two_ply(position: Position, seed: str) -> str:
    """The most points now, less the opponent's best reply; ties at random."""
    rng = random.Random(f"{seed} {position.record}")

    def worth(dot: Dot) -> tuple[int, float]:
        after = position.play(dot)
        reply = max((line.points for line in after.scoring_dots().values()), default=0)
        return after.history[-1].points - reply, rng.random()

    return max(position.legal_moves(), key=worth).name


def move_by(player: str, position: Position, seed: str) -> str:
    return two_ply(position, seed) if player == BASELINE else bots.choose(position, player, seed)


@dataclass(frozen=True)
class Tally:
    """A match as its first player sees it."""

    margins: tuple[int, ...] = ()
    slowest: float = 0  # CPU seconds for one move

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.margins + other.margins, max(self.slowest, other.slowest))

    @property
    def record(self) -> tuple[int, int, int]:
        """Won, drawn, lost."""
        won, drawn = sum(margin > 0 for margin in self.margins), self.margins.count(0)
        return won, drawn, len(self.margins) - won - drawn

    @property
    def share(self) -> float:
        won, drawn, _ = self.record
        return (won + drawn / 2) / len(self.margins)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the share; draws make it slightly too wide."""
        games, share = len(self.margins), self.share
        pull = Z_95**2 / games
        reach = Z_95 * math.sqrt((share * (1 - share) + pull / 4) / games)
        return (share + pull / 2 - reach) / (1 + pull), (share + pull / 2 + reach) / (1 + pull)


def play_game(player: str, opponent: str, shape: str, side: rules.Side, seed: str) -> Tally:
    position, slowest = rules.start(shape), 0.0
    while not position.is_over:
        is_players_turn, began = position.turn is side, time.process_time()
        move = move_by(player if is_players_turn else opponent, position, seed)
        if is_players_turn:
            slowest = max(slowest, time.process_time() - began)
        position = position.play(move)
    return Tally((position.scores[side] - position.scores[side.other],), slowest)


def play_match(
    player: str,
    opponent: str,
    shape: str,
    games: int,
    seed: int = 0,
    after_game: Callable[[], object] = lambda: None,
) -> Tally:
    """Colours alternate."""
    tally = Tally()
    for game in range(games):
        tally += play_game(player, opponent, shape, rules.SIDES[game % 2], f"{seed}/{game}")
        after_game()
    return tally


def endgame(shape: str, empty: int, seed: int) -> Position:
    """A game between two Medium bots, stopped at `empty` empty dots."""
    position = rules.start(shape)
    while position.empty.bit_count() > empty:
        position = position.play(bots.choose(position, "medium", seed))
    return position
