"""Which ways of signing in this site offers."""

from urllib.parse import urlsplit

from flask import Flask, request

from dotgames.players import credentials
from dotgames.web.addresses import is_loopback
from dotgames.web.context import settings

_FORWARDING = (
    "forwarded",
    "x-forwarded-",
    "x-real-ip",
    "via",
    "cf-connecting-ip",
    "true-client-ip",
)


def install(app: Flask) -> None:
    app.jinja_env.globals.update(signin_method=first_choice, takes_passwords=takes_passwords)


def first_choice() -> str | None:
    if settings().google_client_id:
        return "google"
    return "local" if _is_own_computer() else "password" if takes_passwords() else None


def takes_passwords() -> bool:
    """Unless the host says otherwise, setting up Google shuts out nobody who has a password."""
    if (chosen := settings().password_sign_in) is not None:
        return chosen
    return not settings().google_client_id or credentials.any_password_exists()


def _is_own_computer() -> bool:
    """Nobody else can be reaching this server, so a name is proof enough."""
    config = settings()
    # The development server says where it listens in SERVER_NAME.
    listens_on = config.listen_host or request.environ.get("SERVER_NAME")
    hosts = listens_on, urlsplit(f"//{request.host}").hostname, request.remote_addr
    is_forwarded = any(name.lower().startswith(_FORWARDING) for name, _ in request.headers)
    is_public = config.public_url or config.trusted_proxies or config.google_client_secret
    return all(map(is_loopback, hosts)) and not is_forwarded and not is_public
