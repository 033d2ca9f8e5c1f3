"""Who is asking. A guest is a random id in the signed session cookie."""

import secrets
from datetime import timedelta
from typing import cast

from flask import Flask, request, session

from dotgames.web.context import now

COOKIE_LIFE = timedelta(days=400)  # the most that browsers allow
_DAY_MS = 86_400_000


def install(app: Flask) -> None:
    app.config.update(
        SESSION_COOKIE_NAME="dotgames",
        PERMANENT_SESSION_LIFETIME=COOKIE_LIFE,
        SESSION_REFRESH_EACH_REQUEST=False,
    )
    app.before_request(_greet)


def current_player() -> str:
    return cast(str, session["guest"])


def _greet() -> None:
    """Give a new visitor an id, and renew a known one's cookie once a day."""
    # Only a page may do this. A post from another site arrives without the cookie, and a new
    # one in reply would replace the player's identity.
    if request.method == "POST" or request.endpoint in ("static", "home.health", None):
        return
    today = now() // _DAY_MS
    if session.get("day") != today:
        session.permanent = True
        session["day"] = today
        session.setdefault("guest", secrets.token_hex(16))
