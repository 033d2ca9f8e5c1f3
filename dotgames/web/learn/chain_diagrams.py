"""The pictures on Dot Chain's page. The rules play each one, to find the next."""

from random import Random
from typing import NamedTuple

from dotgames import chain


class Diagram(NamedTuple):
    board: chain.Board
    picked: chain.Chain = ()

    @property
    def points(self) -> int:
        return len(chain.takes(self.board, self.picked))

    @property
    def ringed(self) -> list[int]:
        return sorted(chain.takes(self.board, self.picked)) if chain.is_loop(self.picked) else []

    def then(self, picked: str = "") -> "Diagram":
        outcome = chain.play(chain.Game("moves", self.board), self.picked, Random(1), 0)
        return Diagram(outcome.game.board, chain.read(picked))


def _diagram(rows: str, picked: str) -> Diagram:
    initials = [colour[0] for colour in chain.COLOURS]
    return Diagram(tuple(map(initials.index, rows.replace(" ", ""))), chain.read(picked))


_FIRST = "pbyrgy rgbpyb ygggrp bprgby gyyprg rbyybp"
_SET_UP = _diagram("ygbpyr rpygbp gyrypg prbbgy yrrgyr bgpybb", "d3 d4")
_SQUARE = _SET_UP.then("d2 d3 e3 e2 d2")
DIAGRAMS = {
    "chain": _diagram(_FIRST, "b2 c2 c3 c4 d4"),
    "loop": _diagram(_FIRST.replace("gyyprg", "gbyyrg"), "e3 e4 f4 f3 e3"),
    "set_up": _SET_UP,
    "square": _SQUARE,
}
