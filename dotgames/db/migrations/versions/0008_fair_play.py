"""Note the empty dots of running rated and tournament games"""

import sqlalchemy as sa
from alembic import op

from dotgames.duel import rules

revision = "0008"
down_revision = "0007"

_INDEX = "ix_game_guarded_count_shape_created_ms_guarded_empty"
_RUNNING = """SELECT id, shape, moves FROM game
    WHERE status = 'playing' AND (ratings IS NOT NULL OR mode = 'tournament')"""
_NOTE = "UPDATE game SET guarded_empty = :empty, guarded_count = :count WHERE id = :id"


def upgrade() -> None:
    op.add_column("game", sa.Column("guarded_empty", sa.BigInteger(), nullable=True))
    op.add_column("game", sa.Column("guarded_count", sa.Integer(), nullable=True))
    database = op.get_bind()
    for game_id, shape, moves in database.execute(sa.text(_RUNNING)).all():
        empty = rules.replay(shape, moves.split()).empty
        database.execute(
            sa.text(_NOTE), {"id": game_id, "empty": empty, "count": empty.bit_count()}
        )
    op.create_index(op.f(_INDEX), "game", ["guarded_count", "shape", "created_ms", "guarded_empty"])


def downgrade() -> None:
    op.drop_index(op.f(_INDEX), "game")
    op.drop_column("game", "guarded_count")
    op.drop_column("game", "guarded_empty")
