"""content/exam.toml: the tasks that go together as the questions of a mock exam."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from study.course.text import Text, parse_toml


@dataclass(frozen=True)
class Chain:
    topic: str  # a paper takes its questions from the topics in turn
    tasks: Sequence[tuple[str, str]]  # each one's kind and id
    numbers: Mapping[str, str]  # what its exercises must be about, such as a family
    source: Text


def read_chains(file: Text) -> Iterator[Chain]:
    for topic, entries in parse_toml(file).items():
        for entry in entries:
            if not isinstance(entry, dict) or not entry.get("tasks"):
                raise file.quote(topic).error(f"each question of {topic} needs its tasks")
            names = entry.pop("tasks")
            tasks = [(name.partition(":")[0], name.partition(":")[2]) for name in names]
            yield Chain(topic, tasks, entry, file.quote(names[0], after=topic))
