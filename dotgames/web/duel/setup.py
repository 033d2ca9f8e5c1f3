"""Starting a game."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from dotgames.duel import rules
from dotgames.duel.board import SHAPES
from dotgames.games import actions
from dotgames.refusals import Malformed
from dotgames.web import errors, forms
from dotgames.web.context import go_to, now
from dotgames.web.identity import current_player

blueprint = Blueprint("setup", __name__)


@blueprint.get("/duel")
def form(problem: str | None = None) -> str:
    return render_template(
        "duel/new.html",
        boards=[rules.start(shape) for shape in SHAPES],
        given=request.values,
        problem=problem,
    )


@blueprint.post("/duel")
def start() -> ResponseReturnValue:
    forms.choice("mode", ["hotseat"])
    shape = forms.choice("shape", SHAPES)
    names = forms.nickname("green_name"), forms.nickname("cream_name")
    game = actions.start_hotseat(current_player(), shape, names, now())
    return go_to(f"/duel/{game.id}")


@blueprint.errorhandler(Malformed)
def show_form_again(refusal: Malformed) -> ResponseReturnValue:
    return form(str(refusal)), errors.status_of(refusal)
