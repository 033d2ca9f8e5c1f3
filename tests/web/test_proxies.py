"""What is believed of forwarding headers, and what an https address turns on."""

from dataclasses import replace

import pytest
from flask import request

from tests.support.chain_games import seal
from tests.support.visitor import Visitor

FORWARDED = {
    "X-Forwarded-For": "192.0.2.1, 192.0.2.2, 192.0.2.3",
    "X-Forwarded-Proto": "https, https",
    "X-Forwarded-Host": "example.org",
    "X-Forwarded-Prefix": "/elsewhere",
    "X-Real-IP": "192.0.2.4",
    "Forwarded": "for=192.0.2.5;proto=https;host=example.org",
}


@pytest.mark.parametrize(
    ("proxies", "address", "scheme"),
    [(0, "127.0.0.1", "http"), (1, "192.0.2.3", "https"), (2, "192.0.2.2", "https")],
)
def test_only_what_the_trusted_proxies_added_is_believed(
    make_app, settings, proxies, address, scheme
):
    with make_app(replace(settings, trusted_proxies=proxies)).test_client() as client:
        client.get("/healthz", headers=FORWARDED)
        assert (request.remote_addr, request.url) == (address, f"{scheme}://localhost/healthz")


@pytest.mark.parametrize("url", ["https://localhost", "http://localhost", None])
def test_an_https_address_alone_brings_hsts_and_secure_cookies(make_app, settings, url):
    person, is_https = (
        Visitor(make_app(replace(settings, public_url=url))),
        url == "https://localhost",
    )
    replies = [
        person.get(path, headers=FORWARDED) for path in ("/", "/nowhere", "/static/icon.svg")
    ]
    replies.append(person.post("/settings", theme="dark"))
    replies.append(person.post("/chain/move", state=seal(settings), chain="a1 a2"))
    assert {"Strict-Transport-Security" in reply.headers for reply in replies} == {is_https}
    cookies = [cookie for reply in replies for cookie in reply.headers.getlist("Set-Cookie")]
    names = {cookie.partition("=")[0] for cookie in cookies}
    assert names == {"dotgames", "dotgames_look", "chain_best_moves", "chain_achievements"}
    assert {"; Secure" in cookie for cookie in cookies} == {is_https}
