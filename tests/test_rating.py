"""Elo, against values worked out by hand."""

import pytest

from dotgames.rating import Rating


@pytest.mark.parametrize(
    ("mine", "theirs", "changes"),
    [
        (Rating(), 1200, (20, 0, -20)),
        (Rating(1200, 9), 1200, (20, 0, -20)),
        (Rating(1200, 10), 1200, (10, 0, -10)),
        (Rating(1200, 0), 1600, (36, 16, -4)),
        (Rating(1600, 50), 1200, (2, -8, -18)),
    ],
)
def test_k_is_40_for_ten_games_and_then_20(mine, theirs, changes):
    assert tuple(mine.change(Rating(theirs, 30), score) for score in (1, 0.5, 0)) == changes


def test_a_rating_starts_at_1200_and_is_marked_for_ten_games():
    assert [str(Rating(games=games)) for games in (0, 9, 10)] == ["1200?", "1200?", "1200"]
