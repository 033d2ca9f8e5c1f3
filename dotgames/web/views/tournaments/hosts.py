"""A tournament as its host meets it."""

from flask import url_for
from flask.typing import ResponseReturnValue

from dotgames.clock import CONTROLS_MS
from dotgames.duel.board import SHAPES
from dotgames.tournaments import hosts
from dotgames.web import forms, identity
from dotgames.web.context import go_to, now
from dotgames.web.views.tournaments import lookup

blueprint = lookup.blueprint_for("hosting", __name__)


@blueprint.post("/tournaments")
def create() -> ResponseReturnValue:
    plan = hosts.Plan(
        forms.field("name"),
        forms.choice("shape", SHAPES),
        forms.choice("clock", CONTROLS_MS),
        forms.whole_number("minutes") or 10,
        forms.flag("nicknames"),
    )
    return lookup.to_page(hosts.create(identity.current_player(), plan, now()).code)


@blueprint.post("/t/<code>/<any(start, end):action>")
def control(code: str, action: str) -> ResponseReturnValue:
    tournament = lookup.find()
    hosts.require_host(tournament, identity.players())
    {"start": hosts.start, "end": hosts.end}[action](tournament, now())
    return lookup.to_page(tournament.code)


@blueprint.get("/tournaments")
def form() -> ResponseReturnValue:
    return go_to(url_for("home.front_page"))


@blueprint.get("/t/<code>/screen")
def screen(code: str) -> ResponseReturnValue:
    return lookup.to_page(lookup.find().code)
