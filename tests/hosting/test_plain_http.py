import pytest

from dotgames.hosting import addresses


@pytest.mark.parametrize(
    ("host", "public_url", "is_warned"),
    [
        ("127.0.0.1", None, False),
        ("::1", None, False),
        ("127.0.0.1", "http://localhost:8000", False),
        ("127.0.0.1", "http://[::1]:8000", False),
        ("0.0.0.0", "https://dots.example.org", False),
        ("0.0.0.0", None, True),
        ("::", None, True),
        ("192.0.2.7", "http://localhost", True),
        ("127.0.0.1", "http://dots.example.org", True),
    ],
)
def test_the_host_is_warned_if_others_come_without_https(monkeypatch, host, public_url, is_warned):
    warnings = []
    monkeypatch.setattr(addresses.log, "warning", warnings.append)
    addresses.warn_of_plain_http(host, public_url)
    assert len(warnings) == is_warned


def test_the_warning_comes_once_however_many_workers(make_server, tmp_path):
    env = {"DOTGAMES_PUBLIC_URL": "http://dots.example.org"}
    with make_server(tmp_path, workers=2, env=env) as server:
        assert server.log.count("passwords and cookies travel unencrypted") == 1
