"""Reading form fields the way people and programs send them."""

import re
import unicodedata
from collections.abc import Iterable

from flask import request

from dotgames.refusals import Malformed, quoted

LONGEST_NAME = 20
_JOINERS = "\u200c\u200d"  # invisible, but part of ordinary Persian spelling and of emoji
_BLANKS = " \u115f\u1160\u2800\u3164\uffa0"


def field(name: str) -> str:
    """A field's text. One sent twice with different values reads as both, and so as malformed."""
    source = request.form if request.method == "POST" else request.args
    return " & ".join(dict.fromkeys(value.strip() for value in source.getlist(name)))


def choice(name: str, options: Iterable[str], default: str | None = None) -> str:
    options, text = tuple(options), field(name)
    value = re.sub(r"[\s_-]", "", text.lower()) or default
    if value is None or value not in options:
        problem = f"{quoted(text)} is not a choice for {name}" if text else f"No {name} was chosen"
        raise Malformed(f"{problem}. Choose one of: {', '.join(options)}.")
    return value


def flag(name: str) -> bool:
    """Sent at all, unless it plainly says no."""
    return name in request.form and field(name).lower() not in ("0", "false", "no", "off")


def whole_number(name: str) -> int | None:
    return as_number(field(name))


def page_number() -> int:
    number = whole_number("page") if field("page") else 1
    if number is None:
        raise Malformed(f"{quoted(field('page'))} is not a page number.")
    return number


def as_number(text: str) -> int | None:
    """None unless `text` is a number from 0 to 999,999,999."""
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else None


def nickname(name: str) -> str | None:
    """A name for one game only: any visible text, with stray spaces tidied."""
    text = " ".join(unicodedata.normalize("NFC", field(name)).replace("\ufeff", "").split())
    if len(text) > LONGEST_NAME:
        raise Malformed(f"{quoted(text)} is too long. A name has at most {LONGEST_NAME} letters.")
    if any(unicodedata.category(char) in ("Cc", "Cf") and char not in _JOINERS for char in text):
        raise Malformed(f"{quoted(text)} holds an invisible character. Please type it again.")
    return text if text.strip(_JOINERS + _BLANKS) else None


def local_path(text: str, default: str = "/") -> str:
    """A return address, only if it stays on this site."""
    return text if re.fullmatch(r"/(?!/)[A-Za-z0-9/_.~%?=&#+-]{0,500}", text) else default
