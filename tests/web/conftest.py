import pytest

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
