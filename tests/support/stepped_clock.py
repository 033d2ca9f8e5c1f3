"""`dotgames`, with its own idea of the date: off by the seconds in the file $CLOCK_OFFSET_FILE."""

import os
import runpy
import time
from pathlib import Path

if __name__ == "__main__":
    true_time, offset = time.time, Path(os.environ["CLOCK_OFFSET_FILE"])
    time.time = lambda: true_time() + float(offset.read_text())
    time.time_ns = lambda: int(time.time() * 1e9)
    runpy.run_module("dotgames.cli", run_name="__main__")
