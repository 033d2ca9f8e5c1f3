"""Who in the queue plays whom. Pure."""

from collections.abc import Sequence, Set
from itertools import islice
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
    candidates = []
    for index, lower in enumerate(queue):
        for upper in islice(queue, index + 1, None):
            gap = upper.rating - lower.rating
            if upper.control != lower.control or gap > widest:
                break
            fits = gap <= max(lower.window(now_ms), upper.window(now_ms))
            if fits and _can_meet(lower, upper, blocks):
                candidates.append((gap, min(lower.since_ms, upper.since_ms), lower, upper))
                break
    pairs: list[tuple[Place, Place]] = []
    paired: set[Place] = set()
    for _, _, lower, upper in sorted(candidates):
        if paired.isdisjoint((lower, upper)):
            paired.update((lower, upper))
            pairs.append((lower, upper))
    return pairs


def _can_meet(a: Place, b: Place, blocks: Set[tuple[str, str]]) -> bool:
    ids = a.account_id, b.account_id
    shapes_agree = a.shape == b.shape or ANY_SHAPE in (a.shape, b.shape)
    return shapes_agree and ids not in blocks and ids[::-1] not in blocks
