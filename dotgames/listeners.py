"""What follows from the end of a game. To add something, add its function to the list."""

from flask import Flask

from dotgames.games import lifecycle, listings, ratings, under_way, unlocks
from dotgames.study import daily, solvers
from dotgames.tournaments import rounds

WHEN_A_GAME_ENDS: tuple[lifecycle.Listener, ...] = (
    unlocks.record,
    ratings.record,
    daily.record_score,
    solvers.record,
    listings.forget,
    rounds.record,
    under_way.announce,
)


def install(app: Flask) -> None:
    """In an app without this no game can end, so a result is never stored without its effects."""
    for listener in WHEN_A_GAME_ENDS:
        lifecycle.listen(app, listener)
