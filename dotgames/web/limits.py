"""Rate limits. Each worker process counts for itself, in memory."""

import functools
from collections.abc import Callable
from typing import Any

from flask import Flask, request
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address

from dotgames.games import actions
from dotgames.games.state import Status
from dotgames.refusals import TooMany
from dotgames.web import forms
from dotgames.web.context import now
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
    "ranked.wait": "30/minute",
    "play.hint": "60/minute",
    "friends.ask": "40/minute",
    "challenges.send": "20/minute",
    "account.rename": "10/minute",
    "account.download": "10/minute",
}
OPENS_A_GAME = (
    "setup.start",
    "play.join",
    "play.rematch",
    "review.play_on",
    "daily.practise",
    "ranked.play_a_bot_instead",
    "challenges.send",
    "challenges.accept",
)  # Not the ranked queue or the daily puzzle: each gives a player one game at a time.


def _with_room_for_a_game(view: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(view)
    def guarded(**arguments: str) -> Any:
        is_full = actions.count_open(current_player()) >= actions.MOST_OPEN_GAMES
        if is_full and not _adds_no_game(arguments):
            raise TooMany(
                f"You have {actions.MOST_OPEN_GAMES} games open, which is the limit. "
                "Finish or resign one from the home page first."
            )
        return view(**arguments)

    return guarded


def _adds_no_game(arguments: dict[str, str]) -> bool:
    """Saying no, or pressing again the button that has just taken the last place."""
    match request.endpoint:
        case "play.rematch":
            game = actions.look_at(arguments["game_id"], current_player(), now())
            has_seat = game.seats_of(current_player())
            return forms.flag("decline") or bool(game.rematch_id) or not has_seat
        case "play.join":
            game = actions.look_at(arguments["game_id"], current_player(), now())
            return game.status is not Status.WAITING or bool(game.seats_of(current_player()))
    return False


def install(app: Flask) -> None:
    """Call this once every route is registered."""
    if not app.config["SETTINGS"].rate_limits:
        return
    for endpoint in OPENS_A_GAME:
        app.view_functions[endpoint] = _with_room_for_a_game(app.view_functions[endpoint])
    limiter = Limiter(get_remote_address, app=app, storage_uri="memory://")
    for table, key in ((BY_ADDRESS, get_remote_address), (BY_PLAYER, current_player)):
        for endpoint, rate in table.items():
            view: Any = app.view_functions[endpoint]
            app.view_functions[endpoint] = limiter.limit(rate, key_func=key)(view)
