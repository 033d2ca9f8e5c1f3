"""A year of daily puzzles: each checked against the conditions, and the time to make one."""

import random
import statistics
import time
from datetime import date

from benchmarks.common import judge
from dotgames.duel import puzzles, search
from dotgames.duel.puzzles import Puzzle

FIRST_DAY = (date(2027, 1, 1) - date(1970, 1, 1)).days
DAYS = 365
SECRET = b"a secret for the benchmark"
MEDIAN_BUDGET_S, WORST_BUDGET_S = 2, 10
_GREEDY_GAMES = 3


def run() -> bool:
    search.warm_up()
    times, broken, boards, last_shape = [], 0, set(), None
    for day in range(FIRST_DAY, FIRST_DAY + DAYS):
        began = time.process_time()
        puzzle = puzzles.generate(day, SECRET)
        times.append(time.process_time() - began)
        position = puzzle.position
        conditions = _conditions(puzzle) | {
            "the shape rotates": position.board.shape != last_shape,
            "it is new": position.record not in boards,
        }
        last_shape = position.board.shape
        boards.add(position.record)
        if unmet := [name for name, holds in conditions.items() if not holds]:
            broken += 1
            print(f"day {day} does not meet: {', '.join(unmet)}", flush=True)
        if len(times) % 73 == 0:
            print(f"{len(times)} days made, the slowest in {max(times):.1f} s", flush=True)
    return all(
        [
            judge(f"days of {DAYS} that break a condition", broken, 0, ""),
            judge("median CPU time to make one", statistics.median(times), MEDIAN_BUDGET_S, "s"),
            judge("worst CPU time to make one", max(times), WORST_BUDGET_S, "s"),
        ]
    )


def _conditions(puzzle: Puzzle) -> dict[str, bool]:
    start, player = puzzle.position, puzzle.position.turn
    solved = shown = start
    while not solved.is_over:
        solved = puzzles.reply(solved.play(search.solve(solved).move or ""))
    for dot in puzzle.solution:
        shown = shown.play(dot)
    fewest = 16 if start.board.shape == "triangle" else 14
    greedy = max(_greedy_score(puzzle, random.Random(seed)) for seed in range(_GREEDY_GAMES))
    return {
        "the number of empty dots": fewest <= start.empty.bit_count() <= fewest + 2,
        "perfect play wins": solved.leader is player,
        "the solver scores perfect": solved.scores[player] == puzzle.perfect,
        "the solution scores perfect": shown.is_over and shown.scores[player] == puzzle.perfect,
        "greed is 2 short": greedy <= puzzle.perfect - 2,
    }


def _greedy_score(puzzle: Puzzle, rng: random.Random) -> int:
    position, player = puzzle.position, puzzle.position.turn
    while not position.is_over:
        options = [position.play(dot) for dot in position.legal_moves()]
        rng.shuffle(options)
        position = puzzles.reply(max(options, key=lambda after: after.scores[player]))
    return position.scores[player]
