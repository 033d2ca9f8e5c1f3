"""Following a game: by a stream of events, or without JavaScript by a request that waits."""

import time
from contextlib import ExitStack, closing, suppress
from typing import Any

from flask import Blueprint, current_app, redirect
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf

from dotgames import hub
from dotgames.games import actions, store
from dotgames.games.state import Game
from dotgames.hub import Closed, Topic, Watch
from dotgames.web import events, forms, holds
from dotgames.web.context import now, origin, timekeeper
from dotgames.web.duel.fragments import Fragments, filled_in
from dotgames.web.duel.view import GameView
from dotgames.web.identity import current_player
from dotgames.web.people import news

blueprint = Blueprint("stream", __name__, url_prefix="/duel")

LONGEST_WAIT_S = 50  # a proxy usually gives up at 60
_WARNINGS_S = (10, 30)


@blueprint.get("/<game_id>/events")
def follow(game_id: str) -> ResponseReturnValue:
    watch, game = _watch(game_id, *news.topics())
    return events.stream(watch, news.added_to(GameFeed(game, forms.whole_number("version"))))


@blueprint.get("/<game_id>/wait")
def wait(game_id: str) -> ResponseReturnValue:
    """303 once the game is past `version`. A 204 leaves the reader's page, and place, alone."""
    watch, game = _watch(game_id)
    seen = forms.whole_number("version") or game.version
    give_up = time.monotonic() + LONGEST_WAIT_S
    with closing(watch), ExitStack() as ending, suppress(Closed):
        ending.callback(holds.take(watch.close))
        while game.version <= seen and (left_s := give_up - time.monotonic()) > 0:
            game = watch.wait(left_s).get(watch.topics[0], game)
    if game.version <= seen:
        return "", 204
    goes_on = game.rematch_id and game.seats_of(current_player())
    return redirect(f"/duel/{game.rematch_id if goes_on else game.id}", 303)


def _watch(game_id: str, *others: Topic) -> tuple[Watch, Game]:
    watch = hub.current().watch([Topic("game", game_id), *others])
    try:
        game = actions.look_at(game_id, current_player(), now())
    except BaseException:
        watch.close()
        raise
    store.publish(game)
    return watch, game


class GameFeed:
    """The whole game at first and after each change; between changes, only the clocks."""

    def __init__(self, game: Game, page_version: int | None) -> None:
        self._game = game
        self._page_version = page_version or game.version
        self._player, self._token, self._origin = current_player(), generate_csrf(), origin()
        self._time = timekeeper()
        self._fragments: Fragments = current_app.extensions["fragments"]
        self._least_left_s = self._view().own_seconds or 0

    def opening(self) -> str:
        view = self._view()
        html = filled_in(self._fragments.update(view), view, self._token)
        # Only a page from before the rematch is sent on, so the old game can still be opened.
        if self._game.rematch_id and view.seats and self._page_version < self._game.version:
            html += self._fragments.go_on(f"{view.path}/next")
        return html + self._warning(view)

    def after(self, changes: dict[Topic, Any]) -> str:
        game = changes.get(Topic("game", self._game.id))
        if game and game.version > self._game.version:
            self._game = game
            return self.opening()
        if changes or self._running_ms() is None:
            return ""
        view = self._view()
        return self._fragments.tick(view) + self._warning(view)

    def pause_s(self) -> float:
        """Until the running clock's face changes. This also spreads all ticks over the second."""
        left_ms = self._running_ms()
        return events.HEARTBEAT_S if left_ms is None else ((left_ms - 1) % 1000 + 5) / 1000

    def _running_ms(self) -> int | None:
        clock = self._game.clock
        if clock is None or clock.running is None:
            return None
        return clock.left_ms(clock.running, self._time.glance().play_ms)

    def _view(self) -> GameView:
        return GameView(self._game, self._player, self._time.glance(), self._origin)

    def _warning(self, view: GameView) -> str:
        left_s, before_s = view.own_seconds, self._least_left_s
        if left_s is None or self._game.is_over:
            return ""
        self._least_left_s = min(left_s, before_s or left_s)
        crossed = [mark for mark in _WARNINGS_S if left_s <= mark < before_s]
        return self._fragments.time_warning(crossed[0]) if crossed else ""
