"""Where the browsers and their drivers are. Run as a module, it says in one line what is absent."""

import os
import shutil
import sys

# The setting that overrides PATH: the program's names there, and how to get it.
PROGRAMS = {
    "FIREFOX": (("firefox-esr", "firefox"), "apt install firefox-esr"),
    "GECKODRIVER": (("geckodriver",), "micromamba install -c conda-forge geckodriver"),
    "WEBKITDRIVER": (("WebKitWebDriver",), "apt install webkit2gtk-driver"),
    "XVFB": (("Xvfb",), "apt install xvfb"),
}


def find(setting):
    names, install = PROGRAMS[setting]
    chosen = os.environ.get(setting)
    for name in [os.path.expanduser(chosen)] if chosen else names:  # noqa: PTH111
        if path := shutil.which(name):
            return path
    fault = f"{setting}={chosen} is not a program" if chosen else f"{names[0]} is not on PATH"
    raise FileNotFoundError(f"{fault}: run '{install}', or set {setting} to its path.")


if __name__ == "__main__":
    try:
        for setting in PROGRAMS:
            find(setting)
    except FileNotFoundError as absent:
        sys.exit(str(absent))
