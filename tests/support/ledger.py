"""What must hold of ratings in a stopped site's database, whatever happened to it."""

import json

from tests.support.databases import sql


def assert_each_result_counted_once(instance):
    def query(statement):
        return sorted(sql(instance, statement))

    assert query("SELECT id, rating, rated_games, wins + draws + losses FROM account") == query(
        "SELECT id, 1200 + coalesce(sum(change), 0), count(change), count(change)"
        " FROM account LEFT JOIN rating_change ON account_id = id GROUP BY id"
    )
    games = "SELECT id, rating_changes, green_id, cream_id FROM game WHERE mode = 'ranked'"
    assert query("SELECT game_id, account_id, change FROM rating_change") == sorted(
        (game, player, change)
        for game, changes, *players in query(f"{games} AND status = 'finished'")
        for player, change in zip(players, json.loads(changes), strict=True)
    )
    # A player has one row in `engagement`, so nobody is in two games.
    assert query("SELECT account_id, game_id FROM engagement WHERE game_id IS NOT NULL") == sorted(
        (player, game)
        for game, _, *players in query(f"{games} AND status = 'playing'")
        for player in players
    )
    assert query("SELECT rating, players FROM rating_tally WHERE players <> 0") == query(
        "SELECT rating, count(*) FROM account WHERE rated_games > 0 GROUP BY 1"
    )
