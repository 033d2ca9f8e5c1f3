"""Dot Chain's achievements, which stay in a signed cookie. Sending a move twice adds nothing."""

from flask import Response, request
from itsdangerous import BadData

from dotgames import chain
from dotgames.achievements.measures import Measure
from dotgames.achievements.progress import Progress
from dotgames.web.chain_state import State, saved_best, signer
from dotgames.web.identity import set_lasting_cookie

_COOKIE = "chain_achievements"
_BEST_IN = {"moves": Measure.BEST_IN_MOVES, "timed": Measure.BEST_IN_TIME}


def saved() -> Progress:
    """A best score counts too, though its cookie doesn't say when it was made."""
    try:
        progress = Progress(**signer("achievements").loads(request.cookies.get(_COOKIE, "")))
    except (BadData, UnicodeError):
        progress = Progress()
    bests = {measure: best for mode, measure in _BEST_IN.items() if (best := saved_best(mode))}
    return progress.after(bests, None)


def after_move(played: chain.Chain, outcome: chain.Outcome, now_ms: int) -> Progress:
    done = {
        Measure.LOOP: int(outcome.was_loop),
        Measure.LONGEST_CHAIN: len(set(played)),
        _BEST_IN[outcome.game.mode]: outcome.game.score,
    }
    return saved().after(done, now_ms)


def earned_in(state: State, progress: Progress) -> list[str]:
    """What a game that is over has earned since its first move."""
    if not state.game.is_over or (started_ms := state.game.started_ms) is None:
        return []
    return [key for key, when_ms in progress.earned.items() if when_ms and when_ms >= started_ms]


def save(response: Response, progress: Progress) -> None:
    """Sent each time, so that the cookie's life starts again too."""
    if progress.counts:
        set_lasting_cookie(response, _COOKIE, signer("achievements").dumps(vars(progress)))
