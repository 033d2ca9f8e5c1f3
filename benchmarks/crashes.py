"""kill -9 a hundred times during ranked play, half on each database: the test, run for longer."""

import subprocess
import sys

from dotgames.paths import CHECKOUT

KILLS_ON_EACH = 50


def run() -> bool:
    test = ["tests/live/test_crashes.py", f"--kills={KILLS_ON_EACH}", "--quiet", "--capture=no"]
    return subprocess.run([sys.executable, "-m", "pytest", *test], cwd=CHECKOUT).returncode == 0
