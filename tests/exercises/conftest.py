import pytest

from study.exercises import GENERATORS
from study.exercises.drawing import number_parts


@pytest.fixture
def posed():
    def pose(exercise, seed):
        """The question's values, and the answer to each of its numbers."""
        generator = GENERATORS[exercise]
        question = generator.pose(generator.draw(seed))
        return question.values, {part.id: part.answer for part in number_parts(question.parts)}

    return pose
