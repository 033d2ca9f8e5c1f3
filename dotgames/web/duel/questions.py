"""What can be asked in the move field instead of a move."""

import re
from collections.abc import Callable

from dotgames.web.duel import words
from dotgames.web.duel.view import GameView


def _time(view: GameView) -> str:
    names = view.says.names
    times = [f"{names[face.side]}: {words.duration(face.seconds)}." for face in view.faces if face]
    return " ".join(times) or "This game has no clock."


_ANSWERS: dict[str, Callable[[GameView], str]] = {
    "score": lambda view: (
        f"{view.says.score} {words.count(view.position.points_open, 'point')} still open."
    ),
    "last": lambda view: view.says.last_move or "No move has been played yet.",
    "waiting": lambda view: words.waiting_lines(view.position),
    "time": _time,
    "help": lambda _: (
        "Type a dot, like c3, to play it. Or ask: score, last, waiting, time, or a row's letter."
    ),
}


def recognise(typed: str) -> str | None:
    """The question in its plain form, or None if `typed` is not one."""
    text = typed.lower().strip(" .?!\ufeff")
    if letter := re.fullmatch(r"(?:row\s*)?([a-z])", text):
        return letter[1]
    text = {"scores": "score", "last move": "last", "clock": "time"}.get(text, text)
    return text if text in _ANSWERS else None


def answer(view: GameView, typed: str) -> str | None:
    question = recognise(typed)
    if question is None:
        return None
    if question in _ANSWERS:
        return _ANSWERS[question](view)
    board = view.position.board
    if dots := board.row(question):
        return f"Row {question}: {words.row(view.position, dots)}."
    return f"There is no row {question}. The rows run from a to {board.dots[-1].name[0]}."
