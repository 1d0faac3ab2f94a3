"""The course joined with the learner's progress. What few pages want is read on first use."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, cached_property, lru_cache

from study.course import Course, Exercise, Section
from study.learner.attempts import Standing, load_standings
from study.learner.deck import CardState, Deck
from study.learner.drill import load_deck
from study.learner.exams import Exam, load_exams
from study.learner.mastery import Evidence, Mastery, load_evidence, mastery_of, weakest_exercise
from study.learner.reading import Reading, load_readings
from study.learner.slips import Slip, load_open_slips, load_slips
from study.web.context import course, now, transaction
from study.web.deck import card_sections


@dataclass(frozen=True)
class Overview:
    readings: dict[str, Reading]
    slips: list[Slip]  # the latest first, less those that the course has retired
    card_sections: dict[str, str | None]
    deck: Deck

    @cached_property
    def standings(self) -> list[Standing]:
        with transaction() as records:
            return load_standings(records)

    @cached_property
    def open_slips(self) -> list[Slip]:
        if not self.slips:
            return []
        with transaction() as records:
            still_open = load_open_slips(records)
        return [slip for slip in self.slips if (slip.exercise_id, slip.name) in still_open]

    @cached_property
    def exams(self) -> list[Exam]:
        with transaction() as records:
            return load_exams(records)

    @cached_property
    def mastery(self) -> dict[str, Mastery]:
        return {
            section.id: mastery_of(section, self.cards_of(section), self.deck.day, self._evidence)
            for section in course().sections.values()
        }

    @cached_property
    def weakest(self) -> tuple[Mastery, Exercise] | None:
        """Of the sections with exercises that were read or marked, and what to try in it."""
        met = [each for each in self.mastery.values() if each.marked or self.finished(each.section)]
        met = [each for each in met if each.section.exercises]
        if not met:
            return None
        found = min(met, key=lambda each: each.overall)
        queued = {slip.exercise_id for slip in self.open_slips}  # these have a step of their own
        others = [each for each in found.section.exercises if each.id not in queued]
        return found, weakest_exercise(others or found.section.exercises, self._evidence)

    @property
    def opened(self) -> list[Section]:
        """The sections that have been opened, the latest first."""
        return [course().sections[i] for i in reversed(self.readings) if i in course().sections]

    def cards_of(self, section: Section) -> list[CardState]:
        return self._cards_by_section.get(section.id, [])

    def latest(self, kind: str, task_id: str) -> Standing | None:
        return next(iter(self.attempts_at(kind, task_id)), None)

    def solved(self, kind: str, task_id: str) -> bool:
        return any(standing.complete for standing in self.attempts_at(kind, task_id))

    def finished(self, section: Section) -> bool:
        return section.id in self.readings and self.readings[section.id].finished

    def attempts_at(self, kind: str, task_id: str) -> list[Standing]:
        return self._standings_by_task.get((kind, task_id), [])

    @cached_property
    def _evidence(self) -> Evidence:
        with transaction() as records:
            return load_evidence(records)

    @cached_property
    def _standings_by_task(self) -> dict[tuple[str, str], list[Standing]]:
        by_task: dict[tuple[str, str], list[Standing]] = defaultdict(list)
        for standing in self.standings:
            by_task[standing.key.kind, standing.key.task_id].append(standing)
        return by_task

    @cached_property
    def _cards_by_section(self) -> dict[str | None, list[CardState]]:
        by_section = defaultdict(list)
        for state in self.deck.states:
            by_section[self.card_sections[state.card_id]].append(state)
        return by_section


def load_overview() -> Overview:
    content = course()
    with transaction() as records:
        sections = card_sections()
        # The learner's own cards first: they were written to be learnt now.
        card_ids = sorted(sections, key=content.cards.__contains__)
        readings, slips = load_readings(records), load_slips(records)
        deck = load_deck(records, card_ids, now())
    slips = [
        slip
        for slip in slips
        if slip.exercise_id in content.exercises
        and content.exercises[slip.exercise_id].slip_title(slip.name, "en")
    ]
    unread, slipped_at = _unread_cards(content, readings), _slipped_cards(content, slips)
    return Overview(readings, slips, sections, replace(deck, unread=unread, slipped_at=slipped_at))


@cache
def related_cards(content: Course, passage: str) -> list[str]:
    """A passage's cards or, if it has none, one from each passage of its section."""
    cards = content.section_of(passage).cards
    its_own = [card.id for card in cards if card.passage == passage]
    return its_own or list({card.passage: card.id for card in reversed(cards)}.values())


def _slipped_cards(content: Course, slips: list[Slip]) -> dict[str, datetime]:
    exercises = content.exercises
    return {
        card_id: slip.made_at
        for slip in reversed(slips)
        for card_id in related_cards(content, exercises[slip.exercise_id].slip_passage(slip.name))
    }


def _unread_cards(content: Course, readings: dict[str, Reading]) -> set[str]:
    first = next(iter(content.sections))
    opened = {i: readings[i] for i in readings if i in content.sections}
    opened = opened or {first: Reading(first, finished=False)}
    return set(content.cards).difference(*(_reached(content, i, opened[i]) for i in opened))


@lru_cache(maxsize=1024)
def _reached(content: Course, section_id: str, reading: Reading) -> list[str]:
    """Opening a section releases its first cards, and reading on releases the rest."""
    section = content.sections[section_id]
    passages = [section.id, *(heading.number for heading in section.headings["en"])]
    place = {passage: number for number, passage in enumerate(passages)}
    places = {card.id: place.get(card.passage, 0) for card in section.cards}
    reached = len(passages) if reading.finished else place.get(reading.passage, 0)
    reached = max(reached, min(places.values(), default=0))
    return [card_id for card_id in places if places[card_id] <= reached]
