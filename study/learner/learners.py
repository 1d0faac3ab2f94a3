"""Adding a learner, and deleting all that is theirs."""

from sqlalchemy import Connection

from study.learner.tables import metadata
from study.learner.tables.people import learners


def add_learner(connection: Connection) -> int:
    """An id that no learner has had before, since a learner's bare row is never deleted."""
    learner_id: int = connection.execute(learners.insert().returning(learners.c.id)).scalar_one()
    return learner_id


def delete_learner(connection: Connection, learner_id: int) -> None:
    """Delete their rows from every table, their account's too."""
    for table in reversed(metadata.sorted_tables):
        if "learner_id" in table.c:
            connection.execute(table.delete().filter_by(learner_id=learner_id))
