"""The desk's first page: what is going on."""

from flask import Blueprint, render_template

blueprint = Blueprint("overview", __name__)


@blueprint.get("")
def page() -> str:
    return render_template("admin/overview.html")
