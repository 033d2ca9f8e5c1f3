"""Waiting for another thread or process."""

import time


def eventually(condition, timeout_s=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still not so after {timeout_s} s."
        time.sleep(0.01)
    return value
