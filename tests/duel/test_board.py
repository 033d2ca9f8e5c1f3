import pytest

from dotgames.duel.board import board_for


@pytest.mark.parametrize(
    ("shape", "widths", "directions", "lines", "total", "corners"),
    [
        ("triangle", [8, 7, 6, 5, 4, 3, 2, 1], 3, 24, 108, {"a1", "a8", "h1"}),
        ("square", [7] * 7, 4, 40, 196, {"a1", "a7", "g1", "g7"}),
        ("rectangle", [7] * 9, 4, 46, 252, {"a1", "a7", "i1", "i7"}),
    ],
)
def test_boards_match_the_rule_book(shape, widths, directions, lines, total, corners):
    board = board_for(shape)
    assert [len(row) for row in board.rows] == widths
    assert (len(board.dots), len(board.lines), board.total) == (sum(widths), lines, total)
    assert {len(board.lines_through(dot)) for dot in board.dots} == {directions}
    assert {line.dots[0].name for line in board.lines if line.points == 1} == corners


@pytest.mark.parametrize(
    "typed", ["c3", "C3", " c 3 ", "3c", "3 C", "c-3", "c,3", "c3.", "c03", "\tc\xa03\n", "ｃ３"]
)
def test_a_dot_is_read_however_people_type_it(typed):
    assert board_for("triangle").dot(typed).name == "c3"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "Name a dot"),
        ("  ", "Name a dot"),
        ("33", "is not a dot"),
        ("c3 c4", "is not a dot"),
        ("c3\0", "is not a dot"),
        ("c0", "no dot c0"),
        ("c7", "Row c ends at c6"),
        ("i1", "from a to h"),
    ],
)
def test_what_is_not_a_dot_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        board_for("triangle").dot(typed)


def test_an_unknown_shape_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="triangle, square, rectangle"):
        board_for("hexagon")
