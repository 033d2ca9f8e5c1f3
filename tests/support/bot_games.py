"""Short cuts to the end of a bot game, and up the ladder, by way of the database."""

import functools
import itertools
import random

from dotgames.duel import rules
from dotgames.duel.rules import Side
from tests.support.databases import sql


def game_id(path):
    return path.split("/")[-1]


@functools.cache
def random_game(shape, winner, last_mover):
    for seed in itertools.count():
        rng, position = random.Random(seed), rules.start(shape)
        while not position.is_over:
            position = position.play(rng.choice(position.legal_moves()))
        if position.leader is winner and position.history[-1].side is last_mover:
            return position
    return None


def skip_to_the_end(instance, path, shape="triangle", winner=Side.GREEN, last_mover=Side.GREEN):
    """Bring a game to Green's last turn, and return the dot that Green is to play."""
    whole = random_game(shape, winner, last_mover)
    ply = whole.ply - (1 if last_mover is Side.GREEN else 2)
    change = "UPDATE game SET moves = ?, version = version + 1 WHERE id = ?"
    sql(instance, change, whole.at(ply).record, game_id(path))
    return whole.moves[ply]


def grant_win(instance, path, level, shape="triangle"):
    """Credit a win to whoever plays Green in the game at `path`."""
    credit = "INSERT INTO victory (player_id, shape, level) SELECT green_id, ?, ? FROM game"
    sql(instance, f"{credit} WHERE id = ?", shape, level, game_id(path))
