"""A tournament's standings, for programs and spreadsheets."""

from typing import Any

from dotgames.db.enums import Status
from dotgames.tournaments import standings
from dotgames.web.views.tournaments import lookup

blueprint = lookup.blueprint_for("results", __name__)


@blueprint.get("/t/<code>.json")
def summary(code: str) -> dict[str, Any]:
    table = standings.of(lookup.find())
    status = table.tournament.status
    return {
        "status": "running" if status is Status.PLAYING else status,
        "standings": [
            {
                "rank": row.rank,
                "name": table.entrants[row.player].name,
                "points": row.points,
                "games": row.games,
                "wins": row.wins,
            }
            for row in table.rows
        ],
    }


@blueprint.get("/t/<code>/standings")
def page(code: str) -> dict[str, Any]:
    return summary(code)


@blueprint.get("/t/<code>/players/<entrant_id>")
def games(code: str, entrant_id: str) -> dict[str, Any]:
    return summary(code)
