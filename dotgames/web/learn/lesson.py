"""A piece of strategy, judged by the solver's stored verdicts."""

from dataclasses import dataclass

from dotgames.duel.rules import Position
from dotgames.web.duel.words import count
from dotgames.web.learn.exercise import Exercise, most_on_offer


@dataclass(frozen=True, kw_only=True)
class Lesson(Exercise):
    advice: str
    moral: str
    moves_by_margin: dict[int, str]  # every legal move, under Green's margin on the open points

    @property
    def margins(self) -> dict[str, int]:
        groups = self.moves_by_margin.items()
        return {name: margin for margin, names in groups for name in names.split()}

    def cost(self, after: Position) -> int:
        return max(self.margins.values()) - self.margins[after.moves[-1]]

    def accepts(self, after: Position) -> bool:
        return not self.cost(after)

    def praise(self, after: Position) -> str:
        green, cream = self.position.scores
        lead, total = green - cream + self.margins[after.moves[-1]], after.board.total
        ending = "win" if lead > 0 else "lose" if lead else "draw"
        score = f"{(total + lead) // 2}–{(total - lead) // 2}"
        return f"Yes. {self.moral} With best play you {ending}, {score}."

    def objection(self, after: Position) -> str:
        move = after.history[-1]
        did = f"{'claims' if move.is_claim else 'scores'} {move.points or 'nothing'}"
        return (
            f"That {did}, with {most_on_offer(after)} on offer to Cream. "
            f"You would end {count(self.cost(after), 'point')} worse off."
        )
