"""A game as one viewer sees it: everything its templates say about it."""

from typing import Any

from flask import Flask, current_app
from markupsafe import Markup, escape

from dotgames.duel.rules import SIDES, Side
from dotgames.games.state import Event, Game, Reason, Status
from dotgames.web.duel import words

# Stands for the CSRF token, so that one rendering serves many viewers. Nothing that a player
# typed can look like it, since their "<" is escaped.
_TOKEN = Markup("<token>")


class GameView:
    def __init__(self, game: Game, seats: tuple[Side, ...]) -> None:
        self.game = game
        self.seats = seats
        self.position = game.position
        self.path = f"/duel/{game.id}"
        self.names = game.name_of(Side.GREEN), game.name_of(Side.CREAM)
        self.can_move = game.turn in seats
        self.headline = self._headline()

    @property
    def kind(self) -> str:
        return f"Hot-seat on {self.game.shape.title()}"

    def _headline(self) -> str:
        """Whose turn it is, or the result."""
        game = self.game
        if game.status is Status.ABORTED:
            return "Game aborted"
        if game.status is Status.FINISHED:
            return "It’s a draw" if game.winner is None else f"{self.names[game.winner]} wins"
        return f"{self.names[self.position.turn]} to move"

    @property
    def how_it_ended(self) -> str:
        game, (green, cream) = self.game, self.position.scores
        if game.status is Status.ABORTED:
            return "It ended before both players had moved, so there is no result."
        if game.winner is None:
            return "Level on points."
        if game.reason is Reason.RESIGNATION:
            return f"{self.names[game.winner.other]} resigned."
        return f"By {words.count(abs(green - cream), 'point')}."

    @property
    def advice(self) -> str:
        """A line of help until the mover has shown that they know the rule."""
        position = self.position
        if not self.can_move:
            return ""
        own_moves = position.history[position.turn :: 2]
        if position.waiting and not position.empty:
            return "The board is full. Tap a dot on a dashed line to claim it."
        if position.waiting and not any(move.is_claim for move in own_moves):
            return "Tap any dot on a dashed line to take its points."
        if not own_moves:
            return "Tap an empty dot. Complete a line to score its length."
        return ""

    @property
    def cards(self) -> list[tuple[Side, str, int, bool]]:
        lit = self.game.winner if self.game.is_over else self.game.turn
        return [(side, self.names[side], self.position.scores[side], side is lit) for side in SIDES]

    @property
    def controls(self) -> tuple[str, bool, bool, str, str]:
        ply, turn = self.position.ply, self.position.turn
        return self.path, ply > 0, ply < 2, self.names[turn], self.names[turn.other]

    @property
    def summary(self) -> str:
        """The last thing that happened, in a few words."""
        if self.game.is_over:
            return self.how_it_ended
        if not self.position.history:
            return ""
        move = self.position.history[-1]
        what = (
            f"claimed {move.scored.name}"
            if move.is_claim and move.scored
            else f"played {move.dot.name}"
        )
        return f"{self.names[move.side]} {what}" + (f" for {move.points}" if move.points else "")

    @property
    def last_move_told(self) -> str:
        history = self.position.history
        return words.move_told(history[-1], self.names[history[-1].side]) if history else ""

    @property
    def score_told(self) -> str:
        return ", ".join(f"{self.names[side]} {self.position.scores[side]}" for side in SIDES) + "."

    @property
    def time_told(self) -> str:
        return "This game has no clock."

    @property
    def announcement(self) -> str:
        """What a screen reader says when the game changes."""
        game = self.game
        if game.event is Event.UNDONE:
            return f"Move taken back. {self.score_told} {self.headline}."
        if not game.is_over:
            return f"{self.last_move_told} {self.score_told} {self.headline}.".lstrip()
        last_move = self.last_move_told if game.reason is Reason.POINTS else ""
        return f"{last_move} {self.headline}. {self.how_it_ended} {self.score_told}".lstrip()


def install(app: Flask) -> None:
    app.jinja_env.globals.update(SIDES=SIDES, TOKEN=_TOKEN)


def render_update(view: GameView, **extras: str | None) -> str:
    """The parts of the page that change, as htmx partials. Needs no request."""
    template = current_app.jinja_env.get_template("duel/_update.html")
    return template.render(view=view, **extras)


def with_token(html: str, token: str) -> str:
    return html.replace(_TOKEN, str(escape(token)))


def as_json(view: GameView) -> dict[str, Any]:
    game, seats = view.game, view.seats
    return {
        "id": game.id,
        "shape": game.shape,
        "mode": game.mode,
        "rated": False,
        "version": game.version,
        "status": game.status,
        "reason": game.reason,
        "winner": _colour(game.winner),
        "you": "both" if len(seats) == 2 else _colour(seats[0] if seats else None),
        "turn": _colour(game.turn),
        "players": view.names,
        "moves": game.position.moves,
        "scores": game.position.scores,
        "waiting": [[dot.name for dot in line.dots] for line in game.position.waiting],
        "clocks_ms": None,
    }


def _colour(side: Side | None) -> str | None:
    return None if side is None else side.colour
