"""The class of the load benchmark: putting it in the database, and auditing what it saved."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from benchmarks.studying import Student
from study import course, web
from study.learner import Database
from study.learner.accounts.credentials import hash_password
from study.learner.accounts.roll import Account, add_account
from study.learner.accounts.sessions import start_session
from study.learner.database import SOLE_LEARNER
from study.learner.learners import add_learner
from study.learner.tables import metadata
from study.learner.tables.reviews import reviews
from study.learner.tables.work import attempts, submissions


class Member:
    def __init__(self, learner_id: int, token: str) -> None:
        self.learner_id, self.token = learner_id, token
        self.student = Student(learner_id)
        self.script = self.student.study()
        self.next_action = next(self.script)


def enrol(database: Database, count: int) -> list[Member]:
    """Learners who are signed in, each with a copy of the same fortnight of study."""
    _study_for_a_fortnight(database)
    password_hash, now, members = hash_password("a password"), datetime.now(UTC), []
    with database.shared_transaction(write=True) as connection:
        tables = [table for table in metadata.sorted_tables if "learner_id" in table.c]
        history = {table: connection.execute(select(table)).mappings().all() for table in tables}
        for number in range(count):
            learner_id = add_learner(connection)
            for table, rows in history.items():
                if rows:
                    connection.execute(table.insert(), [_copy(row, learner_id) for row in rows])
            add_account(connection, Account(learner_id, f"learner {number}", password_hash, now))
            members.append(Member(learner_id, start_session(connection, learner_id, now)))
        connection.exec_driver_sql("ANALYZE")
    return members


def _study_for_a_fortnight(database: Database) -> None:
    student, evening = Student(SOLE_LEARNER), datetime.now(UTC) - timedelta(days=15)
    browser = web.create_app(course.load(), database, lambda: evening).test_client()
    for _ in range(14):
        evening += timedelta(days=1)
        for script in (student.read(), student.drill(), student.drill(), student.exercise()):
            with suppress(StopIteration):
                action = next(script)
                while True:
                    send = browser.post if action.form else browser.get
                    reply = send(f"/en/{action.path}", data=action.form, headers={"X-Fragment": 1})
                    action = script.send(reply.text)


def _copy(row: dict, learner_id: int) -> dict:
    ids = {name: row[name] + learner_id * 10**6 for name in ("id", "attempt_id") if name in row}
    return {**row, **ids, "learner_id": learner_id}


def audit(database: Database, members: list[Member], since: datetime) -> tuple[int, int, int]:
    """How many answers and drafts were acknowledged, how many are missing, and how many extra."""
    acknowledged, stored = Counter(), Counter()
    for member in members:
        who, student = member.learner_id, member.student
        for kind, counts in (("grade", student.grades), ("check", student.checks)):
            acknowledged.update({(who, kind, *key): count for key, count in counts.items()})
        acknowledged.update(_draft(who, *key, draft) for key, draft in student.drafts.items())
    with database.shared_transaction() as connection:
        for row in connection.execute(select(reviews).where(reviews.c.made_at >= since)):
            stored[row.learner_id, "grade", row.card_id, row.version, row.grade] += 1
        checked = select(attempts).join(submissions).where(submissions.c.made_at >= since)
        for row in connection.execute(checked):
            stored[row.learner_id, "check", row.task_id, row.seed] += 1
        for row in connection.execute(select(attempts).where(attempts.c.updated_at >= since)):
            stored[_draft(row.learner_id, row.task_id, row.seed, row.draft)] += 1
    return acknowledged.total(), (acknowledged - stored).total(), (stored - acknowledged).total()


def _draft(learner_id: int, task_id: str, seed: int, draft: dict[str, str]) -> tuple:
    return learner_id, "draft", task_id, seed, frozenset(draft.items())
