"""The exercise generators, by the id under which content/ holds their texts."""

from study.exercises import frequency
from study.exercises.model import Generator, Numbers, Question

GENERATORS = {
    "area-frequency": Generator(frequency.draw_two_areas, frequency.pose_two_areas),
}

__all__ = ["GENERATORS", "Generator", "Numbers", "Question"]
