"""The clock as a pure value."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dotgames.clock import Clock, for_control

RUNNING = Clock((60_000, 50_000)).start(0, 1000)


@pytest.mark.parametrize(("control", "minutes"), [("bullet", 1), ("blitz", 3), ("rapid", 5)])
def test_a_new_clock_holds_its_minutes_and_stands_still(control, minutes):
    clock = for_control(control, 0)
    assert [clock.left_ms(side, 99_000) for side in (0, 1)] == [minutes * 60_000] * 2
    assert clock.flag_ms is None


def test_only_the_running_side_loses_time():
    assert [RUNNING.left_ms(side, 4000) for side in (0, 1)] == [57_000, 50_000]


def test_time_left_stays_between_nothing_and_what_was_banked():
    assert [RUNNING.left_ms(0, now) for now in (0, 10**9)] == [60_000, 0]


@pytest.mark.parametrize(("took", "charged"), [(0, 0), (199, 0), (200, 0), (201, 1), (5000, 4800)])
def test_a_move_is_credited_200_ms_but_never_more_than_it_took(took, charged):
    assert RUNNING.stop(1000 + took) == Clock((60_000 - charged, 50_000), 1000 + took)


@given(st.integers(-1000, 1000))
def test_the_flag_falls_exactly_when_a_move_would_leave_nothing(offset):
    assert (RUNNING.stop(RUNNING.flag_ms + offset).banked_ms[0] == 0) == (offset >= 0)


def test_a_side_without_a_limit_never_runs_out():
    clock = Clock((None, 5000)).start(0, 0)
    assert (clock.flag_ms, clock.stop(10**9).banked_ms) == (None, (None, 5000))
