"""Starting a game."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from dotgames.duel import rules
from dotgames.duel.board import SHAPES
from dotgames.games import actions
from dotgames.refusals import Malformed
from dotgames.web import errors, forms
from dotgames.web.context import go_to, is_htmx, now
from dotgames.web.identity import current_player

blueprint = Blueprint("setup", __name__)


@blueprint.get("/duel")
def form(problem: str | None = None) -> str:
    return render_template(
        "duel/new.html",
        boards=[rules.start(shape) for shape in SHAPES],
        given=request.form,
        problem=problem,
    )


@blueprint.post("/duel")
def start() -> ResponseReturnValue:
    forms.choice("mode", ["hotseat"])
    shape = forms.choice("shape", SHAPES)
    names = forms.nickname("green_name"), forms.nickname("cream_name")
    if names[0] and names[0].casefold() == (names[1] or "").casefold():
        raise Malformed("The two players need different names, so that you can tell who won.")
    game = actions.start_hotseat(current_player(), shape, names, now())
    return go_to(f"/duel/{game.id}")


@blueprint.errorhandler(Malformed)
def show_form_again(refusal: Malformed) -> ResponseReturnValue:
    if is_htmx():
        return errors.explain_refusal(refusal)
    return form(str(refusal)), errors.status_of(refusal)
