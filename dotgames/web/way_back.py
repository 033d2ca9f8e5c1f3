"""Where a player belongs after a post, or after signing in."""

import re
from urllib.parse import quote, urlencode

from flask import current_app, request, url_for
from werkzeug.exceptions import HTTPException

from dotgames.web import forms

# The page that holds each blueprint's forms. Those about one game belong to its page.
_FORMS_ARE_ON = {
    "account": "preferences.page",
    "admin": "admin.overview.page",
    "challenges": "friends.page",
    "credentials": "credentials.page",
    "daily": "daily.today",
    "friends": "friends.page",
    "lobby": "lobby.page",
    "puzzles": "puzzles.page",
    "ranked": "ranked.page",
    "reports": "reports.form",
}
_LANGUAGES = "preferences.language_page"
# Every page echoes these beside its token, so they must not be free text (see assets.py).
_WORD_OR_NUMBER = re.compile(r"[a-z]{1,12}|[0-9-]{1,15}")


def page_of_form() -> str | None:
    """The page whose form posts to this request's address, if any does."""
    routes = current_app.create_url_adapter(request)
    assert routes
    try:
        endpoint, arguments = routes.match(method="POST")
    except HTTPException:
        return None
    if "game_id" in arguments:
        return url_for("play.page", game_id=arguments["game_id"])
    if endpoint.startswith("tournament."):
        return url_for("tournament.page", code=arguments["code"])
    return url_for(_FORMS_ARE_ON.get(endpoint.partition(".")[0], "home.front_page"))


def sending_page() -> str:
    """For a form that comes by stream, and so can't name the page that it is on."""
    page = (request.referrer or "").partition("://")[2].removeprefix(request.host)
    return forms.local_path(page)


def here() -> str:
    """The page being drawn, as somewhere to come back to."""
    if request.blueprint in ("signin", "google", "passwords") or request.endpoint == _LANGUAGES:
        try:
            return forms.local_path(request.values.get("next", ""))
        except HTTPException:  # the page being drawn is the one that refuses an unreadable form
            return url_for("home.front_page")
    choices = [pair for pair in request.args.items() if all(map(_WORD_OR_NUMBER.fullmatch, pair))]
    path = quote(request.script_root + request.path)
    return forms.local_path(f"{path}?{urlencode(choices)}" if choices else path)
