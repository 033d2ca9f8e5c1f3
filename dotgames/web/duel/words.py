"""A position in words, for screen readers and for anyone who wants it spelled out."""

from collections.abc import Iterable
from datetime import UTC, datetime

from dotgames.clock import CONTROLS_MS, DAY_MS
from dotgames.duel.board import BOARDS, Dot, Line
from dotgames.duel.rules import Move, Position, Side


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def listing(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def duration(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    parts = [count(minutes, "minute")] if minutes else []
    if seconds or not minutes:
        parts.append(count(seconds, "second"))
    return " ".join(parts)


def clock_face(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def control(name: str | None) -> str:
    return f"{name.title()}, {duration(CONTROLS_MS[name] // 1000)} each" if name else "no clock"


def control_choices() -> list[tuple[str, str, str]]:
    return [(name, name.title(), f"{ms // 60_000} min") for name, ms in CONTROLS_MS.items()]


def shape_choices() -> list[tuple[str, str, str]]:
    return [(shape, shape.title(), f"{len(board.dots)} dots") for shape, board in BOARDS.items()]


def date(wall_ms: int) -> str:
    day = datetime.fromtimestamp(wall_ms / 1000, UTC)
    return f"{day.day} {day:%b %Y}"


def day(number: int) -> str:
    return date(number * DAY_MS)


def line_name(line: Line) -> str:
    first, last = line.dots[0].name, line.dots[-1].name
    return f"corner {first}" if line.points == 1 else f"{line.direction} {first} to {last}"


def line_with_value(line: Line) -> str:
    return f"{line_name(line)} for {count(line.points, 'point')}"


def dot_label(dot: Dot, owner: Side | None, scores: Line | None, is_open: bool) -> str:
    """Where it is, its colour, and what pressing it would do."""
    label = f"{dot.name}, {'empty' if owner is None else owner.colour}"
    if not is_open:
        return (
            f"{label}, on the waiting {line_name(scores)}"
            if scores and owner is not None
            else label
        )
    if owner is None:
        return f"{label}, place" + (f" and score {line_with_value(scores)}" if scores else "")
    return f"{label}, " + (f"claim {line_with_value(scores)}" if scores else "nothing to claim")


def move_brief(move: Move, name: str) -> str:
    claimed = move.scored if move.is_claim else None
    what = f"claimed {claimed.name}" if claimed else f"played {move.dot.name}"
    return f"{name} {what}" + (f" for {move.points}" if move.points else "")


def move_told(move: Move, name: str) -> str:
    if move.scored is None:
        return f"{name} played {move.dot.name}, no points."
    if move.is_claim:
        return f"{name} claimed {line_with_value(move.scored)}, at {move.dot.name}."
    told = f"{name} played {move.dot.name} and scored {line_with_value(move.scored)}."
    if move.left_waiting:
        told += f" Left waiting: {listing(map(line_with_value, move.left_waiting))}."
    return told


def waiting_lines(position: Position) -> str:
    if not position.waiting:
        return "No line is waiting."
    lines = listing(map(line_with_value, position.waiting))
    return f"{count(len(position.waiting), 'line')} waiting: {lines}."


def short_line(line: Line, empty: int) -> str:
    needs = listing(dot.name for dot in line.dots if dot.bit & empty)
    return f"{line_with_value(line).capitalize()} needs {needs}"


def row(position: Position, dots: tuple[Dot, ...]) -> str:
    return ", ".join(
        dot_label(dot, position.owner(dot), None, False).replace(",", "") for dot in dots
    )
