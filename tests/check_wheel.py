"""Builds the wheel, installs it alone, and plays on it away from the checkout.

Run `python -m tests.check_wheel`, or add a requirement such as git+file://… to check that instead.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from tests.support.server import Server

ROOT = Path(__file__).resolve().parent.parent


def build_wheel(folder):
    # This goes by way of the source distribution, so it checks that too.
    subprocess.run([sys.executable, "-m", "build", "--quiet", "-o", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def install(requirement, venv):
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    pip = [venv / "bin/pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "-c", ROOT / "constraints.txt", requirement], check=True)
    return venv / "bin/dotgames"


def play(url):
    visitor = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def fetch(address, **form):
        with visitor.open(address, urlencode(form).encode() or None, timeout=30) as response:
            return response.url, response.read()

    home = fetch(url)[1].decode()
    static_files = re.findall(r'(?:href|src)="(/static/[^"]+)"', home)
    assert static_files, "The home page links no static file."
    for path in static_files:
        assert fetch(url + path)[1], f"{path} is empty."

    form = fetch(f"{url}/duel")[1].decode()
    token = re.search(r'name="csrf_token"[^>]*value="([^"]+)"', form)[1]
    game, page = fetch(f"{url}/duel", csrf_token=token, mode="hotseat", shape="triangle")
    assert b'id="game"' in page, "The new game has no board."
    fetch(f"{game}/move", csrf_token=token, move="a1", ply=0)
    assert json.loads(fetch(f"{game}.json")[1])["moves"] == ["a1"]


def speak(url):
    asking = Request(f"{url}/language", headers={"Accept-Language": "de"})
    with build_opener(ProxyHandler({})).open(asking, timeout=30) as response:
        assert b"<h1>Sprache</h1>" in response.read(), "The translations weren't compiled."


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        requirement = sys.argv[1] if len(sys.argv) > 1 else build_wheel(scratch / "dist")
        command = install(requirement, scratch / "venv")
        with Server(scratch / "instance", env={"PYTHONPATH": ""}, command=[command]) as server:
            play(server.url)
            speak(server.url)
    print("The installed package serves pages, static files, translations and a game.")


if __name__ == "__main__":
    main()
