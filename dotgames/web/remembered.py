"""Macros that are rendered once and reused. Running Jinja would be most of a move's cost."""

import functools
import re
from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape


class Pieces:
    """`pieces.stone(...)` is that macro of a template, remembered by its arguments."""

    def __init__(self, environment: Environment, template: str) -> None:
        self._environment = environment
        self._template = template

    def __getattr__(self, name: str) -> Callable[..., str]:
        macro = self.fresh(name)
        if not self._environment.auto_reload:
            macro = functools.lru_cache(maxsize=4096)(macro)
            setattr(self, name, macro)
        return macro

    def fresh(self, name: str) -> Callable[..., str]:
        """The macro itself, for arguments that won't come again."""
        macro: Callable[..., str] = getattr(
            self._environment.get_template(self._template).module, name
        )
        return macro


def slot(name: str) -> Markup:
    """Marks a place in a macro for `fill`. Text can't imitate one, since its "<" is escaped."""
    return Markup("<slot:{}>").format(name)


def fill(frame: str, values: Mapping[str, Any]) -> Markup:
    """Put values in a rendered macro's slots, escaped just as a template would."""
    parts = list(_split(frame))
    parts[1::2] = [_as_html(values[name]) for name in parts[1::2]]
    return Markup("".join(parts))


@functools.lru_cache(maxsize=512)
def _split(frame: str) -> list[str]:
    return re.split(r"<slot:(\w+)>", frame)


def _as_html(value: Any) -> str:
    return value if isinstance(value, Markup) else escape(value)
