"""A strong move, with a sentence on why."""

from typing import NamedTuple

from dotgames.duel import search
from dotgames.duel.rules import Position

NODES = 1_500_000


class Hint(NamedTuple):
    dot: str
    reason: str


def advise(position: Position) -> Hint:
    analysis = search.analyse(position, NODES)
    reason = explain(position, analysis.move)
    if analysis.is_exact:
        mover = position.turn
        margin = position.scores[mover] - position.scores[mover.other] + analysis.value
        result = f"{'win' if margin > 0 else 'lose'} by {abs(margin)}" if margin else "draw"
        reason += f" With best play you {result}."
    return Hint(analysis.move, reason)


def explain(position: Position, dot: str) -> str:
    after = position.play(dot)
    move, on_offer, reply = after.history[-1], _most_points(position), _most_points(after)
    if move.scored:
        verb = "claims the waiting" if move.is_claim else "completes the"
        what = "corner" if move.points == 1 else f"{move.scored.direction} {move.scored.name}"
        back = f"the best reply scores {reply}" if reply else "leaves nothing in return"
        if move.points < on_offer:
            return (
                f"{dot} {verb} {what} for {move.points}: less than {on_offer} now, for more later."
            )
        return f"{dot} {verb} {what} for {move.points}, and {back}."
    if not reply:
        return f"{dot} is safe: it leaves no line one dot short."
    if on_offer:
        return f"{dot} passes up {on_offer} now, so that the lines to come fall your way."
    if all(_most_points(position.play(other)) for other in position.legal_moves()):
        return f"No move is safe, and {dot}, which gives {reply}, costs least in the end."
    return f"{dot} gives {reply} away, so that the lines to come fall your way."


def _most_points(position: Position) -> int:
    return max((line.points for line in position.scoring_dots().values()), default=0)
