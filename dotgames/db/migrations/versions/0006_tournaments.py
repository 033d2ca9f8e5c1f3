"""Add tournaments"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "tournament",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("code", sa.String(length=16), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("shape", sa.String(length=16), nullable=False),
        sa.Column("control", sa.String(length=16), nullable=False),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("gives_nicknames", sa.Boolean(), nullable=False),
        sa.Column("status", sa.String(length=16), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("ends_ms", sa.BigInteger(), nullable=True),
        sa.Column("host_key", sa.String(length=32), nullable=False),
        sa.Column("next_code", sa.String(length=16), nullable=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("created_ms", sa.BigInteger(), nullable=False),
        sa.Column("expires_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tournament")),
        sa.UniqueConstraint("code", name=op.f("uq_tournament_code")),
    )
    op.create_index(op.f("ix_tournament_expires_ms"), "tournament", ["expires_ms"])
    op.create_index(op.f("ix_tournament_status"), "tournament", ["status"])

    op.create_table(
        "entrant",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("tournament_id", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.String(length=32), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=True),
        sa.Column("is_paused", sa.Boolean(), nullable=False),
        sa.Column("is_removed", sa.Boolean(), nullable=False),
        sa.Column("game_id", sa.String(length=32), nullable=True),
        sa.Column("here_until_ms", sa.BigInteger(), nullable=False),
        sa.Column("ready_ms", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tournament_id"],
            ["tournament.id"],
            name=op.f("fk_entrant_tournament_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entrant")),
        sa.UniqueConstraint(
            "tournament_id", "name_key", name=op.f("uq_entrant_tournament_id_name_key")
        ),
        sa.UniqueConstraint(
            "tournament_id", "player_id", name=op.f("uq_entrant_tournament_id_player_id")
        ),
    )
    op.create_index(op.f("ix_entrant_player_id"), "entrant", ["player_id"])

    op.create_table(
        "tournament_game",
        sa.Column("game_id", sa.String(length=32), nullable=False),
        sa.Column("tournament_id", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("green_id", sa.String(length=32), nullable=False),
        sa.Column("cream_id", sa.String(length=32), nullable=False),
        sa.Column("winner", sa.Integer(), nullable=True),
        sa.Column("moves", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["tournament_id"],
            ["tournament.id"],
            name=op.f("fk_tournament_game_tournament_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_tournament_game")),
    )
    op.create_index(
        op.f("ix_tournament_game_tournament_id_number"),
        "tournament_game",
        ["tournament_id", "number"],
    )

    op.create_table(
        "tournament_host",
        sa.Column("tournament_id", sa.String(length=32), nullable=False),
        sa.Column("player_id", sa.String(length=32), nullable=False),
        sa.Column("made_ms", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["tournament_id"],
            ["tournament.id"],
            name=op.f("fk_tournament_host_tournament_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("tournament_id", "player_id", name=op.f("pk_tournament_host")),
    )
    op.create_index(op.f("ix_tournament_host_player_id"), "tournament_host", ["player_id"])


def downgrade() -> None:
    op.drop_index(op.f("ix_tournament_host_player_id"), "tournament_host")

    op.drop_table("tournament_host")
    op.drop_index(op.f("ix_tournament_game_tournament_id_number"), "tournament_game")

    op.drop_table("tournament_game")
    op.drop_index(op.f("ix_entrant_player_id"), "entrant")

    op.drop_table("entrant")
    op.drop_index(op.f("ix_tournament_status"), "tournament")
    op.drop_index(op.f("ix_tournament_expires_ms"), "tournament")

    op.drop_table("tournament")
