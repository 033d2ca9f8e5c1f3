"""Add achievements"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "progress",
        sa.Column("player_id", sa.String(length=32), nullable=False),
        sa.Column("counts", sa.Text(), nullable=False),
        sa.Column("earned", sa.Text(), nullable=False),
        sa.Column("judged_to", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("player_id", name=op.f("pk_progress")),
    )
    op.add_column("game", sa.Column("green_earned", sa.Text(), nullable=True))
    op.add_column("game", sa.Column("cream_earned", sa.Text(), nullable=True))


def downgrade() -> None:
    op.drop_column("game", "cream_earned")
    op.drop_column("game", "green_earned")
    op.drop_table("progress")
