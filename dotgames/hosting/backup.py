"""`dotgames backup`: a consistent copy of a SQLite database that may be in use."""

import os
import re
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from dotgames import last_backup
from dotgames.hosting import site
from dotgames.settings import SECRET_FILE, StartupError

_HEADER = b"SQLite format 3\0"
_LOCK_WAIT_S = 30
_DATED = re.compile(r"dotgames-backup-[0-9]{8}T[0-9]{6}Z\.sqlite3")


def back_up(file: str) -> str:
    source, instance = _live_database(), site.settings().instance
    try:
        target = Path(file).expanduser().resolve()
        if target == instance / last_backup.FILE:
            raise StartupError(f"{target} holds the time of the last backup. Name another file.")
        _require_replaceable(target, source)
        # The name appears only once the copy is whole, checked and on disk.
        with tempfile.TemporaryDirectory(prefix=".dotgames-backup-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            _copy(source, draft)
            _flush(draft)
            draft.replace(target)
        _flush(target.parent)
    except (OSError, RuntimeError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        raise StartupError(f"Cannot back up {source} to {file}: {reason}.") from error
    return (
        f"Backed up to {target}. Keep the secret too ({SECRET_FILE} in the instance folder, or "
        "DOTGAMES_SECRET_KEY): without it, guests lose their games and everyone is signed out."
        f"{_record_success(instance)}"
    )


def back_up_and_prune(folder: str, keep: int) -> str:
    """Add a dated backup to `folder`. Only if that succeeds are the oldest deleted."""
    source = _live_database()
    try:
        place = Path(folder).expanduser().resolve()
        place.mkdir(mode=0o700, exist_ok=True)
    except (OSError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        reason = "it is a file" if isinstance(error, FileExistsError) else reason
        raise StartupError(f"Cannot keep backups in the folder {folder}: {reason}.") from error
    newest = place / f"dotgames-backup-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.sqlite3"
    report = back_up(str(newest))
    try:
        # The new one stays even if the clock has been set back.
        others = {file for file in place.iterdir() if _is_dated_backup(file)} - {newest, source}
        surplus = sorted(others, reverse=True)[keep - 1 :]
        for file in surplus:
            file.unlink(missing_ok=True)
    except OSError as error:
        raise StartupError(
            f"Backed up to {newest}, but cannot prune {error.filename}: {error.strerror}."
        ) from error
    return f"{report} Older backups deleted: {len(surplus)}."


def _live_database() -> Path:
    source = site.sqlite_file(site.settings_url())
    if source is None:
        raise StartupError("This site is on PostgreSQL: back it up with pg_dump.")
    return source


def _record_success(instance: Path) -> str:
    """The copy is good either way, so a failure here is only a remark."""
    try:
        last_backup.record(instance)
    except OSError as error:
        return f" The desk won't show this backup: cannot write to {instance} ({error.strerror})."
    return ""


def _is_dated_backup(file: Path) -> bool:
    if not _DATED.fullmatch(file.name) or file.is_symlink() or not file.is_file():
        return False
    return _first_bytes(file) == _HEADER and not Path(f"{file}-wal").exists()


def _require_replaceable(target: Path, source: Path) -> None:
    """Only an earlier backup may be replaced."""
    is_in_use = str(target) in (f"{source}{end}" for end in ("", "-wal", "-shm", "-journal"))
    if is_in_use or Path(f"{target}-wal").exists():
        raise StartupError(f"{target} belongs to a live database. Name another file.")
    if target.is_dir():
        raise StartupError(f"{target} is a folder. Name a file.")
    if target.exists() and not (target.is_file() and _first_bytes(target) in (b"", _HEADER)):
        raise StartupError(f"{target} exists, and is not an earlier backup. Name another file.")


def _first_bytes(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(len(_HEADER))


def _copy(source: Path, draft: Path) -> None:
    with (
        closing(sqlite3.connect(f"{source.as_uri()}?mode=rw", _LOCK_WAIT_S, uri=True)) as live,
        closing(sqlite3.connect(draft)) as copy,
    ):
        # This fixes the snapshot, which holds up no writer, and fails on a file that isn't ours.
        live.execute("BEGIN")
        live.execute("SELECT version_num FROM alembic_version").fetchall()
        copy.execute("PRAGMA fullfsync = ON")  # for macOS
        live.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # one file, readable anywhere
        (verdict,) = copy.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(f"the database is damaged ({verdict})")


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
