"""One person's browser, over real sockets: HTTP, and server-sent events."""

import json
import socket
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode

from tests.support.markup import parse
from tests.support.visitor import Visitor

TIMEOUT_S = 15


class Reply(NamedTuple):
    status_code: int
    location: str | None
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Remote(Visitor):
    """A Visitor of the loopback server on `port`, which may be changed between requests."""

    def __init__(self, port):
        self.port, self._token, self._headers = port, None, {}

    def get(self, path):
        return self._send("GET", path)

    def post(self, path, htmx=False, **fields):
        fields = {"csrf_token": self.token, **fields}
        body = urlencode({name: value for name, value in fields.items() if value is not None})
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        return self._send("POST", path, body, headers | ({"HX-Request": "true"} if htmx else {}))

    def follow(self, path, receive_buffer=None):
        """Open the stream of the game at `path`."""
        return Stream(self.port, f"{path}/events", self._headers, receive_buffer)

    def _send(self, method, path, body=None, headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT_S)) as connection:
            connection.request(method, path, body, self._headers | (headers or {}))
            response = connection.getresponse()
            for cookie in response.headers.get_all("Set-Cookie", ()):
                self._keep(cookie.partition(";")[0])
            return Reply(response.status, response.headers["Location"], response.read().decode())

    def _keep(self, cookie):
        name, held = cookie.partition("=")[0], self._headers.get("Cookie", "").split("; ")
        others = [other for other in held if other and not other.startswith(f"{name}=")]
        self._headers["Cookie"] = "; ".join([*others, cookie])


class Stream:
    """Iterating gives the HTML of each event, until the server ends the stream."""

    def __init__(self, port, path, headers, receive_buffer=None):
        self._connection = HTTPConnection("127.0.0.1", port)
        self._connection.sock = sock = socket.socket()
        if receive_buffer:
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        sock.settimeout(TIMEOUT_S)
        sock.connect(("127.0.0.1", port))
        self._connection.request("GET", path, headers=headers)
        self._response = self._connection.getresponse()
        assert self._response.status == 200

    def __iter__(self):
        return self

    def __next__(self):
        while line := self._response.readline():
            if line.startswith(b"data: "):
                return line.removeprefix(b"data: ").decode()
        raise StopIteration

    def next_game(self):
        """The next `form#game`, passing over a few ticks."""
        for _ in range(TIMEOUT_S):
            if forms := parse(next(self)).all("form", id="game"):
                return forms[0]
        raise AssertionError("Only ticks arrived.")

    def rest(self):
        """All that is still to come, unparsed. Fails unless the stream ends in good order."""
        return self._response.read().decode().strip()

    def __enter__(self):
        return self

    def __exit__(self, *_exception):
        self._response.close()
        self._connection.close()
