"""The tutorial's tasks. The rules judge each tap, so no answer is written down."""

from dataclasses import dataclass

from dotgames.duel.rules import Position
from dotgames.web.duel.words import count
from dotgames.web.learn.exercise import Exercise, after_moves, most_on_offer


@dataclass(frozen=True, kw_only=True)
class Task(Exercise):
    moral: str


class Score(Task):
    """Take the most on offer."""

    def accepts(self, after: Position) -> bool:
        return after.history[-1].points == most_on_offer(self.position)

    def praise(self, after: Position) -> str:
        return f"{count(after.history[-1].points, 'point')}! {self.moral}"

    def objection(self, after: Position) -> str:
        if after.history[-1].scored:
            return f"A corner scores 1, but {most_on_offer(self.position)} are on offer."
        return "That dot fills no line, so it scores nothing."


class StaySafe(Task):
    """Leave the other side nothing to score."""

    def accepts(self, after: Position) -> bool:
        return not most_on_offer(after)

    def praise(self, after: Position) -> str:
        return f"Safe! {self.moral}"

    def objection(self, after: Position) -> str:
        line = after.lines_short_by(1)[0]
        return f"That leaves a {line.direction} one dot short: Cream would score {line.points}."


CORNER = Score(
    slug="1",
    title="Take a corner",
    position=after_moves(""),
    question="You are Green. Fill a line from edge to edge, and you score a point a dot. "
    "A corner is a line of one: tap any corner.",
    nudge="Try one of the three tips of the triangle.",
    moral="Now it would be Cream’s turn. Scoring never earns a second go.",
)
FINISH = Score(
    slug="2",
    title="Finish their line",
    position=after_moves("a4 e1 b2 e2 b6 e4"),
    question="Colours don’t matter: a line goes to whoever fills its last dot. "
    "Finish the row that Cream began.",
    nudge="Find the gap between Cream’s dots.",
    moral="Cream did most of the work, and you got all of the points.",
)
TWO_LINES = Score(
    slug="3",
    title="Two lines at once",
    position=after_moves("d2 a4 b3 d3 d5 c2 b6 d4"),
    question="Lines run along the diagonals too. Find the one dot that fills a row and a diagonal.",
    nudge="Follow the nearly full row to its left end.",
    moral="Only the longer line scores. The other is now waiting, dashed, for either player.",
)
CLAIM = Score(
    slug="4",
    title="Claim a waiting line",
    position=after_moves("a5 d4 d3 b5 c5 d1 d2 d5"),
    question="This time Cream filled two lines, and left one waiting. "
    "Claim it: tap any dot on the dashed line, of either colour.",
    nudge="Tap a coloured dot under the dashes.",
    moral="A claim places no dot, and it uses your turn.",
)
SAFE = StaySafe(
    slug="5",
    title="Give nothing away",
    position=after_moves("h1 a8 a1 e1 c3 e2 c4 c1 c6 b4"),
    question="There is nothing to score. Place a dot without leaving any line one dot short.",
    nudge="Avoid lines with just two gaps.",
    moral="Cream has nothing to score either. Sooner or later, someone must give a line away.",
)
END = Score(
    slug="6",
    title="Win the game",
    position=after_moves(
        "h1 c1 e2 a8 a1 c5 e1 c4 d2 b6 b3 c2 a5 f3 d4 d3 a4 d1 d5 b5 b7 a7 g2 g1 a2 b1 f1 a6 a3 "
        "f2 b2 b4 e3 c3 a5 a3 c6 e4 a4 e1"
    ),
    question="The board is full, but the game goes on while a line is waiting. Finish it.",
    nudge="One dashed line is left, near the top right.",
    moral="No dot is empty and no line waits, so the higher score wins. That’s you.",
)
TASKS = (CORNER, FINISH, TWO_LINES, CLAIM, SAFE, END)
