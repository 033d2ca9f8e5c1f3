"""The bots' strength and cost. `python -m benchmarks.tournament --help` shows how to run part."""

import argparse
import statistics
import sys
import time
from collections.abc import Sequence
from itertools import pairwise

from tqdm import tqdm

from benchmarks.matches import BASELINE, Tally, endgame, play_match
from dotgames.duel import bots, search
from dotgames.duel.board import SHAPES

GAMES = 100
POSITIONS = 10
RUNG_SHARE = 0.70
BASELINE_SHARE = 0.95
MOVE_SECONDS = 1.0
BELOW = {upper: lower for lower, upper in pairwise(bots.LEVELS)}
PARTS = ("solve", *BELOW, "baseline")


def say(row: str) -> None:
    tqdm.write(row)
    sys.stdout.flush()


def report(label: str, tally: Tally, least: float | None) -> bool:
    met = least is None or tally.share >= least
    low, high = tally.interval
    record = "–".join(map(str, tally.record))
    verdict = "" if least is None else f"  target {least:.0%}  {'ok' if met else 'MISSED'}"
    say(
        f"{label:<36}{record:>10} {tally.share:7.1%} (95%: {low:.1%} to {high:.1%})"
        f"  margin {statistics.mean(tally.margins):+5.1f}  slowest {tally.slowest:.3f} s{verdict}"
    )
    return met


def time_solving(shape: str, empty: int, seed: int) -> None:
    seconds = []
    for number in range(POSITIONS):
        position = endgame(shape, empty, seed * POSITIONS + number)
        began = time.process_time()
        search.solve(position)
        seconds.append(time.process_time() - began)
    say(
        f"solve {shape}, {empty} empty: median {statistics.median(seconds):.3f} s, "
        f"{min(seconds):.3f} to {max(seconds):.3f} s over {POSITIONS} positions"
    )


def run(
    parts: Sequence[str] = PARTS, shapes: Sequence[str] = SHAPES, games: int = GAMES, seed: int = 0
) -> bool:
    search.warm_up()
    if "solve" in parts:
        for shape in shapes:
            for empty in (14, 16, 18):
                time_solving(shape, empty, seed)

    # The baseline's target is for the shapes together, so they share its games, in pairs.
    matches = [(level, BELOW[level], games) for level in BELOW if level in parts]
    if "baseline" in parts:
        matches.append(("impossible", BASELINE, -(-games // (2 * len(shapes))) * 2))
    verdicts, everything = [], Tally()
    total = len(shapes) * sum(count for _, _, count in matches)
    with tqdm(total=total, unit="game", disable=None) as bar:
        for player, opponent, count in matches:
            together = Tally()
            for shape in shapes:
                tally = play_match(player, opponent, shape, count, seed, bar.update)
                least = None if opponent == BASELINE else RUNG_SHARE
                verdicts.append(report(f"{player} v {opponent}, {shape}", tally, least))
                together += tally
            if opponent == BASELINE:
                verdicts.append(report(f"{player} v {opponent}, in all", together, BASELINE_SHARE))
            everything += together
    if matches:
        verdicts.append(everything.slowest <= MOVE_SECONDS)
        say(
            f"slowest move: {everything.slowest:.3f} s of CPU  budget {MOVE_SECONDS:g}  "
            + ("ok" if verdicts[-1] else "OVER")
        )
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tournament")
    parser.add_argument(
        "--parts",
        nargs="+",
        type=str.lower,
        choices=PARTS,
        default=PARTS,
        help="a level's name stands for its match against the level below",
    )
    parser.add_argument("--shapes", nargs="+", type=str.lower, choices=SHAPES, default=SHAPES)
    parser.add_argument("--games", type=int, default=GAMES, help="in each match")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be at least 1")
    return not run(options.parts, options.shapes, options.games, options.seed)


if __name__ == "__main__":
    sys.exit(main())
