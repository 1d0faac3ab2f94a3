"""Times export, import, reset and backups through the app: python -m benchmarks.keeping"""

import io
import json
import random
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.postgres import Postgres
from study import course, web
from study.learner import Database
from study.learner.restoring import restore

SIZES = (10_000, 100_000)  # reviews; and a hundredth as many exercises
START = datetime(2026, 1, 1, 18, tzinfo=UTC)


def export_of(size: int) -> bytes:
    chance, cards = random.Random(1), list(course.load().cards)
    exercises = list(course.load().exercises.values())
    reviews, attempts = [], []
    for number in range(size):
        version, card = divmod(number, len(cards))
        moment = START + timedelta(days=365 * number / size)
        grade = chance.choices([1, 2, 3, 4], [10, 10, 70, 10])[0]
        review = {"card_id": cards[card], "version": version + 1, "grade": grade}
        reviews.append(review | {"day": moment.date(), "made_at": moment})
        if number % 100 == 0:
            exercise = chance.choice(exercises)
            task = {"kind": "exercise", "task_id": exercise.id, "seed": number}
            work = {"draft": {"df": "1"}, "hints": 0, "solution_seen": False, "updated_at": moment}
            attempts.append(task | work | {"numbers": exercise.generator.draw(number)})
    tables = {"reviews": reviews, "attempts": attempts}
    document = {"format": "glm-study-progress", "version": 1, "tables": tables}
    return json.dumps(document, default=str, separators=(",", ":")).encode()


def measure(database: Database, content: bytes) -> dict[str, str]:
    client = web.create_app(course.load(), database).test_client()
    client.get("/en/data")

    def ask(method: str, path: str, **form: object) -> None:
        response = client.open(f"/en/data{path}", method=method, data=form)
        assert response.status_code < 400, response.text

    def upload() -> None:
        ask("POST", "", file=(io.BytesIO(content), "progress.json"))

    steps: dict[str, Callable[[], object]] = {
        "Import": upload,
        "Import again": upload,
        "Export": lambda: ask("GET", "/export"),
        "The data page": lambda: ask("GET", ""),
        "Reset": lambda: ask("POST", "/reset", confirmed="yes"),
        "Undo the reset": lambda: ask("POST", "/copies/2"),
    }
    if backups := database.backups:
        steps["Backup"] = lambda: backups.make("daily", datetime.now(UTC))
        steps["Restore"] = lambda: restore(backups, backups.latest_first()[0].path, START)
    times = {"File size": f"{len(content) / 10**6:.1f} MB"}
    for name, step in steps.items():
        start = time.perf_counter()
        step()
        times[name] = f"{time.perf_counter() - start:.2f} s"
    database.close()
    return times


def main() -> None:
    columns = {}
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        for size in SIZES:
            content = export_of(size)
            url = postgres.create_database(f"size{size}")
            for kind, place in (("SQLite", Path(folder, str(size))), ("PostgreSQL", url)):
                columns[f"{size:,} reviews, {kind}"] = measure(Database(place), content)
    print("| |", " | ".join(columns), "|")
    print("|---" + "|--:" * len(columns) + "|")
    for step in next(iter(columns.values())):
        print(f"| {step} |", " | ".join(times.get(step, "") for times in columns.values()), "|")


if __name__ == "__main__":
    main()
