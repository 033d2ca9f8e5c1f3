"""Whole games whose scores were worked out independently."""

import json
from pathlib import Path

GAMES = json.loads((Path(__file__).parents[1] / "vectors/duel-games.json").read_text())


def game_on(shape):
    return next(game for game in GAMES if game["shape"] == shape)
