"""Add endless puzzles and their ratings"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "drill",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("shape", sa.String(length=16), nullable=False),
        sa.Column("moves", sa.Text(), nullable=False),
        sa.Column("theme", sa.String(length=16), nullable=False),
        sa.Column("answers", sa.Text(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column("tried", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_drill")),
    )
    op.create_index(op.f("ix_drill_theme_rating_id"), "drill", ["theme", "rating", "id"])
    op.create_table(
        "drill_try",
        sa.Column("player_id", sa.String(length=32), nullable=False),
        sa.Column("drill_id", sa.String(length=32), nullable=False),
        sa.Column("game_id", sa.String(length=32), nullable=False),
        sa.Column("is_solved", sa.Boolean(), nullable=True),
        sa.PrimaryKeyConstraint("player_id", "drill_id", name=op.f("pk_drill_try")),
    )
    op.create_table(
        "solver",
        sa.Column("player_id", sa.String(length=32), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column("tried", sa.Integer(), nullable=False),
        sa.Column("solved", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", name=op.f("pk_solver")),
    )
    op.create_table(
        "drill_demand",
        sa.Column("theme", sa.String(length=16), nullable=False),
        sa.Column("most_met", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("theme", name=op.f("pk_drill_demand")),
    )
    op.add_column("game", sa.Column("drill_id", sa.String(length=32), nullable=True))
    op.add_column("game", sa.Column("theme", sa.String(length=16), nullable=True))
    op.add_column("game", sa.Column("is_theme_chosen", sa.Boolean(), nullable=True))
    op.add_column("game", sa.Column("answers", sa.Text(), nullable=True))


def downgrade() -> None:
    for column in ("answers", "is_theme_chosen", "theme", "drill_id"):
        op.drop_column("game", column)
    for table in ("drill_demand", "solver", "drill_try", "drill"):
        op.drop_table(table)
