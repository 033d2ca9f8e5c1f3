"""The parts of a game's page that change, as htmx partials. Rendering them needs no request."""

from flask import Flask
from jinja2 import Environment
from markupsafe import Markup, escape

from dotgames.duel.rules import SIDES
from dotgames.web.duel.drawing import Pieces
from dotgames.web.duel.view import GameView

# These stand for the CSRF token and the game's address, so that one rendering serves many viewers
# and games. Nothing that a player typed can look like them, since their "<" is escaped.
_TOKEN, _PATH = Markup("<token>"), Markup("<game-path>")
_MOST_RECENT = 128


class Fragments:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self.kept = Pieces(environment, "duel/_kept.html")
        self._recent: dict[tuple[object, ...], str] = {}

    def update(self, view: GameView) -> str:
        """Rendered once for everyone who sees the same thing, such as all the spectators."""
        key = view.game.id, view.game.version, view.seats, view.origin, view.faces
        if (html := self._recent.get(key)) is None:
            if len(self._recent) >= _MOST_RECENT:
                self._recent.clear()
            template = self._environment.get_template("duel/_update.html")
            html = self._recent[key] = template.render(view=view)
        return html

    def reply(self, notice: str, readout: str) -> str:
        return _plain(self.kept.reply(notice, readout))

    def tick(self, view: GameView) -> str:
        return "".join([self.kept.tick(face, view.game.version) for face in view.faces if face])

    def time_warning(self, seconds: int) -> str:
        return _plain(self.kept.time_warning(seconds))

    def go_on(self, path: str) -> str:
        return _plain(self.kept.go_on(path))


def _plain(markup: str) -> str:
    """Adding Markup to a string would escape the string."""
    return "".join([markup, ""])


def filled_in(html: str, view: GameView, token: str) -> str:
    return html.replace(_PATH, view.path).replace(_TOKEN, escape(token))


def install(app: Flask) -> None:
    fragments = app.extensions["fragments"] = Fragments(app.jinja_env)
    app.jinja_env.globals.update(SIDES=SIDES, TOKEN=_TOKEN, PATH=_PATH, kept=fragments.kept)
