"""Bytes on the wire for the first load of a game page, with everything that it links."""

import random
import re

from flask.testing import FlaskClient

from benchmarks.common import judge, random_game, scratch_app, token_in
from dotgames import paths

BUDGET_KB = 50
_GZIP = {"Accept-Encoding": "gzip"}


def run() -> bool:
    with scratch_app() as app:
        client = app.test_client()
        token = token_in(client.get("/duel").text)
        form = {"csrf_token": token, "mode": "hotseat", "shape": "rectangle"}
        game = client.post("/duel", data=form).location
        for ply, dot in enumerate(random_game("rectangle", random.Random(1))[:63]):
            client.post(f"{game}/move", data={"csrf_token": token, "move": dot, "ply": ply})
        duel = _weigh(client, "DotDuel, Rectangle after 63 moves", game)
        return duel & _weigh(client, "Dot Chain", "/chain")


def _weigh(client: FlaskClient, label: str, path: str) -> bool:
    files = sorted(set(re.findall(r'"(/static/[^"]+)"', client.get(path).text)))
    weight = sum(len(client.get(url, headers=_GZIP).data) for url in [path, *files])
    scripts = [name for url in files for name in re.findall(r"js/[\w-]+\.js", url)]
    lines = [line for name in scripts for line in (paths.STATIC / name).read_text().splitlines()]
    code = [line for line in lines if line.strip() and not line.lstrip().startswith("//")]
    within = judge(label, weight / 1000, BUDGET_KB, "KB")
    print(f"  our own JavaScript: {len(lines)} lines, {len(code)} without blanks and comments")
    return within
