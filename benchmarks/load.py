"""A class on two server processes and PostgreSQL, all on loopback: python -m benchmarks.load

Each learner acts every two seconds, whether or not the last reply was late, and a reply's time is
counted from when the action was due. Each request goes to either process at random, and one answer
in twenty is sent to both at once. In the second run one process is killed, and then the database
crashes and restarts; what fails is sent again, as the browser's scripts do. After each run, what is
stored is compared with what was acknowledged. Each learner starts with a fortnight's history, and
each process has served each page once.
"""

import argparse
import asyncio
import re
import sys
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random
from subprocess import Popen
from urllib.parse import urlencode

import numpy as np

from benchmarks.classroom import Member, audit, enrol
from benchmarks.postgres import Postgres
from benchmarks.serving import running
from benchmarks.studying import Action
from study import course
from study.files import LANGUAGES
from study.learner import Database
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


def request_of(member: Member, path: str, form: dict | None = None) -> bytes:
    body = urlencode(form or {}, doseq=True)
    lines = [f"{'POST' if form else 'GET'} {path} HTTP/1.1", "Host: 127.0.0.1"]
    lines.append(f"Cookie: glm-study-session={member.token}; glm-study-zone=Asia/Jerusalem")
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
        request = request_of(member, f"/{member.student.lang}/{action.path}", action.form)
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


async def measure(
    postgres: Postgres, database: Database, workers: list[Worker], arguments: argparse.Namespace
) -> bool:
    members, since = enrol(database, arguments.learners), datetime.now(UTC)
    # As on a server that has been up for a day, each process has met each page before.
    tasks = [f"derivations/{task_id}" for task_id in course.load().derivations]
    tasks += [f"exercises/{exercise_id}/1" for exercise_id in course.load().exercises]
    pages = [f"/{lang}/{task}" for task in tasks for lang in LANGUAGES]
    for path in [*long_pages(course.load()), *pages]:
        await asyncio.gather(*(worker.send(request_of(members[0], path)) for worker in workers))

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
