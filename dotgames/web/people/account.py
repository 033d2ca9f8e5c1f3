"""A player's own account: its name, its data, its end."""

from flask import Blueprint, flash, jsonify, redirect, render_template
from flask.typing import ResponseReturnValue

from dotgames.players import accounts, belongings, naming
from dotgames.refusals import Malformed, Refusal, WrongMoment
from dotgames.web import errors, forms, identity
from dotgames.web.context import now

blueprint = Blueprint("account", __name__)


@blueprint.get("/privacy")
def privacy() -> str:
    return render_template("people/privacy.html")


@blueprint.post("/account/rename")
def rename() -> ResponseReturnValue:
    accounts.rename(identity.require_account().id, forms.field("name"))
    flash("Your name has been changed.")
    return redirect("/settings", 303)


@blueprint.get("/account.json")
def download() -> ResponseReturnValue:
    data = jsonify(belongings.export(identity.require_account().id))
    return data, {"Content-Disposition": 'attachment; filename="my-data.json"'}


@blueprint.post("/account/delete")
def delete() -> ResponseReturnValue:
    account = identity.require_account()
    if naming.key(forms.field("confirm")) != naming.key(account.name):
        raise Malformed(f"Nothing was deleted. To confirm, type your name: {account.name}.")
    belongings.delete(account.id, now())
    identity.sign_out()
    flash("Your account has been deleted.")
    return redirect("/", 303)


@blueprint.errorhandler(Malformed)
@blueprint.errorhandler(WrongMoment)
def show_settings_again(refusal: Refusal) -> ResponseReturnValue:
    return render_template("home/settings.html", problem=str(refusal)), errors.status_of(refusal)
