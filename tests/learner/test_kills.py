"""The real server is killed in the middle of writing. `--kills=100` does it a hundred times."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from study import course
from study.learner.drill import load_deck, rebuild_cards

WRITERS = 4


def answer_until_cut_off(url, card, version, acknowledged):
    try:
        while True:
            form = f"card={card}&version={version}&grade={version % 4 + 1}".encode()
            urlopen(Request(f"{url}/en/cards", form, {"X-Fragment": "1"}), timeout=60).close()
            version += 1
            acknowledged[card] = version
    except HTTPError:
        raise
    except (OSError, HTTPException):
        return


def is_writing(database):
    if database.path:
        return database.path.with_name(f"{database.path.name}-journal").exists()
    with database.shared_transaction() as connection:
        writers = "SELECT count(backend_xid) FROM pg_stat_activity"
        return connection.exec_driver_sql(writers).scalar() > 0


def test_a_kill_loses_no_answer_that_was_acknowledged(here, place, server, request):
    chance, cards = random.Random(1), list(course.load().cards)[:WRITERS]
    options = [] if here.database.path else ["--database-url", place]

    def versions():
        states = here.do(load_deck, cards, datetime.now(UTC)).states
        return {state.card_id: state.version for state in states}

    for _ in range(request.config.getoption("--kills")):
        acknowledged = versions()
        enough = sum(acknowledged.values()) + chance.randint(1, 20)
        server.port = 0
        url = server.start(*options).url
        with ThreadPoolExecutor(WRITERS) as threads:
            writers = [
                threads.submit(answer_until_cut_off, url, card, acknowledged[card], acknowledged)
                for card in cards
            ]
            try:
                while not (sum(acknowledged.values()) >= enough and is_writing(here.database)):
                    assert not any(writer.done() for writer in writers)
                    time.sleep(0.0002)
            finally:
                server.kill()
        for writer in writers:
            writer.result()
        for card, version in versions().items():
            assert version - acknowledged[card] in (0, 1)  # the last may be saved but unanswered

    stored = here.rows()
    assert len(stored["reviews"]) == sum(versions().values())
    assert all(row.grade == (row.version - 1) % 4 + 1 for row in stored["reviews"])
    here.do(rebuild_cards)
    assert here.rows() == stored
