"""The tables. Times are UTC milliseconds. A change here needs a migration beside it."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, String, Table, Text

from dotgames.database import db

Id = String(32)
Word = String(16)

# A game is its shape and its moves. Every write names the version it read, so two moves for one
# turn, or two results, can't both be stored.
game = Table(
    "game",
    db.metadata,
    Column("id", Id, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("mode", Word, nullable=False),
    Column("shape", Word, nullable=False),
    Column("moves", Text, nullable=False),  # dot names, separated by spaces
    Column("status", Word, nullable=False),
    Column("event", Word, nullable=False),  # the latest change, for announcing it
    Column("reason", Word),
    Column("winner", Integer),  # 0 Green, 1 Cream
    Column("green_id", Id),
    Column("cream_id", Id),
    Column("green_name", Text),
    Column("cream_name", Text),
    Column("control", Word),
    # The clock, in play time (see timekeeper.py). There is none if `turn_began_ms` is null.
    Column("green_ms", Integer),
    Column("cream_ms", Integer),
    Column("turn_began_ms", BigInteger),
    Column("running", Integer),
    Column("patience_ms", Integer, nullable=False),
    Column("deadline_ms", BigInteger, index=True),
    Column("offered_by", Integer),
    Column("offers", Text, nullable=False),  # JSON: [[side, ply], ...]
    Column("level", Word),
    # Null unless the bot is to move; then 0, or the play time at which a lease on it runs out.
    Column("bot_due_ms", BigInteger, index=True),
    Column("opening", Integer, nullable=False),  # how many of the moves were given, not played
    Column("is_assisted", Boolean, nullable=False),
    Column("hint", Text),  # JSON: [dot, reason]
    Column("opened", Text, nullable=False),  # JSON: [[shape, level], ...]
    Column("rematch_id", Id),
    Column("created_ms", BigInteger, nullable=False),
    Column("updated_ms", BigInteger, nullable=False),
    Index(None, "green_id", "status", "created_ms"),
    Index(None, "cream_id", "status", "created_ms"),
    Index(None, "status", "created_ms"),
)

# One row: the latest play time that any process has reached.
pulse = Table(
    "pulse",
    db.metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("play_ms", BigInteger, nullable=False),
)

victory = Table(
    "victory",
    db.metadata,
    Column("player_id", Id, primary_key=True),
    Column("shape", Word, primary_key=True),
    Column("level", Word, primary_key=True),
)
