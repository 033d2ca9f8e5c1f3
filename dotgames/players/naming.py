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
_MOST_MARKS = 2  # on one letter


def tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text[: LONGEST * 10]).strip()


def key(text: str) -> str:
    return tidy(tidy(text).casefold())


def checked(text: str) -> str:
    name = tidy(text)
    marks = _MOST_MARKS  # so that a name can't begin with one
    for char in name:
        kind = unicodedata.category(char)
        marks = marks + 1 if kind in ("Mn", "Mc") else 0 if kind[0] == "L" else _MOST_MARKS
        if kind[0] == "C" or _INVISIBLE.match(char):
            raise Malformed(f"That name holds an invisible character (U+{ord(char):04X}).")
        if not (
            kind[0] == "L"
            or kind == "Nd"
            or char in "_-"
            or (kind[0] == "M" and marks <= _MOST_MARKS)
        ):
            shown = "a space" if char.isspace() else f"“{char}”"
            raise Malformed(f"A name can't hold {shown}. Use letters, digits, _ and -.")
    if not SHORTEST <= len(name) <= LONGEST:
        raise Malformed(f"A name needs {SHORTEST} to {LONGEST} characters.")
    if key(name) in _RESERVED:
        raise Malformed(f"“{name}” would confuse other players. Please choose another name.")
    return name
