"""Add passwords, reports and the host's record"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "wrong_guess",
        sa.Column("key", sa.String(length=64), nullable=False),
        sa.Column("slot", sa.Integer(), nullable=False),
        sa.Column("until_ms", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", "slot", name=op.f("pk_wrong_guess")),
    )
    op.create_index(op.f("ix_wrong_guess_until_ms"), "wrong_guess", ["until_ms"])

    op.create_table(
        "former_name",
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("account_id", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"],
            ["account.id"],
            name=op.f("fk_former_name_account_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("name_key", name=op.f("pk_former_name")),
    )
    op.create_index(op.f("ix_former_name_account_id"), "former_name", ["account_id"])

    op.create_table(
        "host_action",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("actor_id", sa.String(length=32), nullable=True),
        sa.Column("is_by_command", sa.Boolean(), nullable=False),
        sa.Column("player_id", sa.String(length=32), nullable=True),
        sa.Column("details", sa.Text(), nullable=True),
        sa.Column("created_ms", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["actor_id"], ["account.id"], name=op.f("fk_host_action_actor_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["account.id"], name=op.f("fk_host_action_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_host_action")),
    )
    op.create_index(op.f("ix_host_action_actor_id"), "host_action", ["actor_id"])
    op.create_index(op.f("ix_host_action_created_ms"), "host_action", ["created_ms"])
    op.create_index(op.f("ix_host_action_player_id"), "host_action", ["player_id"])

    op.create_table(
        "password",
        sa.Column("account_id", sa.String(length=32), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("recovery_digest", sa.String(length=64), nullable=True),
        sa.Column("changed_ms", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["account.id"], name=op.f("fk_password_account_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("account_id", name=op.f("pk_password")),
    )
    op.create_table(
        "report",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("reporter_id", sa.String(length=32), nullable=True),
        sa.Column("about_id", sa.String(length=32), nullable=True),
        sa.Column("about_name", sa.Text(), nullable=False),
        sa.Column("game_id", sa.String(length=32), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("created_ms", sa.BigInteger(), nullable=False),
        sa.Column("closed_ms", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["about_id"], ["account.id"], name=op.f("fk_report_about_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["game_id"], ["game.id"], name=op.f("fk_report_game_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["reporter_id"], ["account.id"], name=op.f("fk_report_reporter_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_report")),
    )
    op.create_index(op.f("ix_report_about_id"), "report", ["about_id"])
    op.create_index(op.f("ix_report_closed_ms"), "report", ["closed_ms"])
    op.create_index(op.f("ix_report_game_id"), "report", ["game_id"])
    op.create_index(op.f("ix_report_reporter_id"), "report", ["reporter_id"])

    op.add_column("account", sa.Column("renamed_from", sa.Text(), nullable=True))
    op.add_column(
        "account",
        sa.Column("is_name_locked", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.add_column(
        "account", sa.Column("is_promoted", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.create_index(op.f("ix_account_seen_ms"), "account", ["seen_ms"])


def downgrade() -> None:
    op.drop_index(op.f("ix_account_seen_ms"), "account")
    op.drop_column("account", "is_promoted")
    op.drop_column("account", "is_name_locked")
    op.drop_column("account", "renamed_from")

    op.drop_index(op.f("ix_report_reporter_id"), "report")
    op.drop_index(op.f("ix_report_game_id"), "report")
    op.drop_index(op.f("ix_report_closed_ms"), "report")
    op.drop_index(op.f("ix_report_about_id"), "report")

    op.drop_table("report")
    op.drop_table("password")
    op.drop_index(op.f("ix_host_action_player_id"), "host_action")
    op.drop_index(op.f("ix_host_action_created_ms"), "host_action")
    op.drop_index(op.f("ix_host_action_actor_id"), "host_action")

    op.drop_table("host_action")
    op.drop_index(op.f("ix_former_name_account_id"), "former_name")

    op.drop_table("former_name")
    op.drop_index(op.f("ix_wrong_guess_until_ms"), "wrong_guess")

    op.drop_table("wrong_guess")
