import functools

import pytest

from tests.support.every_route import Site
from tests.support.faulty_provider import FaultyProvider
from tests.support.match import Match


@pytest.fixture
def player(visitor):
    return visitor()


@pytest.fixture
def game(player):
    """The path of `player`'s hot-seat game: Green has 2, and Cream is to move at ply 3."""
    path = player.start()
    player.play(path, ["h1", "g1", "a1"])
    return path


@pytest.fixture(params=[False, True], ids=["plain", "htmx"])
def htmx(request):
    return request.param


@pytest.fixture
def match(fake_time, visitor):
    """Each call starts a game between two new people, on fake time."""
    return lambda clock="none", plies=0: Match(visitor(), visitor(), clock, plies)


@pytest.fixture
def make_site(fake_time, app, make_app, monkeypatch):
    """Fills `app` with one of everything, for the tests that visit every route."""
    provider = FaultyProvider()
    yield functools.partial(Site, app, make_app, provider, monkeypatch)
    provider.stop()
