import subprocess
import sys

import pytest

from dotgames.duel import rules
from tests.support.vectors import GAMES


def after(moves, shape="triangle"):
    return rules.replay(shape, moves.split())


def names(line):
    return " ".join(dot.name for dot in line.dots)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game["shape"])
def test_every_vector_scores_move_by_move(game):
    position = rules.start(game["shape"])
    for dot, points, waiting in zip(game["moves"], game["points"], game["waiting"], strict=True):
        assert not position.is_over
        expected = list(position.scores)
        expected[position.ply % 2] += points
        position = position.play(dot)
        assert (list(position.scores), len(position.waiting)) == (expected, waiting)
    assert position.is_over
    assert list(position.scores) == game["scores"]


@pytest.mark.parametrize(
    ("moves", "scores"),
    [("h1 g1 a1", (2, 0)), ("h1 g1 a1 b1 a2", (4, 0)), ("h1 g1 a1 b1 a2 g2", (4, 2))],
)
def test_the_rule_book_examples_score_as_written(moves, scores):
    assert after(moves).scores == scores


def test_a_corner_waits_when_its_dot_completes_a_longer_line():
    position = after("a2 a3 a4 a5 a6 a7 a8 a1")
    assert position.scores == (1, 8)
    assert [names(line) for line in position.waiting] == ["a1"]


def test_a_claim_scores_whoever_coloured_the_dot_and_uses_the_turn():
    position = after("a2 a3 a4 a5 a6 a7 a8 a1 a1")
    assert (position.scores, position.waiting) == ((2, 8), ())
    assert position.turn.colour == "cream"
    assert position.owner(position.board.dot("a1")).colour == "cream"


def test_equal_lines_score_as_row_column_falling_rising():
    star = [
        "d1 d2 d3 d4 d5 d6 d7",
        "a4 b4 c4 d4 e4 f4 g4",
        "a1 b2 c3 d4 e5 f6 g7",
        "a7 b6 c5 d4 e3 f2 g1",
    ]
    position = after(" ".join(star).replace("d4", "") + " d4 d4 d4 d4", "square")
    assert [names(move.scored) for move in position.history[-4:]] == star


def test_a_claim_takes_the_longest_waiting_line_through_its_dot():
    position = after("c1 c3 c4 c5 c6 c7 a2 b2 d2 e2 f2 g2 b1 d3 e4 f5 g6 a4 b3 d1 c2", "square")
    assert sorted(line.points for line in position.waiting) == [4, 6, 7]
    assert position.play("c2").history[-1].points == 7
    assert position.play("b3").history[-1].points == 4


@pytest.mark.parametrize("moves", ["c3 c3", "h1 h1", "c3 z9", "c3 pass"])
def test_a_bad_move_raises_a_value_error_that_gives_its_number(moves):
    with pytest.raises(ValueError, match="Move 2"):
        after(moves)


def test_nothing_can_be_played_after_the_end():
    with pytest.raises(ValueError, match="over"):
        rules.replay(GAMES[0]["shape"], [*GAMES[0]["moves"], "a1"])


def test_a_position_never_changes():
    position = after("h1")
    position.play("a1")
    assert position == after("h1")
    with pytest.raises(AttributeError):
        position.scores = (9, 9)


def test_the_rules_load_without_flask_or_sqlalchemy():
    program = (
        "import sys; sys.modules.update(flask=None, werkzeug=None, sqlalchemy=None);"
        "from dotgames.duel import rules; print(rules.replay('triangle', ['h1']).scores)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "(1, 0)\n", result.stderr
