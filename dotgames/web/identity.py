"""Who is asking. A guest is a random id in the signed session cookie."""

import secrets
from datetime import timedelta
from typing import Any, cast

from flask import Flask, Request, Response, current_app, request, session
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface

from dotgames.games.state import DAY_MS
from dotgames.web.context import timekeeper

COOKIE_LIFE = timedelta(days=400)  # the most that browsers allow
_MOST_REMEMBERED = 4096


def install(app: Flask) -> None:
    app.config.update(
        SESSION_COOKIE_NAME="dotgames",
        PERMANENT_SESSION_LIFETIME=COOKIE_LIFE,
        SESSION_REFRESH_EACH_REQUEST=False,
    )
    app.session_interface = _Sessions()
    app.before_request(_greet)


class _Sessions(SecureCookieSessionInterface):
    """Flask's signed cookie, remembering those just verified: a player sends one many times."""

    def __init__(self) -> None:
        self._verified: dict[str, dict[str, Any]] = {}

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        cookie = request.cookies.get(self.get_cookie_name(app), "")
        if known := self._verified.get(cookie):
            return self.session_class(known)
        opened = super().open_session(app, request)
        if opened and all(isinstance(value, str | int) for value in opened.values()):
            if len(self._verified) >= _MOST_REMEMBERED:
                self._verified.clear()
            self._verified[cookie] = dict(opened)
        return opened


def current_player() -> str:
    return cast(str, session["guest"])


def set_lasting_cookie(response: Response, name: str, value: str) -> None:
    secure = current_app.config["SESSION_COOKIE_SECURE"]
    response.set_cookie(name, value, COOKIE_LIFE, secure=secure, httponly=True, samesite="Lax")


def _greet() -> None:
    """Give a new visitor an id, and renew a known one's cookie once a day."""
    # Only a page may do this. A post from another site arrives without the cookie, and a new
    # one in reply would replace the player's identity.
    if request.method == "POST" or request.endpoint in ("static", "home.health", None):
        return
    today = timekeeper().wall_ms() // DAY_MS
    if session.get("day") != today:
        session.permanent = True
        session["day"] = today
        session.setdefault("guest", secrets.token_hex(16))
