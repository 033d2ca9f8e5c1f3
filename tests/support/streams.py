"""Reading a stream through the test client."""

from contextlib import closing, contextmanager

from tests.support.markup import parse


@contextmanager
def events(viewer, address):
    """Each `next` gives an event's HTML, which is empty for a heartbeat."""
    with closing(viewer.get(address)) as response:
        assert response.mimetype == "text/event-stream"
        yield (parse(frame.decode().partition("data: ")[2]) for frame in response.response)


def targets(event):
    return [partial["hx-target"] for partial in event.all("hx-partial")]
