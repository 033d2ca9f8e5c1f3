"""The rules of Dot Chain."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dotgames import chain
from dotgames.refusals import WrongMoment
from tests.support.chain_games import BOARD, board_of


def play(text, board=BOARD, seed=0):
    return chain.play(chain.Game("moves", board), chain.read(text), Random(seed), 0)


def neighbours(dot):
    row, column = divmod(dot, 6)
    steps = ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
    return [r * 6 + c for r, c in steps if 0 <= r < 6 and 0 <= c < 6]


def pairs(board):
    return [(a, b) for a in range(36) for b in neighbours(a) if board[a] == board[b]]


def turns(seed):
    """A whole random game: each game before a move, the dots it should clear, and the outcome."""
    chance = Random(seed)
    game = chain.start("moves", chance)
    while not game.is_over:
        board, links = game.board, chance.choice(pairs(game.board))
        while len(set(links)) == len(links):
            alike = [dot for dot in neighbours(links[-1]) if board[dot] == board[links[0]]]
            if not (onward := [dot for dot in alike if dot != links[-2]]):
                break
            links = (*links, chance.choice(onward))
        cleared = set(links)
        if len(cleared) < len(links):
            cleared = {dot for dot in range(36) if board[dot] == board[links[0]]}
        outcome = chain.play(game, links, chance, 0)
        yield game, cleared, outcome
        game = outcome.game


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("a1 a2", 2),
        ("a1 a2 b2", 3),
        ("a1 a2 b2 b1", 4),
        ("a1 a2 b2 b1 a1", 6),
        ("d2 d3 d4 e4 e3 d3", 7),
    ],
)
def test_a_chain_scores_its_dots_and_a_loop_its_whole_colour(text, points):
    assert play(text).game.score == points


def test_dots_fall_straight_down():
    outcome = play("f1 f2 f3 f4 f5 f6")
    assert outcome.game.board[6:] == BOARD[:30]
    assert outcome.falls == (1,) * 36


def test_a_loop_is_never_replaced_by_its_own_colour():
    boards = [play("a1 a2 b2 b1 a1", seed=seed).game.board for seed in range(50)]
    assert {board[0] for board in boards} == {1, 2, 3, 4}
    assert not any(0 in board for board in boards)


def test_new_colours_are_equally_likely():
    rows = (play("f1 f2 f3 f4 f5 f6", seed=seed).game.board[:6] for seed in range(500))
    counts = Counter(colour for row in rows for colour in row)
    assert all(530 < counts[colour] < 670 for colour in range(5))


def test_a_dead_board_is_reshuffled_free_of_charge():
    board = board_of("rrgbpy gbpryg prygbp ygbpry bprygb rygbpr")
    outcomes = [play("a1 a2", board, seed) for seed in range(20)]
    reshuffled = [outcome.game for outcome in outcomes if outcome.was_reshuffled]
    assert 0 < len(reshuffled) < 20
    for game in reshuffled:
        assert pairs(game.board)
        assert (game.score, game.moves_left) == (2, 29)
        assert not Counter(board[2:]) - Counter(game.board)


def test_the_thirtieth_move_is_the_last():
    outcomes = [outcome for *_, outcome in turns(0)]
    assert len(outcomes) == 30
    with pytest.raises(WrongMoment):
        chain.play(outcomes[-1].game, (0, 1), Random(0), 0)


@pytest.mark.parametrize(
    ("before", "dot", "after"),
    [
        ("", "a1", "a1"),
        ("a1", "a2", "a1 a2"),
        ("a1 a2 b2", "a2", "a1 a2"),
        ("a1 a2", "a2", "a1"),
        ("a1 a2", "f1", "f1"),
        ("a1 a2 b2 b1", "a1", "a1 a2 b2 b1 a1"),
        ("a1 a2 b2 b1 a1", "a2", "a1 a2 b2 b1 a1"),
        ("a1 a2 b2 b1 a1", "b1", "a1 a2 b2 b1"),
    ],
)
def test_a_tap_links_undoes_or_begins_again(before, dot, after):
    assert chain.spell(chain.tap(BOARD, chain.read(before), *chain.read(dot))) == after


@pytest.mark.parametrize(
    "text",
    [
        "A1 A2 B2",
        "a1,a2, b2",
        "a1-a2-b2",
        " a1\ta2\u00a0b2\r\n",
        "a1a2b2",
        "a1/a2/b2",
        "a1\u2011a2\u2212b2",
        "“a1 a2 b2”",
        "a1 -> a2 -> b2",
    ],
)
def test_a_chain_reads_the_same_however_it_is_typed(text):
    assert chain.read(text) == (0, 1, 7)


@given(st.integers(0, 2**32))
def test_the_board_is_always_full_and_always_has_a_move(seed):
    for before, _, outcome in turns(seed):
        for board in (before.board, outcome.game.board):
            assert len(board) == 36
            assert set(board) <= set(range(5))
            assert pairs(board)


@given(st.integers(0, 2**32))
def test_dots_that_stay_keep_their_order_in_the_column(seed):
    for before, cleared, outcome in turns(seed):
        for column in range(0 if outcome.was_reshuffled else 6):
            stay = tuple(before.board[dot] for dot in range(column, 36, 6) if dot not in cleared)
            assert outcome.game.board[column::6][6 - len(stay) :] == stay


@given(st.integers(0, 2**32))
def test_the_score_equals_the_dots_removed(seed):
    removed = 0
    for _, cleared, outcome in turns(seed):
        removed += len(cleared)
        assert outcome.game.score == removed
