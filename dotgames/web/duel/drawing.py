"""Draws a position from the small macros in `duel/_pieces.html`.

A board has hundreds of pieces and a move changes few, so each piece is rendered once for its
arguments and then reused.
"""

import functools
from collections.abc import Callable
from typing import Any

from flask import Flask
from jinja2 import Environment
from markupsafe import Markup

from dotgames.duel.board import Dot
from dotgames.duel.rules import Position
from dotgames.web.duel import geometry, words


class Pieces:
    """`pieces.stone(...)` is that macro, remembered."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    def __getattr__(self, name: str) -> Callable[..., str]:
        macro = getattr(self._environment.get_template("duel/_pieces.html").module, name)
        if not self._environment.auto_reload:
            macro = functools.lru_cache(maxsize=4096)(macro)
            setattr(self, name, macro)
        return macro  # type: ignore[no-any-return]


class Drawing:
    def __init__(self, environment: Environment) -> None:
        self._pieces = Pieces(environment)

    def tray(self, position: Position) -> str:
        return self._pieces.tray(position.board)

    def stones(self, position: Position) -> Markup:
        stone = self._pieces.stone
        return _join([stone(move.dot, move.side) for move in position.history if not move.is_claim])

    def strikes(self, position: Position) -> Markup:
        strike = self._pieces.strike
        return _join([strike(move.scored, move.side) for move in position.history if move.scored])

    def waiting(self, position: Position) -> Markup:
        pieces, lines = self._pieces, position.waiting
        spots = geometry.value_spots(position.board, lines)
        values = [pieces.value(line.points, spot) for line, spot in zip(lines, spots, strict=True)]
        return _join([*map(pieces.dashes, lines), *values])

    def last_move(self, position: Position) -> str:
        return self._pieces.last_move(position.board, position.history[-1])

    def buttons(self, position: Position, is_open: bool, focus: str | None = None) -> Markup:
        """One button for each dot, in rows. `is_open` says that the viewer may move now."""
        board, scoring, button = position.board, position.scoring_dots(), self._pieces.button
        owners = {move.dot: move.side for move in position.history if not move.is_claim}

        def cell(dot: Dot) -> str:
            return button(board, dot, owners.get(dot), scoring.get(dot), is_open, dot.name == focus)

        rows = [f'<div role="row">{"".join(map(cell, row))}</div>' for row in board.rows]
        return _join(rows)

    def move_list(self, position: Position) -> Markup:
        return _join(list(map(self._pieces.listed_move, position.history)))

    def waiting_list(self, position: Position) -> Markup:
        return _join(list(map(self._pieces.listed_line, position.waiting)))

    def short_list(self, position: Position, short_by: int) -> Markup:
        item, empty = self._pieces.listed_short_line, position.empty
        return _join([item(line, line.mask & empty) for line in position.lines_short_by(short_by)])


def _join(pieces: list[Any]) -> Markup:
    return Markup("".join(pieces))


def install(app: Flask) -> None:
    app.jinja_env.globals.update(draw=Drawing(app.jinja_env), geometry=geometry, words=words)
