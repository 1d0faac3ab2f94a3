"""Time grading a card, Today and Progress over a long history. See docs/speed.md.

python -m benchmarks.progress
"""

import random
import re
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.request import urlopen

import numpy as np

from benchmarks.pages import timed
from benchmarks.serving import started
from study import course
from study.learner import Database
from study.learner.attempts import Attempt, Score, TaskKey, save_attempt, submit
from study.learner.database import SOLE_LEARNER, Records
from study.learner.drill import rebuild_cards
from study.learner.planning import DAY, Plan
from study.learner.plans import save_plan
from study.learner.reading import Reading, save_reading
from study.learner.scheduling import GRADES, study_day
from study.learner.tables.reviews import reviews
from study.learner.tries import Try, record_tries
from study.web.server import long_pages

HISTORIES = [(10_000, 2_000), (100_000, 5_000)]  # reviews, and tries at parts of exercises
DAYS = 400
TIMES = 50


def main() -> None:
    print("| What | Reviews | Tries | Median | 95th percentile |\n|---|---|---|---|---|")
    for review_count, try_count in HISTORIES:
        with tempfile.TemporaryDirectory() as folder:
            database = Database(Path(folder))
            with database.transaction(SOLE_LEARNER, write=True) as records:
                store_history(records, review_count, try_count, datetime.now(UTC))
            database.close()
            with started(folder) as url:
                for what, times in measure(url):
                    middle, high = np.percentile(times, [50, 95])
                    sizes = f"{review_count:,} | {try_count:,}"
                    print(f"| {what} | {sizes} | {middle:.0f} ms | {high:.0f} ms |", flush=True)


def measure(url: str) -> Iterator[tuple[str, list[float]]]:
    for path in long_pages(course.load()):  # or the server would be typesetting them meanwhile
        timed(url + path)
    time.sleep(2)
    yield "Today", [timed(f"{url}/he/") for _ in range(TIMES)]
    yield "Progress", [timed(f"{url}/he/progress") for _ in range(TIMES)]
    grades, undos, drill = [], [], f"{url}/he/cards?chapter=1&early=1"
    for _ in range(TIMES):
        page = urlopen(drill).read().decode()
        card, version = re.search(r'"card" value="(.*?)">\s*<.*? value="(\d+)"', page).groups()
        grades.append(timed(drill, {"card": card, "version": version, "grade": 1}))
        undos.append(timed(drill, {"card": card, "version": int(version) + 1, "grade": "undo"}))
        grades.append(timed(drill, {"card": card, "version": int(version) + 2, "grade": 3}))
    yield "Grade to next card", grades
    yield "Undo", undos


def store_history(records: Records, review_count: int, try_count: int, now: datetime) -> None:
    """A learner who has read everything and whose exam is ten days off."""
    content, rng = course.load(), random.Random(0)

    def moments(count: int) -> list[datetime]:
        return sorted(now - timedelta(days=rng.uniform(1, DAYS)) for _ in range(count))

    for section in content.sections.values():
        save_reading(records, section.id, Reading(section.id, finished=True), now)
    save_plan(records, Plan(study_day(now) + 10 * DAY, holidays="israel"), now)

    versions, rows = dict.fromkeys(content.cards, 0), []
    for at, card in zip(
        moments(review_count), rng.choices([*versions], k=review_count), strict=True
    ):
        versions[card] += 1
        entry = {"learner_id": records.learner_id, "card_id": card, "version": versions[card]}
        grade = rng.choices(GRADES, (1, 2, 12, 2))[0]
        rows.append(entry | {"grade": grade, "day": study_day(at), "made_at": at})
    records.connection.execute(reviews.insert(), rows)
    rebuild_cards(records)

    posed = [exercise.pose(1) for exercise in content.exercises.values()]
    for seed, at in enumerate(moments(try_count), 1):
        this, made = rng.choice(posed), []
        for part in this.question.parts:
            slips = list(getattr(part, "slips", ())) if rng.random() < 0.2 else []
            slip = rng.choice(slips) if slips else None
            made.append(Try(part.id, 0 if slip else part.marks, part.marks, slip))
        key = TaskKey("exercise", this.exercise.id, seed)
        save_attempt(records, key, Attempt(this.numbers, {"answer": "1"}), at)
        submit(records, key, Score(sum(each.marks for each in made), this.question.marks), at)
        record_tries(records, key.task_id, seed, made, at)
        if (try_count := try_count - len(made)) <= 0:
            break


if __name__ == "__main__":
    main()
