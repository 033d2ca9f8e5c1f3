import logging
import re
import socket

import pytest

from dotgames.hosting import logs
from dotgames.settings import SECRET_FILE
from tests.support.bot_games import game_id, sql
from tests.support.match import MOVES
from tests.support.remote import Remote
from tests.support.waiting import eventually

STAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ INFO "


@pytest.fixture(scope="module")
def server(make_server, tmp_path_factory):
    with make_server(tmp_path_factory.mktemp("logged")) as server:
        yield server


@pytest.fixture
def logged(server):
    """Each call gives the lines since the last, without their stamps and durations."""

    def mark():
        # A request is logged just after its answer, so wait for a later one's line.
        marks = server.log.count("GET /mark 404")
        Remote(server.port).get("/mark")
        eventually(lambda: server.log.count("GET /mark 404") > marks)

    def since_last():
        mark()
        lines = re.split(r".*GET /mark 404.*\n", server.log)[-2].splitlines()
        assert all(re.match(STAMP, line) for line in lines), lines
        return [re.sub(rf"^{STAMP}| \d+ ms$", "", line) for line in lines]

    mark()
    return since_last


def test_each_request_gets_one_line(server, logged):
    player = Remote(server.port)
    player.start()
    player.post("/duel", csrf_token="wrong")
    player.get("/healthz")
    assert logged() == ["GET /duel 200", "POST /duel 303", "POST /duel 400", "GET /healthz 200"]


def test_each_finished_game_gets_one_line(server, logged):
    player = Remote(server.port)
    path = player.start()
    player.play(path, MOVES)
    assert player.post(f"{path}/resign").status_code == 409
    state = player.state(path)
    result = "winner={} score={}-{}".format(state["winner"] or "none", *state["scores"])
    assert [line for line in logged() if line.startswith("game")] == [
        f"game {game_id(path)} finished mode=hotseat shape=triangle reason=points {result}"
    ]


def test_no_query_token_cookie_or_secret_is_logged(server, logged):
    player = Remote(server.port).sign_in("Private")
    player.start()
    player.get("/signin/google/callback?code=one-time-code")
    assert "GET /signin/google/callback 404" in logged()
    cookie = player._headers["Cookie"].partition("=")[2]
    secret = (server.instance_dir / SECRET_FILE).read_text().strip()
    for private in ("one-time-code", "Private", player.token, cookie, secret):
        assert private not in server.log


def test_no_password_or_recovery_code_is_logged(server, logged):
    def enter(path, **fields):
        player = Remote(server.port)
        return player, player.post(path, name="Keeper", **fields).status_code

    player, _ = enter("/signup", password="hush-first-kettle")
    code = re.search(r'id="recovery-code"[^>]*>([^<]+)', player.get("/account/recovery").text)[1]
    assert enter("/signin/password", password="hush-wrong-kettle")[1] == 422
    assert enter("/signin/password", password="hush-first-kettle", csrf_token="stale")[1] == 400
    assert enter("/signin/recover", code=code, password="hush-second-kettle")[1] == 303
    player.get(f"/signin/recover?password=hush-second-kettle&code={code.replace(' ', '+')}")
    assert "POST /signin/recover 303" in logged()
    assert "hush" not in server.log
    assert re.sub(r"\W", "", code) not in re.sub(r"\W", "", server.log)


@pytest.mark.parametrize("rest", [b"HTTP/9", b"and more HTTP/1.1", b"HTTP/1.1\r\none-time-code"])
def test_a_malformed_request_is_logged_without_its_address_or_text(server, rest):
    before = len(server.log)
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as client:
        client.sendall(b"GET /signin/google/callback?code=one-time-code %s\r\n\r\n" % rest)
        assert client.recv(12) == b"HTTP/1.1 400"
    assert "Invalid request\n" in server.log[before:]
    assert not re.search(r"one-time-code|127\.0\.0\.1", server.log[before:])


def test_a_failed_request_is_logged_without_its_query():
    said = {"msg": "Error handling request %s %s", "args": ("GET", "/?code=one-time-code")}
    record = logging.makeLogRecord(said)
    assert logs._cut_what_reveals(record)
    assert record.getMessage() == "Error handling request"


def test_what_a_player_types_cannot_forge_a_line(server, logged):
    player, path = Remote(server.port), "/players/a%0D%0Agame%20forged%1B%E2%80%A8"
    player.get(path)
    assert logged() == [f"GET {path} 404"]
    player.post("/duel", mode="hotseat", shape="triangle", green_name="a\nforged")
    player.post(player.start(green_name="winner=forged") + "/resign")
    assert "forged" not in "".join(logged())


def test_healthz_follows_the_database_and_sets_no_cookie(settings, visitor):
    def health():
        response = visitor().get("/healthz")
        assert "Set-Cookie" not in response.headers
        assert response.headers["Cache-Control"] == "no-store"
        return response.status_code

    assert health() == 200
    sql(settings.instance, "ALTER TABLE alembic_version RENAME TO away")
    assert health() == 503
    sql(settings.instance, "ALTER TABLE away RENAME TO alembic_version")
    assert health() == 200
