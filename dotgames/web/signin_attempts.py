"""Sign-ins that have gone to the provider and not yet come back.

Authlib's `authorize_redirect` and `authorize_access_token` would keep these in the session cookie,
which lasts for good and goes with every request: see `test_abandoned_attempts_do_not_pile_up`.
Here they have a cookie of their own, which expires and is sent to the sign-in routes only.
"""

from typing import cast

from flask import Response, current_app, make_response, request, url_for
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeTimedSerializer

from dotgames.web.context import settings

COOKIE = "dotgames_signin"
LIFE_S = 3600
MOST = 3  # a few tabs, and under 4 KB with the longest return addresses

Attempt = dict[str, str]  # state, nonce, code_verifier, next, and perhaps an account to link


def read() -> list[Attempt]:
    """Oldest first."""
    try:
        return cast(list[Attempt], _signer().loads(request.cookies.get(COOKIE, ""), LIFE_S))
    except BadData:
        return []


def keep(attempts: list[Attempt], answer: ResponseReturnValue) -> Response:
    response = make_response(answer)
    response.set_cookie(
        COOKIE,
        _signer().dumps(attempts[-MOST:]) if attempts else "",
        max_age=LIFE_S if attempts else 0,
        path=url_for("google.begin"),
        secure=current_app.config["SESSION_COOKIE_SECURE"],
        httponly=True,
        samesite="Lax",
    )
    return response


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(settings().secret_key, salt=COOKIE)
