"""Create the tables"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "game",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("mode", sa.String(length=16), nullable=False),
        sa.Column("shape", sa.String(length=16), nullable=False),
        sa.Column("moves", sa.Text(), nullable=False),
        sa.Column("status", sa.String(length=16), nullable=False),
        sa.Column("event", sa.String(length=16), nullable=False),
        sa.Column("reason", sa.String(length=16), nullable=True),
        sa.Column("winner", sa.Integer(), nullable=True),
        sa.Column("green_id", sa.String(length=32), nullable=True),
        sa.Column("cream_id", sa.String(length=32), nullable=True),
        sa.Column("green_name", sa.Text(), nullable=True),
        sa.Column("cream_name", sa.Text(), nullable=True),
        sa.Column("control", sa.String(length=16), nullable=True),
        sa.Column("green_ms", sa.Integer(), nullable=True),
        sa.Column("cream_ms", sa.Integer(), nullable=True),
        sa.Column("turn_began_ms", sa.BigInteger(), nullable=True),
        sa.Column("running", sa.Integer(), nullable=True),
        sa.Column("patience_ms", sa.Integer(), nullable=False),
        sa.Column("deadline_ms", sa.BigInteger(), nullable=True),
        sa.Column("offered_by", sa.Integer(), nullable=True),
        sa.Column("offers", sa.Text(), nullable=False),
        sa.Column("level", sa.String(length=16), nullable=True),
        sa.Column("bot_due_ms", sa.BigInteger(), nullable=True),
        sa.Column("opening", sa.Integer(), nullable=False),
        sa.Column("is_assisted", sa.Boolean(), nullable=False),
        sa.Column("hint", sa.Text(), nullable=True),
        sa.Column("opened", sa.Text(), nullable=False),
        sa.Column("rematch_id", sa.String(length=32), nullable=True),
        sa.Column("created_ms", sa.BigInteger(), nullable=False),
        sa.Column("updated_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_game")),
    )
    with op.batch_alter_table("game", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_game_bot_due_ms"), ["bot_due_ms"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_game_cream_id_status_created_ms"),
            ["cream_id", "status", "created_ms"],
            unique=False,
        )
        batch_op.create_index(batch_op.f("ix_game_deadline_ms"), ["deadline_ms"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_game_green_id_status_created_ms"),
            ["green_id", "status", "created_ms"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_game_status_created_ms"), ["status", "created_ms"], unique=False
        )

    op.create_table(
        "pulse",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("play_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_pulse")),
    )
    op.create_table(
        "victory",
        sa.Column("player_id", sa.String(length=32), nullable=False),
        sa.Column("shape", sa.String(length=16), nullable=False),
        sa.Column("level", sa.String(length=16), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "shape", "level", name=op.f("pk_victory")),
    )
    op.execute("INSERT INTO pulse (id, play_ms) VALUES (1, 0)")


def downgrade() -> None:
    op.drop_table("victory")
    op.drop_table("pulse")
    with op.batch_alter_table("game", schema=None) as batch_op:
        batch_op.drop_index(batch_op.f("ix_game_status_created_ms"))
        batch_op.drop_index(batch_op.f("ix_game_green_id_status_created_ms"))
        batch_op.drop_index(batch_op.f("ix_game_deadline_ms"))
        batch_op.drop_index(batch_op.f("ix_game_cream_id_status_created_ms"))
        batch_op.drop_index(batch_op.f("ix_game_bot_due_ms"))

    op.drop_table("game")
