"""A tournament as its players meet it."""

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from dotgames.messages import message
from dotgames.refusals import Malformed
from dotgames.tournaments import entrants, standings, store
from dotgames.web import forms, identity
from dotgames.web.context import go_to, now
from dotgames.web.views.tournaments import lookup

blueprint = lookup.blueprint_for("tournament", __name__)


@blueprint.get("/t/<code>")
def page(code: str) -> ResponseReturnValue:
    tournament = lookup.find()
    if entrant := store.entrant_among(tournament.id, identity.players()):
        entrants.mark_here([entrant.id], entrants.VISIT_MS, now())
        if entrant.game_id:
            return go_to(url_for("play.page", game_id=entrant.game_id))
    return render_template("tournaments/page.html", table=standings.of(tournament), me=entrant)


@blueprint.post("/t/<code>/join")
def join(code: str) -> ResponseReturnValue:
    tournament, name = lookup.find(), forms.nickname("name")
    if name is None:
        raise Malformed(message("Type a nickname, so that the others know who you are."))
    entrants.join(tournament, identity.current_player(), [name], now())
    return lookup.to_page(tournament.code)


@blueprint.post("/t/<code>/<any(pause, resume):action>")
def pause(code: str, action: str) -> ResponseReturnValue:
    tournament = lookup.find()
    entrants.set_paused(tournament, identity.players(), action == "pause", now())
    return lookup.to_page(tournament.code)
