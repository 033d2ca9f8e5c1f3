"""Finding, keeping and blocking friends."""

from flask import Blueprint, flash, render_template
from flask.typing import ResponseReturnValue

from dotgames.friends import relations
from dotgames.players import accounts
from dotgames.web import forms
from dotgames.web.context import go_to, now
from dotgames.web.identity import require_account

blueprint = Blueprint("friends", __name__, url_prefix="/friends")

_CHANGES = {
    "accept": (relations.accept, "You and {} are now friends."),
    "decline": (relations.decline, "You declined the request from {}."),
    "remove": (relations.part, "{} is no longer on your list."),
    "block": (
        relations.block,
        "{} is blocked, and can’t befriend, challenge or be paired with you.",
    ),
    "unblock": (relations.unblock, "{} is no longer blocked."),
}


@blueprint.get("")
def page() -> str:
    me = require_account()
    return render_template(
        "people/friends.html",
        contacts=relations.contacts(me.id, now().wall_ms),
        query=forms.field("q"),
        found=[player for player in accounts.search(forms.field("q")) if player.id != me.id],
    )


@blueprint.post("/request")
def ask() -> ResponseReturnValue:
    me, other = require_account(), accounts.by_name(forms.field("name"))
    if relations.request(me.id, other.id) is relations.Relation.FRIEND:
        return _back(f"You and {other.name} are now friends.")
    return _back(f"You asked {other.name} to be friends.")


@blueprint.post("/<any(accept, decline, remove, block, unblock):action>")
def change(action: str) -> ResponseReturnValue:
    me, other = require_account(), accounts.by_name(forms.field("name"))
    make_change, sentence = _CHANGES[action]
    make_change(me.id, other.id)
    return _back(sentence.format(other.name))


def _back(sentence: str) -> ResponseReturnValue:
    flash(sentence)
    return go_to(forms.local_path(forms.field("next"), "/friends"))
