"""Who is asking: an account, or a guest, who is a random id in the signed session cookie."""

import functools
import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any, TypeVar, cast
from urllib.parse import quote

import flask_login
from flask import (
    Flask,
    Response,
    after_this_request,
    current_app,
    g,
    redirect,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from dotgames.clock import DAY_MS
from dotgames.db import transactions
from dotgames.games import seats
from dotgames.players import accounts, guests
from dotgames.players.accounts import Account
from dotgames.refusals import Unavailable
from dotgames.web import repeats, way_back
from dotgames.web.context import is_htmx, timekeeper
from dotgames.web.sessions import LastingSessions

View = TypeVar("View", bound=Callable[..., Any])

COOKIE_LIFE = timedelta(days=400)  # the most that browsers allow
# Browsers fetch the manifest without cookies, so a new one in reply must never be sent.
_NOT_PAGES = (
    "static",
    "home.health",
    "home.manifest",
    "home.favicon",
    "picture.of_game",
    "metrics.scrape",
    None,
)
_SEEN_EVERY_MS = 45_000


def install(app: Flask) -> None:
    app.config.update(
        SESSION_COOKIE_NAME="dotgames",
        PERMANENT_SESSION_LIFETIME=COOKIE_LIFE,
        SESSION_REFRESH_EACH_REQUEST=False,
    )
    app.session_interface = LastingSessions()
    manager = LoginManager(app, add_context_processor=False)
    manager.session_protection = None  # it keys on the address, which phones keep changing
    manager.user_loader(_load_member)
    manager.unauthorized_handler(_ask_to_sign_in)
    app.register_error_handler(accounts.Gone, lambda _: _ask_to_sign_in())
    app.jinja_env.globals.update(
        viewer=_viewer,
        is_viewer_unknown=_is_viewer_unknown,
        former_guest=former_guest,
        way_back=way_back.here,
        this_step=way_back.this_step,
    )
    app.before_request(_greet)
    app.after_request(_free_the_stream)


class _Member(UserMixin):  # type: ignore[misc]
    """Flask-Login's user. Its id is one sign-in's token, so the server can end that sign-in."""

    def __init__(self, token: str, account: Account | None) -> None:
        self.id, self.account = token, account


def _load_member(token: str) -> _Member | None:
    account = accounts.by_token(token)
    if account is None:
        return None
    transactions.set_condition(functools.partial(accounts.require_present, account_id=account.id))
    return _Member(token, account)


def _free_the_stream(response: Response) -> Response:
    """A stream outlives its request, writes nothing for its player, and can't be redirected."""
    transactions.set_condition(None)
    return response


def login_required(view: View) -> View:
    """Flask-Login's decorator, which comes without types."""
    return cast(View, flask_login.login_required(view))


def current_account() -> Account | None:
    return getattr(current_user, "account", None) if "_user_id" in session else None


def is_signed_in() -> bool:
    return _viewer() is not None


def signed_in_account() -> Account:
    """For a view under `login_required`."""
    g.database_is_away = False  # it has just answered, and the page will need this account
    return cast(Account, current_user.account)


def current_player() -> str:
    """The account, except in a game that it has yet to take over from the guest who signed in."""
    account = current_account()
    if account is None:
        return guest()
    game_id, former = (request.view_args or {}).get("game_id"), former_guest()
    if not (game_id and former):
        return account.id
    if "seat_holder" not in g:
        g.seat_holder = seats.holder(game_id, (account.id, former)) or account.id
    return cast(str, g.seat_holder)


def players() -> list[str]:
    """The seats of the guest who signed in are this browser's too, until they are carried over."""
    if account := current_account():
        return list(filter(None, (account.id, former_guest())))
    return [guest()]


def guest() -> str:
    """Who this browser is without an account."""
    return former_guest() or cast(str, session["guest"])


def former_guest() -> str | None:
    """The guest who signed in, until the player says whether to keep their progress."""
    return cast(str | None, session.get("former_guest"))


def was_just_deleted() -> bool:
    """The cookie is still that of an account which is gone."""
    return "account" in session and not accounts.exists(session["account"])


def login_token() -> str:
    return cast(str, session["_user_id"])


def sign_in(account_id: str) -> None:
    token = accounts.sign_in(account_id, timekeeper().wall_ms())
    sign_out()
    login_user(_Member(token, accounts.by_token(token)))
    session["account"] = account_id
    session["guest"] = secrets.token_hex(16)  # never one whose progress is still in question


def renew_sign_in(account_id: str) -> None:
    """Keep this browser signed in, after every sign-in to the account has been ended."""
    token = accounts.sign_in(account_id, timekeeper().wall_ms())
    login_user(_Member(token, accounts.by_token(token)))


def sign_out() -> None:
    """Leaves a fresh CSRF secret, and a fresh guest unless the last one's progress is unclaimed."""
    transactions.set_condition(None)
    unclaimed = former_guest()
    if "_user_id" in session:
        accounts.sign_out(login_token())
        logout_user()
    session.clear()
    g.pop("csrf_token", None)
    if unclaimed:
        session["guest"] = unclaimed
    _renew_cookie()
    after_this_request(repeats.remember)


def to_sign_in(next_path: str) -> ResponseReturnValue:
    address = f"{url_for('signin.page')}?next={quote(next_path)}"  # `url_for` would escape less
    return ("", 401, {"HX-Redirect": address}) if is_htmx() else redirect(address, 303)


def _ask_to_sign_in() -> ResponseReturnValue:
    if request.method == "POST":
        return to_sign_in(way_back.page_of_form() or url_for("home.front_page"))
    return to_sign_in(request.full_path.rstrip("?"))


def _viewer() -> Account | None:
    """For the page's frame, which must still draw when the database is away."""
    try:
        return None if g.get("database_is_away") else current_account()
    except Unavailable:
        g.database_is_away = True
        return None


def _is_viewer_unknown() -> bool:
    return _viewer() is None and bool(g.get("database_is_away")) and "_user_id" in session


def set_lasting_cookie(response: Response, name: str, value: str) -> None:
    secure = current_app.config["SESSION_COOKIE_SECURE"]
    response.set_cookie(name, value, COOKIE_LIFE, secure=secure, httponly=True, samesite="Lax")


def _greet() -> None:
    """Give a new visitor an id, and renew a known one's cookie once a day."""
    # Only a page may do this. A post from another site arrives without the cookie, and a new
    # one in reply would replace the player's identity.
    if request.method == "POST" or request.endpoint in _NOT_PAGES:
        return
    _renew_cookie()
    account, now_ms = _viewer(), timekeeper().wall_ms()
    if account and now_ms - account.seen_ms > _SEEN_EVERY_MS:
        with suppress(Unavailable):
            accounts.mark_seen([account.id], now_ms)


def _renew_cookie() -> None:
    today = timekeeper().wall_ms() // DAY_MS
    if session.get("day") != today:
        session.permanent = True
        session["day"] = today
        repeats.forget()
        if "guest" in session:
            with suppress(Unavailable):
                guests.mark_seen(guest(), timekeeper().wall_ms())
        session.setdefault("guest", secrets.token_hex(16))
