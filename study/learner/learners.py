"""Adding a learner, and deleting one with all that is theirs."""

from sqlalchemy import Connection, select

from study.learner.database import SOLE_LEARNER
from study.learner.tables import metadata
from study.learner.tables.people import learners


def add_learner(connection: Connection) -> int:
    """An id that no learner has had before."""
    learner_id: int = connection.execute(learners.insert().returning(learners.c.id)).scalar_one()
    return learner_id


def delete_learner(connection: Connection, learner_id: int) -> None:
    """Delete their rows from every table, their account's too."""
    this = learners.c.id == learner_id
    connection.execute(select(learners).where(this).with_for_update())  # after any write under way
    for table in reversed(metadata.sorted_tables):
        if "learner_id" in table.c:
            connection.execute(table.delete().filter_by(learner_id=learner_id))
    if learner_id != SOLE_LEARNER:  # which the app needs if accounts are turned off again
        connection.execute(learners.delete().where(this))
