"""When `dotgames backup` last succeeded.

Kept in a file of the instance folder, so that a backup is never a second writer to the database.
"""

from pathlib import Path

FILE = "last_backup"


def read(instance: Path) -> int | None:
    """In UTC milliseconds; None if no backup is on record."""
    try:
        return (instance / FILE).stat().st_mtime_ns // 1_000_000
    except OSError:
        return None


def record(instance: Path) -> None:
    (instance / FILE).touch(mode=0o600)
