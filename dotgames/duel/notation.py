"""A game as text, to copy and to paste."""

import re
import unicodedata

from dotgames.duel import rules
from dotgames.duel.board import SHAPES
from dotgames.duel.rules import Position
from dotgames.refusals import Illegal, Malformed

LONGEST = 3000  # characters; the longest game, with move numbers, needs under 1,000

# Move numbers, points and labels, as the move list and other games' records have them.
_ASIDES = re.compile(r"(?<![a-z0-9])[0-9]+(?![a-z0-9])|\b(?:claim|costly|moves?|green|cream)\b")
_WORD = re.compile(r"[^\s,;:.|/()\[\]'\"`\u2018-\u201f?!#*•+\-–—\ufeff\u200b]+")


def write(position: Position) -> str:
    return f"{position.board.shape.title()}: {position.record}"


def read(text: str, shape: str | None = None) -> Position:
    """A shape named in the text wins over `shape`. With neither, the moves decide."""
    if len(text) > LONGEST:
        raise Malformed(f"That is too long to be a game. The limit is {LONGEST:,} characters.")
    plain = unicodedata.normalize("NFKC", text).lower()
    named = [name for name in SHAPES if name in plain]
    if len(named) > 1:
        raise Malformed(f"The text names both {named[0]} and {named[1]}. Paste one game at a time.")
    plain = re.sub(r"\b([a-z]) ([0-9])\b(?![.)])", r"\1\2", re.sub("|".join(SHAPES), " ", plain))
    moves = _WORD.findall(_ASIDES.sub(" ", plain))
    if not moves:
        raise Malformed("There are no moves here. Paste them like this: h1 g1 a1 b1.")
    if named or shape:
        return rules.replay(named[0] if named else str(shape), moves)
    return _on_best_board(moves)


def _on_best_board(moves: list[str]) -> Position:
    tries = [_as_far_as_possible(shape, moves) for shape in SHAPES]
    furthest = max(tries, key=lambda position: (position.ply, position.is_over))
    try:
        return rules.replay(furthest.board.shape, moves)
    except (Malformed, Illegal) as refusal:
        raise type(refusal)(
            f"{refusal} (Read as a game on {furthest.board.shape.title()}.)"
        ) from None


def _as_far_as_possible(shape: str, moves: list[str]) -> Position:
    position = rules.start(shape)
    for move in moves:
        try:
            position = position.play(move)
        except (Malformed, Illegal):
            break
    return position
