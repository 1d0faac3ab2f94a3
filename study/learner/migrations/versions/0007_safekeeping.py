"""A deleted learner's id is not given out again."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":  # PostgreSQL's sequence never goes back
        never_reused = {"sqlite_autoincrement": True}
        with op.batch_alter_table("learners", recreate="always", table_kwargs=never_reused):
            pass
