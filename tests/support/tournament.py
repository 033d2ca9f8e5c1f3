"""A tournament with a host and some guests, each a Visitor."""

from tests.support.match import MOVES


class Event:
    def __init__(self, visitor, run_jobs, names=("Ann", "Bob"), start=True, **plan):
        self.host, self._run_jobs = visitor(), run_jobs
        plan = {"name": "Friday", "shape": "triangle", "clock": "blitz", "minutes": "10"} | plan
        self.path = self._sent(self.host.post("/tournaments", **plan)).location
        self.players = {name: visitor() for name in names}
        for name, player in self.players.items():
            self._sent(player.post(f"{self.path}/join", name=name))
        if start:
            self.order("start")

    def order(self, action, **fields):
        return self._sent(self.host.post(f"{self.path}/{action}", **fields))

    def pair(self):
        """All fetch the page, and the jobs run. Returns (path, green, cream) for each game."""
        for player in self.players.values():
            player.get(self.path)
        self._run_jobs()
        seats = {}
        for player in self.players.values():
            if (path := player.get(self.path).location or "").startswith("/duel/"):
                seats.setdefault(path, {})[player.state(path)["you"]] = player
        return [(path, both["green"], both["cream"]) for path, both in seats.items()]

    def win_for_green(self, game, moves=10):
        path, *both = game
        for ply, dot in enumerate(MOVES[:moves]):
            both[ply % 2].play(path, [dot])
        self._sent(both[1].post(f"{path}/resign"))

    @property
    def summary(self):
        return self.host.get(f"{self.path}.json").json

    @property
    def points(self):
        return {row["name"]: row["points"] for row in self.summary["standings"]}

    @staticmethod
    def _sent(reply):
        assert reply.status_code == 303, reply.text
        return reply
