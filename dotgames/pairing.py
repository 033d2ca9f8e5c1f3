"""Who in the queue plays whom. Pure."""

import heapq
from collections.abc import Sequence, Set
from typing import NamedTuple

ANY_SHAPE = "any"
FIRST_WINDOW = 100  # rating points
WIDENING = 20  # points a second


class Place(NamedTuple):
    account_id: str
    control: str
    shape: str
    rating: int
    since_ms: int

    def window(self, now_ms: int) -> int:
        return FIRST_WINDOW + WIDENING * max(0, now_ms - self.since_ms) // 1000


def pair(
    places: Sequence[Place], blocks: Set[tuple[str, str]], now_ms: int
) -> list[tuple[Place, Place]]:
    """The closest ratings first. A gap must fit the window of whoever has waited longer."""
    queue = sorted(places, key=lambda place: (place.control, place.rating, place.since_ms))
    widest = max((place.window(now_ms) for place in queue), default=0)
    candidates: list[tuple[int, int, int, int]] = []  # gap, earliest arrival, both indexes
    paired: set[int] = set()

    def propose_next(low: int, after: int) -> None:
        lower = queue[low]
        for high in range(after + 1, len(queue)):
            upper = queue[high]
            gap = upper.rating - lower.rating
            if upper.control != lower.control or gap > widest:
                return
            fits = gap <= max(lower.window(now_ms), upper.window(now_ms))
            if fits and high not in paired and _can_meet(lower, upper, blocks):
                heapq.heappush(candidates, (gap, min(lower.since_ms, upper.since_ms), low, high))
                return

    for index in range(len(queue)):
        propose_next(index, index)
    pairs = []
    while candidates:
        _, _, low, high = heapq.heappop(candidates)
        if paired.isdisjoint((low, high)):
            paired.update((low, high))
            pairs.append((queue[low], queue[high]))
        elif low not in paired:
            propose_next(low, high)
    return pairs


def _can_meet(a: Place, b: Place, blocks: Set[tuple[str, str]]) -> bool:
    ids = a.account_id, b.account_id
    shapes_agree = a.shape == b.shape or ANY_SHAPE in (a.shape, b.shape)
    return shapes_agree and ids not in blocks and ids[::-1] not in blocks
