"""The folder through which workers add up their metrics: prometheus-client's multiprocess mode."""

import os
import shutil
import socket
from pathlib import Path
from typing import Any

from dotgames.settings import StartupError


def prepare(instance: Path, listener: socket.socket) -> dict[str, Any]:
    """Start from zero, and return the gunicorn hooks that tidy up."""
    # Only one server can hold an address, so two that share an instance never share a folder.
    host, port = listener.getsockname()[:2]
    folder = instance / f"metrics-{host}-{port}"
    shutil.rmtree(folder, ignore_errors=True)  # left by a crash
    try:
        folder.mkdir(mode=0o700, parents=True)
    except OSError as error:
        raise StartupError(
            f"Cannot keep metrics in {folder} ({error.strerror}). Set DOTGAMES_INSTANCE to a "
            "folder that can be written to, or unset DOTGAMES_METRICS_TOKEN."
        ) from error
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
    return {
        "child_exit": _drop_gauges,
        "on_exit": lambda _arbiter: shutil.rmtree(folder, ignore_errors=True),
    }


def _drop_gauges(_arbiter: object, worker: Any) -> None:
    # Imported late: the library chooses its mode when it is first imported.
    from prometheus_client import multiprocess

    multiprocess.mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
