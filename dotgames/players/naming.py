"""What makes a public name, and when two names count as the same."""

import re
import unicodedata

from dotgames.refusals import Malformed

SHORTEST, LONGEST = 3, 20
_RESERVED = ("you", "guest")  # the pages use these for other people
# Letters and marks, by their category, that draw nothing.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_MARKS = ("Mn", "Mc")  # not Me, which draws a ring or a box round its neighbours
_MOST_MARKS = 2  # on one letter
_MOST_READ = LONGEST * 10
_WRONG_LENGTH = f"A name needs {SHORTEST} to {LONGEST} characters."


def tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text.strip()[:_MOST_READ]).strip()


def key(text: str) -> str:
    return tidy(tidy(text).casefold())


def checked(text: str) -> str:
    name = tidy(text)
    if len(text.strip()) > _MOST_READ:
        raise Malformed(_WRONG_LENGTH)
    marks = _MOST_MARKS  # so that a name can't begin with one
    for char in name:
        kind = unicodedata.category(char)
        marks = marks + 1 if kind in _MARKS else 0 if kind[0] == "L" else _MOST_MARKS
        if kind[0] == "C" or _INVISIBLE.match(char):
            raise Malformed(f"That name holds an invisible character (U+{ord(char):04X}).")
        if not (
            kind[0] == "L"
            or kind == "Nd"
            or char in "_-"
            or (kind in _MARKS and marks <= _MOST_MARKS)
        ):
            shown = "a space" if char.isspace() else f"“{char}”"
            raise Malformed(f"A name can't hold {shown}. Use letters, digits, _ and -.")
    if not SHORTEST <= len(name) <= LONGEST:
        raise Malformed(_WRONG_LENGTH)
    if key(name) in _RESERVED:
        raise Malformed(f"“{name}” would confuse other players. Please choose another name.")
    return name
