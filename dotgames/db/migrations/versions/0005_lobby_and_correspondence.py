"""Add open games, correspondence and watching"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "presence",
        sa.Column("game_id", sa.String(length=32), nullable=False),
        sa.Column("player_id", sa.String(length=32), nullable=False),
        sa.Column("until_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("game_id", "player_id", name=op.f("pk_presence")),
    )
    op.create_index(op.f("ix_presence_until_ms"), "presence", ["until_ms"])

    op.create_table(
        "listing",
        sa.Column("game_id", sa.String(length=32), nullable=False),
        sa.Column("player_id", sa.String(length=32), nullable=False),
        sa.Column("is_live", sa.Boolean(), nullable=False),
        sa.Column("until_ms", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name=op.f("fk_listing_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_listing")),
    )
    op.create_index(op.f("ix_listing_player_id"), "listing", ["player_id"])
    op.create_index(op.f("ix_listing_until_ms"), "listing", ["until_ms"])

    # SQLite makes the table again, which is safe only because no other refers to it.
    with op.batch_alter_table("challenge") as challenge:
        challenge.add_column(sa.Column("slot", sa.String(32), server_default="", nullable=False))
        challenge.drop_constraint(op.f("uq_challenge_from_id"), type_="unique")
        challenge.create_unique_constraint(op.f("uq_challenge_from_id_slot"), ["from_id", "slot"])

    op.add_column("game", sa.Column("due_ms", sa.BigInteger(), nullable=True))
    op.add_column(
        "game", sa.Column("is_public", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.add_column("game", sa.Column("phrases", sa.Text(), nullable=True))
    op.create_index(
        op.f("ix_game_due_ms_status_created_ms"), "game", ["due_ms", "status", "created_ms"]
    )
    op.create_index(
        op.f("ix_game_is_public_status_due_ms_created_ms"),
        "game",
        ["is_public", "status", "due_ms", "created_ms"],
    )

    op.add_column("pulse", sa.Column("up_ms", sa.BigInteger(), nullable=True))


def downgrade() -> None:
    op.drop_column("pulse", "up_ms")

    op.drop_index(op.f("ix_game_is_public_status_due_ms_created_ms"), "game")
    op.drop_index(op.f("ix_game_due_ms_status_created_ms"), "game")
    op.drop_column("game", "phrases")
    op.drop_column("game", "is_public")
    op.drop_column("game", "due_ms")

    op.execute("DELETE FROM challenge WHERE slot <> ''")
    with op.batch_alter_table("challenge") as challenge:
        challenge.drop_constraint(op.f("uq_challenge_from_id_slot"), type_="unique")
        challenge.create_unique_constraint(op.f("uq_challenge_from_id"), ["from_id"])
        challenge.drop_column("slot")

    op.drop_table("listing")
    op.drop_table("presence")
