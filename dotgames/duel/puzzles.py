"""Makes each day's puzzle, and recognises it."""

import hmac
import random
from collections.abc import Iterator
from typing import NamedTuple

from dotgames.duel import bots, rules, search, symmetry
from dotgames.duel.board import SHAPES
from dotgames.duel.rules import Position

EMPTY_DOTS = {"triangle": range(16, 19), "square": range(14, 17), "rectangle": range(14, 17)}
GREED_COSTS = 2  # points, at least
OPPONENT, OPPONENT_SEED = "impossible", 0  # perfect at these sizes, and the same for everyone

_TELLING_EMPTY_DOTS = 8  # with fewer, ordinary games would often look like the puzzle
_TELLING_WHEN_TURNED = 10
_MOVES_AWAY = 3
_QUICK_LOOK_NODES = 20_000


class Puzzle(NamedTuple):
    day: int  # since 1970-01-01, in UTC
    position: Position  # the player is the side to move
    perfect: int  # the player's final score with best play
    solution: tuple[str, ...]  # both sides' moves


def shape_on(day: int) -> str:
    return SHAPES[day % len(SHAPES)]


def generate(day: int, secret: bytes) -> Puzzle:
    rng = random.Random(hmac.digest(secret, f"puzzle {day}".encode(), "sha256"))
    for position in filter(_looks_promising, _candidates(shape_on(day), rng)):
        perfect = best_score(position)
        if 2 * perfect > position.board.total and not greed_reaches(
            position, perfect - GREED_COSTS + 1
        ):
            return Puzzle(day, position, perfect, _solution(position))
    raise AssertionError("the candidates never run out")


def best_score(position: Position) -> int:
    """The final score of the side to move, with best play on both sides."""
    return (
        position.scores[position.turn] + (position.points_open + search.solve(position).value) // 2
    )


def reply(position: Position) -> Position:
    if position.is_over:
        return position
    return position.play(bots.choose(position, OPPONENT, OPPONENT_SEED))


def greed_reaches(position: Position, target: int) -> bool:
    """Can always taking the most points now reach `target`, with every tie broken luckily?"""
    player, scoring = position.turn, position.scoring_dots()
    most = max((line.points for line in scoring.values()), default=0)
    greedy = [dot for dot, line in scoring.items() if line.points == most] or position.legal_moves()
    # Every dot of a waiting line leads to one board, which is solved once. Each is still followed,
    # because the opponent's choice among equal replies depends on the dots that were named.
    ceilings: dict[object, int] = {}
    for after in map(position.play, greedy):
        board = after.coloured, after.waiting
        if board not in ceilings:
            ceilings[board] = position.board.total - best_score(after)
        if ceilings[board] < target:
            continue
        after = reply(after)
        if after.scores[player] >= target or (not after.is_over and greed_reaches(after, target)):
            return True
    return False


def _candidates(shape: str, rng: random.Random) -> Iterator[Position]:
    """Positions from games between decent players who slip now and then."""
    sizes = EMPTY_DOTS[shape]
    while True:
        position = rules.start(shape)
        while position.empty.bit_count() >= sizes[0]:
            if position.empty.bit_count() in sizes:
                yield position
            level = "easy" if rng.random() < 0.3 else "medium"
            position = position.play(bots.choose(position, level, rng.getrandbits(32)))


def _looks_promising(position: Position) -> bool:
    """Does a quick look find a win that passes up the most on offer? It saves many proofs."""
    on_offer = max((line.points for line in position.scoring_dots().values()), default=0)
    if not on_offer:
        return False
    guess = search.analyse(position, _QUICK_LOOK_NODES)
    lead = position.scores[position.turn] - position.scores[position.turn.other]
    return lead + guess.value > 0 and position.play(guess.move).history[-1].points < on_offer


def _solution(position: Position) -> tuple[str, ...]:
    start = position.ply
    while not position.is_over:
        position = reply(position)
    return position.moves[start:]


def gives_away(puzzle: Position, game: Position) -> set[int]:
    """The plies at which `game` is at or near the puzzle, in any order of moves, turned or not.

    Only the empty dots are compared, since colours have no bearing on the best move.
    """
    if game.board is not puzzle.board:
        return set()
    images = symmetry.images(puzzle.board, puzzle.empty)
    counts = range(_TELLING_EMPTY_DOTS, puzzle.empty.bit_count() + _MOVES_AWAY + 1)
    plies = set()
    for ply, empty in enumerate(_empty_dots(game), 1):
        alike = images if empty.bit_count() >= _TELLING_WHEN_TURNED else [puzzle.empty]
        if empty.bit_count() in counts and any(empty & image in (empty, image) for image in alike):
            plies.add(ply)
    return plies


def is_reached_in(puzzle: Position, game: Position) -> bool:
    """Has `game` had the very same empty dots, turned or not?"""
    images = symmetry.images(puzzle.board, puzzle.empty)
    return game.board is puzzle.board and not images.isdisjoint(_empty_dots(game))


def _empty_dots(game: Position) -> Iterator[int]:
    """After each move."""
    empty = game.board.full
    for move in game.history:
        empty &= ~move.dot.bit
        yield empty
