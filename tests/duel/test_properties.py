import pytest
from hypothesis import given
from hypothesis import strategies as st

from dotgames.duel import rules

TOTALS = {"triangle": 108, "square": 196, "rectangle": 252}
pytestmark = pytest.mark.parametrize("shape", TOTALS)
randoms = st.randoms(use_true_random=True)


def random_game(shape, random):
    position = rules.start(shape)
    yield position
    while moves := position.legal_moves():
        position = position.play(random.choice(moves))
        yield position


@given(random=randoms)
def test_final_scores_sum_to_the_boards_total(shape, random):
    *_, end = random_game(shape, random)
    assert sum(end.scores) == TOTALS[shape]


@given(random=randoms)
def test_a_move_is_available_until_the_end(shape, random):
    *before, end = random_game(shape, random)
    assert end.is_over
    assert not any(position.is_over for position in before)


@given(random=randoms)
def test_mirrored_placements_score_the_same(shape, random):
    position = mirrored = rules.start(shape)
    mirror = {a: b for row in position.board.rows for a, b in zip(row, row[::-1], strict=True)}
    for dot in random.sample(position.board.dots, len(mirror)):
        position, mirrored = position.play(dot), mirrored.play(mirror[dot])
        assert position.scores == mirrored.scores
