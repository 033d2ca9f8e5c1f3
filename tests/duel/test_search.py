import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks.matches import endgame
from dotgames.duel import rules, search
from dotgames.duel.board import SHAPES

ENDGAMES = json.loads((Path(__file__).parents[1] / "vectors/duel-endgames.json").read_text())


def minimax(position, known):
    """Every legal move, by the rules themselves, with none of the search's shortcuts."""
    key = position.empty, position.waiting
    if key not in known:
        worths = (worth(position, dot, known) for dot in position.legal_moves())
        known[key] = max(worths, default=0)
    return known[key]


def worth(position, dot, known):
    after = position.play(dot)
    return after.history[-1].points - minimax(after, known)


def random_endgame(shape, empty, rng):
    position = rules.start(shape)
    while position.empty.bit_count() > empty or len(position.waiting) > 3:
        position = position.play(rng.choice(position.legal_moves()))
    return position


def python(code, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("vector", ENDGAMES, ids=lambda v: f"{v['shape']}-{v['empty']}")
def test_solve_matches_every_vector(vector):
    solution = search.solve(rules.replay(vector["shape"], vector["moves"]))
    assert solution.value == vector["value"]
    assert solution.move in vector["best"]


@pytest.mark.parametrize("shape", SHAPES)
def test_solve_matches_plain_minimax_on_random_endgames(shape):
    rng = random.Random(shape)
    largest = 5 if shape == "triangle" else 3  # minimax tries every subset of waiting lines
    for empty in [*range(largest + 1)] * 3:
        position, known = random_endgame(shape, empty, rng), {}
        value, move = search.solve(position)
        assert value == minimax(position, known), position.record
        assert position.is_over or worth(position, move, known) == value, position.record


@pytest.mark.parametrize("shape", SHAPES)
def test_playing_out_a_solution_gains_its_value(shape):
    position = endgame(shape, 16, seed=1)
    value, move = search.solve(position)
    while not position.is_over:
        position = position.play(move)
        expected = position.history[-1].points - value
        value, move = search.solve(position)
        assert value == expected
    assert (value, move) == (0, None)


def test_a_hopeless_position_is_refused_with_its_size():
    with pytest.raises(search.TooLarge, match="63 empty dots"):
        search.solve(rules.start("rectangle"))


def test_a_spent_budget_is_an_error_and_never_a_guess():
    with pytest.raises(search.TooLarge, match="1,000 nodes"):
        search.solve(endgame("square", 18, seed=0), nodes=1000)


@pytest.mark.parametrize("nodes", [1, 50, 5000])
def test_any_budget_gives_a_legal_move_that_is_not_called_exact(nodes):
    position = endgame("rectangle", 24, seed=2)
    analysis = search.analyse(position, nodes)
    assert position.board.dot(analysis.move) in position.legal_moves()
    assert not analysis.is_exact


def test_analysis_refuses_an_empty_budget_and_a_finished_game():
    with pytest.raises(ValueError, match="at least 1 node"):
        search.analyse(rules.start("square"), 0)
    position = endgame("triangle", 0, seed=0)
    while position.waiting:
        position = position.play(position.waiting[0].dots[0])
    with pytest.raises(ValueError, match="game is over"):
        search.analyse(position)


def test_answers_depend_on_neither_earlier_searches_nor_other_threads():
    positions = [endgame(shape, empty, seed=3) for shape in SHAPES for empty in (12, 25)]
    alone = [search.analyse(position, 30_000) for position in positions]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(search.analyse, positions[::-1], [30_000] * len(positions)))
    assert together[::-1] == alone


def test_importing_and_the_weak_levels_load_no_numba():
    code = """if True:
        import sys
        from dotgames.duel import bots, rules, search
        for level in bots.LEVELS[:3]:
            bots.choose(rules.start("square"), level)
        print({"numba", "numpy", "flask"} & set(sys.modules))"""
    assert python(code) == "set()"


def test_the_search_runs_with_nowhere_to_keep_its_cache():
    code = """if True:
        from dotgames.duel import kernel, search
        search.warm_up()
        print(kernel.probe.stats.cache_path)"""
    # With no folder named, the only locator allowed finds no place: as on a read-only disk.
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    assert python(code, **nowhere) == "None"
