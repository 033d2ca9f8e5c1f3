"""Rate limits. Each worker process counts for itself, in memory."""

from typing import Any

from flask import Flask
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address

from dotgames.web.identity import current_player

# For each address, set far above what thirty pupils behind one would do.
BY_ADDRESS = {
    "signin.local": "120/minute",
    "signin.choose_name": "120/minute",
    "google.begin": "120/minute",
    "google.callback": "120/minute",
    "setup.start": "240/minute",
    "review.paste": "120/minute",
    "review.play_on": "240/minute",
    "daily.attempt": "240/minute",
    "daily.practise": "240/minute",
    "play.rematch": "240/minute",
    "ranked.play_a_bot_instead": "240/minute",
    "ranked.queue": "600/minute",
    "friends.ask": "600/minute",
    "challenges.send": "600/minute",
}
BY_PLAYER = {
    "play.hint": "60/minute",
    "friends.ask": "40/minute",
    "challenges.send": "20/minute",
    "account.rename": "10/minute",
    "account.download": "10/minute",
}


def install(app: Flask) -> None:
    """Call this once every route is registered."""
    if not app.config["SETTINGS"].rate_limits:
        return
    limiter = Limiter(get_remote_address, app=app, storage_uri="memory://")
    for table, key in ((BY_ADDRESS, get_remote_address), (BY_PLAYER, current_player)):
        for endpoint, rate in table.items():
            view: Any = app.view_functions[endpoint]
            app.view_functions[endpoint] = limiter.limit(rate, key_func=key)(view)
