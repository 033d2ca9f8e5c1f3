"""Draws a position from the small macros in `duel/_pieces.html`.

A board has hundreds of pieces and a move changes few, so each piece is rendered once for its
arguments and then reused.
"""

from itertools import repeat
from typing import Any

from flask import Flask
from markupsafe import Markup, escape

from dotgames.duel.board import Board
from dotgames.duel.rules import Position
from dotgames.web.duel import geometry, words
from dotgames.web.remembered import Pieces


class Drawing:
    """The layers of a board and the lists beside it, each ready for a template."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces

    def art(
        self, position: Position, moment: str | None = None, suggested: str | None = None
    ) -> Markup:
        """The SVG. `moment` names the last move: a new name plays its animation, once."""
        pieces, board, history = self._pieces, position.board, position.history
        stones = "".join([pieces.stone(m.dot, m.side) for m in history if not m.is_claim])
        strikes = "".join([pieces.strike(m.scored, m.side) for m in history if m.scored])
        lines, spots = position.waiting, geometry.value_spots(board, position.waiting)
        values = map(pieces.value, [line.points for line in lines], spots)
        layers = [
            pieces.tray(board),
            f'<g class="strikes">{strikes}</g><g class="stones">{stones}</g>',
            f'<g class="strikes over">{strikes}</g>',
            f'<g class="waiting">{"".join([*map(pieces.dashes, lines), *values])}</g>',
        ]
        if moment and history:
            last = history[-1]
            marks = pieces.last_move(board, last.dot, last.side, last.scored)
            layers.append(f'<g id="{escape(moment)}">{marks}</g>')
        if suggested:
            layers.append(pieces.suggestion(board.dot(suggested)))
        return _join([pieces.canvas(board), *layers, "</svg>"])

    def empty(self, board: Board) -> Markup:
        return self.art(Position(board))

    def buttons(self, position: Position, is_open: bool, focus: str | None = None) -> Markup:
        """One button for each dot, in rows. `is_open` says that the viewer may move now."""
        board, scoring, button = position.board, position.scoring_dots(), self._pieces.button
        owners = {move.dot: move.side for move in position.history if not move.is_claim}
        dots, focused = board.dots, [dot.name == focus for dot in board.dots]
        states = map(owners.get, dots), map(scoring.get, dots), repeat(is_open), focused
        return _join(list(map(button, repeat(board), dots, *states)))

    def move_list(self, position: Position) -> Markup:
        item = self._pieces.listed_move
        return _join([item(move.dot, move.is_claim, move.scored) for move in position.history])

    def line_lists(self, position: Position) -> Markup:
        """The waiting lines, and those one or two dots short, in words."""
        item, empty = self._pieces.listed_line, position.empty
        groups = {
            "Waiting": position.waiting,
            "One dot short": position.lines_short_by(1),
            "Two dots short": position.lines_short_by(2),
        }
        parts = []
        for heading, lines in groups.items():
            items = "".join([item(line, line.mask & empty) for line in lines])
            parts.append(f"<h3>{heading}</h3><ul>{items or '<li>None</li>'}</ul>")
        return _join(parts)


def _join(pieces: list[Any]) -> Markup:
    return Markup("".join(pieces))


def install(app: Flask) -> None:
    draw = app.extensions["drawing"] = Drawing(Pieces(app.jinja_env, "duel/_pieces.html"))
    app.jinja_env.globals.update(draw=draw, geometry=geometry, words=words)
