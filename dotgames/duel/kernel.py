"""The compiled alpha-beta search. Only `tree` imports this; docs/bots.md explains the method.

A position is its empty dots, each line's count of empty dots, and two sets of lengths:
`pool` has bit n set if an odd number of n-point lines wait, and `ripe` is the same for the
lines that wait or are one dot short. The counts are bit-sliced: bit i of `c0` to `c3` is the
count for line i, so one expression speaks of every line.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic
from numpy.typing import NDArray

Words = NDArray[np.int64]
leading_zeros: Any = numbers.leading_zeros
trailing_zeros: Any = numbers.trailing_zeros

EXACT = 127  # the depth of a search that runs to the end of the game
CLAIM = 63  # the move that claims the longest waiting line; the others are dots' indexes
NO_MOVE = 64
INFINITY = 511
NODE_COST = 32  # fuel for a typical node: a visit, and one for each move that it rates
VISIT_COST = 8

# Where things are in the `work` array.
FUEL = 0
THROUGH = 1  # for each dot, a bit for each line through it
POINTS = THROUGH + 64  # for each line
HISTORY = POINTS + 64  # for each side and move, how often it has cut a search short
TAKINGS = HISTORY + 128  # for each set of lengths, its alternating sum
MOVES = TAKINGS + 1024  # for each ply, a list of moves
WORK_SIZE = MOVES + 128 * 64


def _compiled(function: Callable[..., int]) -> Callable[..., int]:
    signature = "int64(int64[::1], int64[::1]" + ", int64" * 11 + ")"
    # Nothing here allocates, so reference counting (_nrt) would only cost time.
    options: dict[str, Any] = {"nogil": True, "_nrt": False, "error_model": "numpy"}
    compiled: Callable[..., int]
    try:
        compiled = numba.njit(signature, cache=True, **options)(function)
    except (RuntimeError, OSError):  # nowhere to keep the cache
        compiled = numba.njit(signature, **options)(function)
    return compiled


@numba.njit(inline="always")
def _hash(empty: int, ripe: int) -> int:
    return ((empty ^ empty >> 31) + (ripe << 17)) * 0x2545F4914F6CDD1D >> 38


def _emit_prefetch(_typing: Any, table: Any, slot: Any) -> Any:
    """Start reading `table[slot]` from memory, without waiting for it."""

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(table)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # to read, to keep, as data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(prefetch, [address, *flags])

    return numba.void(table, slot), build


_prefetch: Any = intrinsic(_emit_prefetch)


@_compiled
def probe(
    work: Words,
    table: Words,
    empty: int,
    left: int,
    c0: int,
    c1: int,
    c2: int,
    c3: int,
    pool: int,
    ripe: int,
    depth: int,
    target: int,
    ply: int,
) -> int:
    """Can the mover gain `target`? An answer that high is a lower bound, any other an upper one.

    The answer means nothing once `work[FUEL]` is negative.
    """
    if left <= 1 or depth <= 0:
        return work[TAKINGS + ripe]  # type: ignore[no-any-return]
    if depth >= left:
        depth = EXACT
    work[FUEL] -= VISIT_COST

    # A bucket is two entries of two words: the position with most empty dots, then the latest.
    lower, upper, first, slot = -INFINITY, INFINITY, NO_MOVE, 0
    if depth > 1:
        slot = _hash(empty, ripe) & (table.size - 4)
        if (table[slot] != empty or table[slot + 1] & 1023 != pool) and (
            (table[slot + 2] == empty and table[slot + 3] & 1023 == pool)
            or table[slot + 1] >> 44 > left
        ):
            slot += 2
        entry = table[slot + 1]
        if table[slot] == empty and entry & 1023 == pool:
            first = entry >> 30 & 127
            if entry >> 37 & 127 >= depth:
                low, high = (entry >> 10 & 1023) - INFINITY, (entry >> 20 & 1023) - INFINITY
                if low >= target:
                    return low  # type: ignore[no-any-return]
                if high < target:
                    return high  # type: ignore[no-any-return]
                if entry >> 37 & 127 == depth:
                    lower, upper = low, high

    work[FUEL] -= left
    if work[FUEL] < 0:
        return 0
    few = ~(c2 | c3)
    one_short, two_short = c0 & ~c1 & few, c1 & ~c0 & few
    history = HISTORY + (ply & 1) * 64

    # Rate each move by its points, less what the opponent then takes from the ripe lines.
    start = end = MOVES + ply * 64
    best, dots = -INFINITY, empty
    claimable = pool != 0
    while dots or claimable:
        gain, after = 0, ripe
        if dots:
            move = trailing_zeros(dots)
            dots &= dots - 1
            lines = work[THROUGH + move]
            if lines & one_short:
                gain = work[POINTS + trailing_zeros(lines & one_short)]
            lines &= two_short
            while lines:
                after ^= 1 << work[POINTS + trailing_zeros(lines)]
                lines &= lines - 1
        else:
            move, gain, claimable = CLAIM, 63 - leading_zeros(pool), False
        after = (after ^ 1 << gain) & ~1
        rating = gain - work[TAKINGS + after]
        best = max(best, rating)
        promise = rating + 8 * gain if depth == EXACT else 2 * rating + gain
        rank = 1 << 40 if move == first else ((promise + 32) << 24) + work[history + move]
        work[end] = rank << 20 | after << 10 | gain << 6 | move
        end += 1
        if depth > 2:  # waiting for the table is most of a node's cost
            _prefetch(table, _hash(empty & ~(1 << move), after) & (table.size - 4))
    if depth == 1:
        return best

    best, best_move = -INFINITY, first
    for index in range(start, end):
        top, chosen = index, work[index]
        for other in range(index + 1, end):
            if work[other] > chosen:
                top, chosen = other, work[other]
        work[top] = work[index]
        move, gain, after = chosen & 63, chosen >> 6 & 15, chosen >> 10 & 1023

        lines, next_empty, next_left, next_pool = 0, empty, left, pool
        if move != CLAIM:
            lines, next_empty, next_left = work[THROUGH + move], empty ^ 1 << move, left - 1
        done = lines & one_short
        while done:
            next_pool ^= 1 << work[POINTS + trailing_zeros(done)]
            done &= done - 1
        next_pool = (next_pool ^ 1 << gain) & ~1
        borrow1 = lines & ~c0
        borrow2 = borrow1 & ~c1
        borrow3 = borrow2 & ~c2

        full = depth if move == CLAIM or depth == EXACT else depth - 1
        reach = full
        if depth != EXACT:  # a later move gets a shorter look, and a full one if it impresses
            if depth >= 3 and index > start:
                reach -= 2
            if depth >= 5 and index >= start + 4:
                reach -= 2
        while True:
            value = gain - probe(
                work, table, next_empty, next_left,
                c0 ^ lines, c1 ^ borrow1, c2 ^ borrow2, c3 ^ borrow3,
                next_pool, after, reach, gain - target + 1, ply + 1,
            )  # fmt: skip
            if value < target or reach == full:
                break
            reach = full
        if work[FUEL] < 0:
            return 0
        best = max(best, value)
        if value >= target:
            best_move = move
            work[history + move] = min(work[history + move] + min(depth, left) ** 2, 0xFFFFFF)
            break

    if best >= target:
        lower = best
    else:
        upper = best
    table[slot] = empty
    table[slot + 1] = (
        pool
        | (lower + INFINITY) << 10
        | (upper + INFINITY) << 20
        | best_move << 30
        | depth << 37
        | left << 44
    )
    return best
