"""A game's page, and what its players post to it."""

from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf

from dotgames.games import actions
from dotgames.games.referee import Seen
from dotgames.games.state import Game
from dotgames.refusals import Refusal, Unavailable, Unknown
from dotgames.web import errors, forms
from dotgames.web.context import go_to, is_htmx, now
from dotgames.web.duel import questions
from dotgames.web.duel.view import GameView, as_json, render_update, with_token
from dotgames.web.identity import current_player

blueprint = Blueprint("play", __name__, url_prefix="/duel")


@blueprint.get("/<game_id>")
def page(game_id: str) -> str:
    view = _view(actions.get(game_id))
    readout = questions.answer(view, forms.field("ask"))
    return _page(view, readout=readout, focus="typed" if readout else forms.field("focus"))


@blueprint.get("/<game_id>.json")
def summary(game_id: str) -> dict[str, Any]:
    return as_json(_view(actions.get(game_id)))


@blueprint.post("/<game_id>/move")
def move(game_id: str) -> ResponseReturnValue:
    typed = forms.field("typed")
    if question := questions.recognise(typed):
        return _read_out(actions.get(game_id), question)
    game = actions.play(game_id, current_player(), typed or forms.field("move"), _seen(), now())
    return _show(game, focus="typed" if typed else "")


@blueprint.post("/<game_id>/undo")
def undo(game_id: str) -> ResponseReturnValue:
    return _show(actions.undo(game_id, current_player(), _seen(), now()))


@blueprint.post("/<game_id>/resign")
def resign(game_id: str) -> ResponseReturnValue:
    return _show(actions.resign(game_id, current_player(), _seen(), now()))


@blueprint.post("/<game_id>/rematch")
def rematch(game_id: str) -> ResponseReturnValue:
    game = actions.rematch(game_id, current_player(), forms.flag("decline"), now())
    return go_to(f"/duel/{game.rematch_id or game.id}")


@blueprint.get("/<game_id>/<any(move, undo, resign, rematch):_action>")
def back_to_game(game_id: str, _action: str) -> ResponseReturnValue:
    """A refused post leaves its own address in the bar, and people open it again."""
    return redirect(f"/duel/{actions.get(game_id).id}", 303)


@blueprint.errorhandler(Refusal)
def refuse_and_catch_up(refusal: Refusal) -> ResponseReturnValue:
    """Say why, beside the game as it stands: the sender's board may be out of date."""
    if request.method != "POST" or isinstance(refusal, Unknown | Unavailable):
        return errors.explain_refusal(refusal)
    try:
        view = _view(actions.get((request.view_args or {})["game_id"]))
    except Refusal as other:
        return errors.explain_refusal(other)
    status = errors.status_of(refusal)
    if is_htmx():
        return _update(view, notice=str(refusal)), status
    typed = forms.field("typed")
    focus = "typed" if "typed" in request.form else forms.field("move")
    return _page(view, notice=str(refusal), typed=typed, focus=focus), status


def _seen() -> Seen:
    ply = forms.whole_number("ply")
    return Seen(ply, forms.field("board"), is_garbled=ply is None and bool(forms.field("ply")))


def _view(game: Game) -> GameView:
    return GameView(game, game.seats_of(current_player()))


def _update(view: GameView, **extras: str | None) -> str:
    # The token just checked is still good, and signing a new one is slow.
    token = request.form.get("csrf_token") or generate_csrf()
    return with_token(render_update(view, **extras), token)


def _page(view: GameView, **extras: str | None) -> str:
    return with_token(render_template("duel/game.html", view=view, **extras), generate_csrf())


def _show(game: Game, focus: str = "") -> ResponseReturnValue:
    if is_htmx():
        return _update(_view(game), notice="")
    return redirect(f"/duel/{game.id}{'?focus=' + focus if focus else ''}", 303)


def _read_out(game: Game, question: str) -> ResponseReturnValue:
    view = _view(game)
    readout = questions.answer(view, question)
    if is_htmx():
        return _update(view, notice="", readout=readout)
    return redirect(f"/duel/{game.id}?ask={question}", 303)
