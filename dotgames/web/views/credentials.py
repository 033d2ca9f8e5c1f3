"""A signed-in player's password, recovery code and link to Google."""

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from dotgames.messages import message
from dotgames.players import credentials, hashing, password_rules, recovery_codes
from dotgames.players.credentials import Credentials
from dotgames.refusals import Malformed, NotYours, Refusal, Unavailable
from dotgames.web import admission, errors, forms, identity, proofs
from dotgames.web.context import now, settings
from dotgames.web.identity import current_player, login_required, signed_in_account
from dotgames.web.rate_limits import limiter

blueprint = Blueprint("credentials", __name__, url_prefix="/account")


def _own() -> Credentials:
    return credentials.of(signed_in_account().id)


@blueprint.get("/password")
@login_required
def page() -> str:
    return render_template("people/credentials.html", **_about_the_player())


@blueprint.post("/password")
@limiter.limit("30/minute", key_func=current_player)
@login_required
def set_password() -> ResponseReturnValue:
    proven = _prove_it_is_the_owner()
    password = password_rules.checked(forms.password("password"), proven.name, settings().site_name)
    credentials.set_password(proven, hashing.make(password), now().wall_ms)
    identity.renew_sign_in(proven.account_id)
    flash(gettext("Your password is set, and every other browser has been signed out."))
    if proven.recovery_digest is None:
        return _show_a_new_code()
    return redirect(url_for("preferences.page"), 303)


@blueprint.get("/recovery")
@login_required
def recovery_code() -> str:
    """The code is made as it is shown, so that neither a cookie nor the database ever holds it."""
    is_due = "after_code" in session and request.method == "GET"
    code = recovery_codes.issue_if_missing(signed_in_account().id) if is_due else None
    onward = session.pop("after_code") if is_due else url_for("home.front_page")
    return render_template("people/recovery_code.html", code=code, onward=onward)


@blueprint.post("/recovery")
@limiter.limit("30/minute", key_func=current_player)
@login_required
def replace_code() -> ResponseReturnValue:
    recovery_codes.withdraw(_prove_it_is_the_owner().account_id)
    return _show_a_new_code()


@blueprint.post("/google")
@limiter.limit("30/minute", key_func=current_player)
@login_required
def allow_linking() -> ResponseReturnValue:
    """A link on the page leads on to Google, because the CSP keeps a form's redirects here."""
    if not settings().google_client_id:
        abort(404)
    _prove_it_is_the_owner()
    session["linking_ms"] = now().wall_ms
    return redirect(url_for(".page", _anchor="google"), 303)


@blueprint.errorhandler(Refusal)
def show_the_page_again(refusal: Refusal) -> ResponseReturnValue:
    if isinstance(refusal, Unavailable):
        return errors.explain_refusal(refusal)
    return errors.explain_in_form(refusal, "people/credentials.html", **_about_the_player())


def _prove_it_is_the_owner() -> Credentials:
    own, typed = _own(), forms.password("old")
    if own.is_name_only:
        raise NotYours(
            message("An account that was made by name alone can't have a password or use Google.")
        )
    if admission.is_fresh("vouched_ms") and not (typed and own.password_hash):
        return own
    if own.password_hash is None:
        raise NotYours(message("To show that it is you, sign in with Google again first."))
    if not proofs.is_password_right(own.name, own, typed):
        raise Malformed(message("That isn't your current password, so nothing was changed."))
    return own


def _about_the_player() -> dict[str, object]:
    return {
        "own": _own(),
        "is_vouched_for": admission.is_fresh("vouched_ms"),
        "may_link": admission.is_fresh("linking_ms"),
    }


def _show_a_new_code() -> ResponseReturnValue:
    session["after_code"] = url_for("preferences.page")
    return redirect(url_for(".recovery_code"), 303)
