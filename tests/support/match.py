"""A game between two people, who may be Visitors or Remotes."""

from tests.support.vectors import game_on

MOVES = game_on("triangle")["moves"]


class Match:
    """Green invites and Cream accepts; then `plies` moves of a known game are played."""

    def __init__(self, green, cream, clock="none", plies=0):
        self.green, self.cream, self.ply = green, cream, 0
        self.path = green.start(mode="invite", clock=clock, first="me")
        assert self.post(cream, "join").status_code == 303
        self.play(plies)

    @property
    def state(self):
        return self.green.state(self.path)

    @property
    def outcome(self):
        state = self.state
        return state["status"], state["reason"], state["winner"]

    def post(self, player, action, **fields):
        return player.post(f"{self.path}/{action}", **fields)

    def try_move(self):
        mover = (self.green, self.cream)[self.ply % 2]
        response = self.post(mover, "move", move=MOVES[self.ply], ply=self.ply)
        self.ply += response.status_code == 303
        return response

    def play(self, plies=1):
        for _ in range(plies):
            response = self.try_move()
            assert response.status_code == 303, response.text
