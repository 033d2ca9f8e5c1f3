"""The session cookie."""

from typing import Any

from flask import Flask, Request, Response, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from itsdangerous import BadData

_MOST_REMEMBERED = 4096


class RememberedSessions(SecureCookieSessionInterface):
    """Flask's signed cookie, remembering those just verified: a player sends one many times."""

    def __init__(self) -> None:
        self._verified: dict[str, dict[str, Any]] = {}

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        cookie = request.cookies.get(self.get_cookie_name(app), "")
        if known := self._verified.get(cookie):
            return self.session_class(known)
        opened = self.session_class(self._verify(app, cookie))
        if opened and all(isinstance(value, str | int) for value in opened.values()):
            if len(self._verified) >= _MOST_REMEMBERED:
                self._verified.clear()
            self._verified[cookie] = dict(opened)
        return opened

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        # Flask-Login reads the session after every request. That would add "Vary: Cookie" to
        # static files, and so empty the browser's cache each time the cookie is renewed.
        if request.endpoint != "static":
            super().save_session(app, session, response)

    def _verify(self, app: Flask, cookie: str) -> dict[str, Any]:
        # Its age is left to the browser. Flask's own check rejects a cookie from the future, so
        # setting the system clock back would cost players their seats.
        serializer = self.get_signing_serializer(app)
        try:
            return dict(serializer.loads(cookie)) if serializer and cookie else {}
        except (BadData, UnicodeError):
            return {}
