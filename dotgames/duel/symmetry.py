"""The ways a board can be turned or mirrored onto itself."""

import itertools

from dotgames.duel.board import Board


def images(board: Board, mask: int) -> set[int]:
    """`mask` under each symmetry of the board."""
    height, width = len(board.rows), len(board.rows[0])

    def places(row: int, place: int) -> list[tuple[int, int]]:
        if board.shape == "triangle":  # its three distances from the edges, in any order
            return list(itertools.permutations((row, place, width - 1 - row - place), 2))
        flips = list(itertools.product((row, height - 1 - row), (place, width - 1 - place)))
        return flips + [(b, a) for a, b in flips if height == width]

    orbits = [places(dot.row, board.rows[dot.row].index(dot)) for dot in board.dots_in(mask)]
    return {sum(board.rows[r][p].bit for r, p in image) for image in zip(*orbits, strict=True)}
