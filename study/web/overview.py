"""The course joined with the learner's progress, for the pages that list it."""

from dataclasses import dataclass

from study.course import Section
from study.learner.attempts import Standing, load_standings
from study.learner.drill import Deck, load_deck
from study.learner.reading import Reading, load_readings
from study.web.context import course, now, transaction


@dataclass(frozen=True)
class Overview:
    readings: dict[str, Reading]
    deck: Deck
    standings: list[Standing]

    @property
    def opened(self) -> list[Section]:
        """The sections that have been opened, the latest first."""
        return [course().sections[i] for i in reversed(self.readings) if i in course().sections]

    @property
    def deck_in_play(self) -> Deck:
        """Every card already met, and the new ones of sections read and of the one being read."""
        current = next(iter(self.opened or course().sections.values()))
        sections = [current, *filter(self.finished, self.opened)]
        ids = {card.id for section in sections for card in section.cards}
        return Deck([s for s in self.deck.states if s.version or s.card_id in ids], self.deck.day)

    def deck_of(self, section: Section) -> Deck:
        ids = {card.id for card in section.cards}
        return Deck([state for state in self.deck.states if state.card_id in ids], self.deck.day)

    def latest(self, kind: str, task_id: str) -> Standing | None:
        return next(iter(self._attempts_at(kind, task_id)), None)

    def solved(self, kind: str, task_id: str) -> bool:
        return any(standing.complete for standing in self._attempts_at(kind, task_id))

    def finished(self, section: Section) -> bool:
        return section.id in self.readings and self.readings[section.id].finished

    def _attempts_at(self, kind: str, task_id: str) -> list[Standing]:
        return [s for s in self.standings if (s.key.kind, s.key.task_id) == (kind, task_id)]


def load_overview() -> Overview:
    with transaction() as records:
        deck = load_deck(records, course().cards, now())
        return Overview(load_readings(records), deck, load_standings(records))
