"""A class on two server processes and PostgreSQL, all on loopback: python -m benchmarks.load

Each learner acts every two seconds, whether or not the last reply was late, and a reply's time is
counted from when the action was due. Each request goes to either process at random, and one answer
in twenty is sent to both at once. In the second run one process is killed, and then the database
crashes and restarts; what fails is sent again, as the browser's scripts do. After each run, what is
stored is compared with what was acknowledged.
"""

import argparse
import asyncio
import re
import sys
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from random import Random
from subprocess import Popen
from urllib.parse import urlencode

import numpy as np
from sqlalchemy import select

from benchmarks.postgres import Postgres
from benchmarks.serving import running
from benchmarks.studying import Action, Student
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
from study.web.server import long_pages

PACE = 2.0  # seconds between a learner's actions
LEAD_IN = 10.0  # untimed, as everyone begins by opening a page
TARGET_MS = 200
RETRY = 3.0  # seconds, as in static/js/work.js
PATIENCE = 60.0  # seconds, after which the run is given up


@dataclass
class Worker:
    """A server process, and the idle connections to it that a proxy would keep."""

    process: Popen[str]
    port: int
    idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = field(default_factory=list)

    async def send(self, request: bytes) -> tuple[int, bytes]:
        """The status is 0 if the connection fails."""
        try:
            pair = self.idle.pop() if self.idle else await self._connect()
            reader, writer = pair
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"Content-Length: (\d+)", head)
            body = await reader.readexactly(int(length[1]) if length else 0)
        except (OSError, asyncio.IncompleteReadError):
            return 0, b""
        if b"Connection: close" in head:
            writer.close()
        else:
            self.idle.append(pair)
        return int(head[9:12]), body

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        return await asyncio.open_connection("127.0.0.1", self.port, limit=2**22)


class Member:
    def __init__(self, learner_id: int, token: str) -> None:
        self.learner_id, self.token = learner_id, token
        self.student = Student(learner_id)
        self.script = self.student.study()
        self.next_action = next(self.script)

    def request(self, path: str, form: dict | None = None) -> bytes:
        body = urlencode(form or {}, doseq=True)
        lines = [f"{'POST' if form else 'GET'} {path} HTTP/1.1", "Host: 127.0.0.1"]
        lines.append(f"Cookie: glm-study-session={self.token}; glm-study-zone=Asia/Jerusalem")
        if form:
            lines += ["X-Fragment: 1", "Content-Type: application/x-www-form-urlencoded"]
            lines.append(f"Content-Length: {len(body)}")
        return "\r\n".join([*lines, "", body]).encode()


@dataclass
class Run:
    workers: list[Worker]
    seconds: float
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    failures: Counter[int] = field(default_factory=Counter)
    random: Random = field(default_factory=lambda: Random(0))

    async def drive(self, members: list[Member], lead_in: float) -> None:
        start = time.monotonic() + lead_in
        async with asyncio.timeout(lead_in + self.seconds + PATIENCE):
            await asyncio.gather(*(self._study(member, start, lead_in) for member in members))

    async def _study(self, member: Member, start: float, lead_in: float) -> None:
        due = start - lead_in + self.random.uniform(0, PACE)
        while due < start + self.seconds:
            await asyncio.sleep(due - time.monotonic())
            action = member.next_action
            reply = await self._until_acknowledged(member, action)
            if due >= start:
                self.times[action.kind].append(1000 * (time.monotonic() - due))
            member.next_action = member.script.send(reply.decode() if "card" in action.kind else "")
            due += PACE

    async def _until_acknowledged(self, member: Member, action: Action) -> bytes:
        request = member.request(f"/{member.student.lang}/{action.path}", action.form)
        is_answer = action.kind in ("Grade a card", "Check an answer")
        while True:
            copies = 2 if is_answer and self.random.random() < 0.05 else 1
            chosen = self.random.sample(self.workers, min(copies, len(self.workers)))
            replies = await asyncio.gather(*(worker.send(request) for worker in chosen))
            self.failures.update(status for status, _ in replies if status not in (200, 204))
            for status, body in replies:
                if status in (200, 204):
                    return body
            await asyncio.sleep(RETRY)


async def wreck(run: Run, postgres: Postgres) -> None:
    await asyncio.sleep(run.seconds / 4)
    run.workers[0].process.kill()
    await asyncio.sleep(1)
    del run.workers[0]  # a proxy soon stops trying it
    await asyncio.sleep(run.seconds / 4)
    await asyncio.to_thread(postgres.restart)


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
            text = None
            while action := _following(script, text):
                method = "POST" if action.form else "GET"
                wanted = action.form or "card" in action.kind
                how = {"method": method, "data": action.form, "headers": {"X-Fragment": "1"}}
                text = browser.open(f"/en/{action.path}", **how).text if wanted else ""


def _following(script, text: str | None) -> Action | None:
    try:
        return script.send(text)
    except StopIteration:
        return None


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


async def measure(
    postgres: Postgres, database: Database, workers: list[Worker], arguments: argparse.Namespace
) -> bool:
    members, since = enrol(database, arguments.learners), datetime.now(UTC)
    for path in long_pages(course.load()):
        await asyncio.gather(*(worker.send(members[0].request(path)) for worker in workers))

    calm, cpu = Run(workers, arguments.seconds), time.process_time()
    await calm.drive(members, LEAD_IN)
    cpu = (time.process_time() - cpu) / (LEAD_IN + arguments.seconds)
    after_calm = audit(database, members, since)
    rough = Run(workers, arguments.seconds / 2)
    await asyncio.gather(rough.drive(members, 0), wreck(rough, postgres))
    after_rough = audit(database, members, since)

    everything = [each for times in calm.times.values() for each in times]
    print(f"{len(members)} learners, each acting every {PACE:g} s for {calm.seconds:g} s.")
    print(f"The load generator used {cpu:.0%} of a core.\n")
    print("| Action | Requests | Median, ms | 95th percentile, ms | Slowest, ms |")
    print("|---|--:|--:|--:|--:|")
    for kind, times in [*sorted(calm.times.items()), ("All", everything)]:
        figures = " | ".join(f"{ms:.0f}" for ms in np.percentile(times, [50, 95, 100]))
        print(f"| {kind} | {len(times):,} | {figures} |")
    print("\n| Run | Failed requests | Answers and drafts acknowledged so far | Lost | Doubled |")
    print("|---|--:|--:|--:|--:|")
    for name, run, (total, lost, doubled) in [
        ("Undisturbed", calm, after_calm),
        ("One process killed, then the database restarted", rough, after_rough),
    ]:
        print(f"| {name} | {run.failures.total()} | {total:,} | {lost} | {doubled} |")

    unexplained = calm.failures or set(rough.failures) - {0, 507}  # no connection, no database
    whole = after_calm[1:] == after_rough[1:] == (0, 0)
    return whole and not unexplained and np.percentile(everything, 95) < TARGET_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("--learners", type=int, default=200, choices=range(1, 501), metavar="N")
    parser.add_argument("--seconds", type=int, default=40, choices=range(4, 121), metavar="N")
    arguments = parser.parse_args()
    with Postgres() as postgres, ExitStack() as stack:
        url = postgres.create_database("class")
        database = Database(url)
        stack.callback(database.close)
        started = [stack.enter_context(running("--accounts", "--database-url", url)) for _ in "12"]
        workers = [Worker(process, int(site.rpartition(":")[2])) for process, site in started]
        if not asyncio.run(measure(postgres, database, workers, arguments)):
            sys.exit(f"Missed: no error, nothing lost or doubled, and 95% within {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
