"""The analysis board. Nothing is stored: its address holds the position."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from dotgames.duel import notation, rules
from dotgames.duel.board import SHAPES
from dotgames.refusals import Illegal, Malformed
from dotgames.web import errors, forms
from dotgames.web.context import is_htmx
from dotgames.web.duel import appraisal
from dotgames.web.duel.stepper import Stepper
from dotgames.web.identity import current_player
from dotgames.web.rate_limits import limiter

blueprint = Blueprint("analysis", __name__)


@blueprint.get("/analysis")
@limiter.limit("600/minute", key_func=current_player)
def page() -> ResponseReturnValue:
    try:
        stepper = _asked_for()
    except (Malformed, Illegal) as refusal:
        if is_htmx():
            raise
        return errors.explain_in_form(refusal, "analysis/refused.html", typed=forms.field("moves"))
    if appraisal.is_asked_for_alone():
        return appraisal.alone(stepper)
    appraisal.require_open(stepper.position)
    stepper = appraisal.with_best_line(stepper)
    return render_template(
        "analysis/board.html",
        stepper=stepper,
        appraisal=appraisal.for_page(stepper, unless_hidden=True),
    )


@blueprint.get("/analysis.json")
def as_json() -> ResponseReturnValue:
    found = appraisal.evaluate(_asked_for().position)
    return {"exact": found.is_exact, "values": found.values}


def _asked_for() -> Stepper:
    shape = forms.choice("shape", SHAPES) if forms.field("shape") else None
    text = forms.field("moves")
    whole = notation.read(text, shape) if text else rules.start(shape or "triangle")
    return Stepper.for_trying(url_for(".page"), whole, is_stored=False)
