"""A ranked game between two signed-in Visitors."""

from tests.support.match import Match


def queue(player, clock="blitz", shape="triangle"):
    response = player.post("/ranked/queue", clock=clock, shape=shape)
    assert (response.status_code, response.location) == (303, "/ranked"), response.text


def rating_of(reader, name):
    summary = reader.get(f"/players/{name}.json").json
    return summary["rating"], summary["rated_games"]


class RankedMatch(Match):
    def __init__(self, one, other, run_jobs, plies=2, clock="blitz"):
        queue(one, clock)
        queue(other, clock)
        run_jobs()
        self.path, self.ply = one.get("/ranked").location, 0
        is_green = one.state(self.path)["you"] == "green"
        self.green, self.cream = (one, other) if is_green else (other, one)
        self.play(plies)

    def resign(self, player):
        assert self.post(player, "resign").status_code == 303
        return self
