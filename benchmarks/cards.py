"""Times browsing, checking, previewing and exporting cards, in the server and without a browser.

python -m benchmarks.cards
"""

import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median

from study import course, web
from study.course.own_cards import OwnCard
from study.course.spelling import WORD
from study.learner import Database
from study.learner.database import SOLE_LEARNER
from study.learner.drill import record
from study.learner.own_cards import save_own_card

SIZES = (0, 5000)
RUNS = 9
DRAFT = {"token": "", "form": "cloze", "back": "", "do": "preview"}

# Each is given the number of its run, so that what is typed is never in a cache.
REQUESTS = {
    "List the cards": lambda n: ("browse", None),
    "Turn to a page not yet seen": lambda n: (f"browse?page={n + 2}", None),
    "Search": lambda n: ("browse?q=" + "distribution"[: n + 3], None),
    "Search in Hebrew, due cards only": lambda n: ("browse?state=due&q=התפלגות+קישור", None),
    "Check a typed answer": lambda n: ("check/binomial-theta", {"answer": f"log(mu/({n}+1-mu))"}),
    "Preview a card": lambda n: ("own/new", DRAFT | {"front": rf"$\hat\beta \sim [[N(0,{n})]]$"}),
}


def fill(database: Database, size: int) -> None:
    """Own cards made of the course's words, each with a formula, and a review of every card."""
    random, now, cards = Random(1), datetime.now(UTC), course.load().cards
    words = [
        w for card in cards.values() for t in card.front.values() for w in WORD.findall(t.markdown)
    ]
    own = [
        OwnCard(
            f"own-{n}", str(n % 15), "basic", " ".join(random.choices(words, k=15)), f"$mu^{n}$"
        )
        for n in range(size)
    ]
    with database.transaction(SOLE_LEARNER, write=True) as records:
        for card in own:
            save_own_card(records, card, now)
        for card_id in [*cards, *(card.id for card in own)]:
            record(records, card_id, 0, 3, now - timedelta(days=random.randrange(4)))


def measure(size: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Path(folder))
        fill(database, size)
        client = web.create_app(course.load(), database).test_client()
        client.get("/he/cards")

        def milliseconds(path: str, form: dict[str, str] | None = None) -> float:
            start = time.perf_counter()
            response = client.open(f"/he/cards/{path}", method="POST" if form else "GET", data=form)
            assert response.status_code == 200, path
            return 1000 * (time.perf_counter() - start)

        cells = {}
        for name, request in REQUESTS.items():
            times = [milliseconds(*request(run)) for run in range(RUNS)]
            cells[name] = f"{median(times):.0f} ({max(times):.0f})"
        cells["Export to Anki, once"] = f"{milliseconds('anki'):.0f}"
        database.close()
    return cells


def main() -> None:
    columns = [measure(size) for size in SIZES]
    print(f"| Milliseconds: median (slowest) of {RUNS} |", *(f"{n:,} own cards |" for n in SIZES))
    print("|---|" + "---:|" * len(SIZES))
    for name in columns[0]:
        print(f"| {name} |", *(f"{column[name]} |" for column in columns))


if __name__ == "__main__":
    main()
