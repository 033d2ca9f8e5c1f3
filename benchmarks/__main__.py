"""`python -m benchmarks [NAME ...]` runs the named benchmarks, or all of them."""

import argparse
import importlib
import sys

BENCHMARKS = (
    "page_weight",
    "move_cost",
    "streams",
    "bot_load",
    "waits",
    "throughput",
    "soak",
    "proxy",
    "crashes",
    "players",
    "puzzles",
    "tournament",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {min(unknown)}; choose from {', '.join(BENCHMARKS)}")
    missed = []
    for name in names:
        print(f"\n== {name} ==", flush=True)
        if not importlib.import_module(f"benchmarks.{name}").run():
            missed.append(name)
    print(f"\nOver budget: {', '.join(missed)}" if missed else "\nEvery budget was met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
