"""The course: content/ as chapters, sections, cards, derivation tasks and exercises."""

from study.course.cards import Card
from study.course.exercises import Exercise
from study.course.loading import load
from study.course.model import Chapter, Course, Embed, Section
from study.course.text import ContentError, Text

__all__ = [
    "Card",
    "Chapter",
    "ContentError",
    "Course",
    "Embed",
    "Exercise",
    "Section",
    "Text",
    "load",
]
