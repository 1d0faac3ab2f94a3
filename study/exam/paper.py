"""Sets a paper: questions of 10 to 15 marks, from different topics, that add up to its total."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count, zip_longest
from math import ceil
from random import Random

from study.course import Course, Exercise
from study.course.exam import Chain
from study.exercises import Numbers

TOTALS = (25, 50, 100)
QUESTION_MARKS = range(10, 16)
MINUTES_PER_MARK = 2
SETTING = ("context", "family")
DRAWS_TO_MATCH = 40


@dataclass(frozen=True)
class Item:
    """One task in a question. It is stored with its numbers, so a paper never changes."""

    kind: str
    task_id: str
    marks: int
    seed: int = 0
    numbers: Numbers = field(default_factory=dict)


Paper = list[list[Item]]


def time_allowed(marks: int) -> timedelta:
    return timedelta(minutes=MINUTES_PER_MARK * marks)


def marks_of(items: list[Item]) -> int:
    return sum(item.marks for item in items)


def set_paper(course: Course, seed: int, total: int) -> Paper:
    """The first set of questions that makes the total, shows a result, and repeats no task."""
    random = Random(seed)
    topics = list(dict.fromkeys(chain.topic for chain in course.chains))
    most_per_topic = ceil(total / QUESTION_MARKS[0] / len(topics))
    # One way to reach each sum of marks, with and without a derivation.
    reached: dict[tuple[int, bool], list[tuple[str, list[Item]]]] = {(0, False): []}
    for chain in _in_turn(course, topics, random):
        question = set_question(course, chain, random)
        if not question or marks_of(question) not in QUESTION_MARKS:
            continue
        tasks = {item.task_id for item in question}
        derives = any(item.kind == "derivation" for item in question)
        for (marks, derived), chosen in list(reached.items()):
            repeats = any(item.task_id in tasks for _, items in chosen for item in items)
            crowded = Counter(topic for topic, _ in chosen)[chain.topic] >= most_per_topic
            if not repeats and not crowded and marks < total:
                key = marks + marks_of(question), derived or derives
                reached.setdefault(key, [*chosen, (chain.topic, question)])
        if paper := reached.get((total, True)):
            return [items for _, items in sorted(paper, key=lambda each: topics.index(each[0]))]
    return set_paper(course, random.getrandbits(32), total)


def set_question(course: Course, chain: Chain, random: Random) -> list[Item] | None:
    """None if the exercises would not come out as the chain asks."""
    items: list[Item] = []
    setting: dict[str, str] = {}  # later exercises keep to the first one's, where they can
    for kind, task_id in chain.tasks:
        if kind == "derivation":
            items.append(Item(kind, task_id, course.derivations[task_id].marks))
            continue
        exercise = course.exercises[task_id]
        item = _matching(exercise, {**setting, **chain.numbers}, random)
        if not (item := item or _matching(exercise, chain.numbers, random)):
            return None
        items.append(item)
        setting = setting or {key: item.numbers[key] for key in SETTING if key in item.numbers}
    return items


def _matching(exercise: Exercise, wanted: Mapping[str, str], random: Random) -> Item | None:
    for _, seed in zip(range(DRAWS_TO_MATCH), count(random.randrange(10**6, 10**9))):
        numbers = exercise.generator.draw(seed)
        if all(numbers.get(name, value) == value for name, value in wanted.items()):
            marks = exercise.generator.pose(numbers).marks
            return Item("exercise", exercise.id, marks, seed, numbers)
    return None


def _in_turn(course: Course, topics: list[str], random: Random) -> Iterator[Chain]:
    shuffled = random.sample(course.chains, len(course.chains))
    order = random.sample(topics, len(topics))
    piles = [[chain for chain in shuffled if chain.topic == topic] for topic in order]
    return (chain for turn in zip_longest(*piles) for chain in turn if chain)
