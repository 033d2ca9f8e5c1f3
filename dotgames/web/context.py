"""What most views need to know about the app and the request."""

import time
from typing import cast

from flask import current_app, redirect, request
from flask.typing import ResponseReturnValue

from dotgames.settings import Settings


def settings() -> Settings:
    return cast(Settings, current_app.config["SETTINGS"])


def now() -> int:
    return time.time_ns() // 1_000_000


def is_htmx() -> bool:
    return request.environ.get("HTTP_HX_REQUEST") == "true"


def go_to(path: str) -> ResponseReturnValue:
    """Send the whole page elsewhere, whether or not htmx is asking."""
    return ("", 200, {"HX-Redirect": path}) if is_htmx() else redirect(path, 303)
