"""Who in the queue plays whom."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dotgames.pairing import Place, pair


def place(name, rating=1200, shape="any", control="blitz", since_ms=0):
    return Place(name, control, shape, rating, since_ms)


def names(places, now_ms=0, blocks=frozenset()):
    return {"".join(sorted(p.account_id for p in both)) for both in pair(places, blocks, now_ms)}


def test_the_closest_ratings_meet():
    assert names([place("a", 1200), place("b", 1260), place("c", 1270)]) == {"bc"}


def test_a_player_whose_nearest_is_taken_still_comes_before_a_wider_gap():
    assert names(list(map(place, "abcde", (1200, 1210, 1211, 1215, 1290)))) == {"bc", "ad"}


def test_the_window_widens_with_the_longer_wait():
    queue = [place("a", 1200), place("b", 1500, since_ms=9000)]
    assert names(queue, 9900) == set()
    assert names(queue, 10_000) == {"ab"}


def test_among_equals_the_longest_waiting_play_first():
    assert names([place(n, since_ms=ms) for n, ms in zip("abc", (9, 1, 5), strict=True)]) == {"bc"}


@pytest.mark.parametrize("other", [{"control": "rapid"}, {"shape": "square"}])
def test_other_terms_never_meet(other):
    assert names([place("a", shape="triangle"), place("b", **other)], 10**6) == set()


@pytest.mark.parametrize("block", [("a", "b"), ("b", "a")])
def test_a_block_works_both_ways(block):
    assert names([place("a"), place("b", 1201), place("c", 1250)], blocks={block}) == {"bc"}


@settings(max_examples=100)
@given(st.lists(st.tuples(st.integers(1100, 1400), st.sampled_from(["any", "square", "triangle"]))))
def test_nobody_is_paired_twice_and_no_two_would_both_be_closer_together(entries):
    queue = [place(str(number), *entry) for number, entry in enumerate(entries)]
    pairs = pair(queue, set(), 0)
    gaps = {one: abs(a.rating - b.rating) for a, b in pairs for one in (a, b)}
    assert len(gaps) == 2 * len(pairs)
    for a, b in itertools.combinations(queue, 2):
        if a.shape == b.shape or "any" in (a.shape, b.shape):
            assert abs(a.rating - b.rating) >= min(gaps.get(a, 101), gaps.get(b, 101))
