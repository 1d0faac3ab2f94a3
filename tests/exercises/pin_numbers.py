"""Adds samples of today's draws to stored_numbers.jsonl. Run it before a release:

python -m tests.exercises.pin_numbers
"""

import json
from collections import defaultdict
from pathlib import Path

from study import course

PATH = Path(__file__).parent / "stored_numbers.jsonl"
SEEDS = range(60)


def features(numbers):
    """The keys, and the words that choose a text's branches."""
    return {(key, value if isinstance(value, str) else "") for key, value in numbers.items()}


def main():
    samples = [json.loads(line) for line in PATH.read_text("utf-8").splitlines()]
    covered = defaultdict(set)
    for sample in samples:
        covered[sample["id"]] |= features(sample["numbers"])
    for name, exercise in course.load().exercises.items():
        drawn = [exercise.pose(seed) for seed in SEEDS]
        while True:
            best = max(drawn, key=lambda posed: len(features(posed.numbers) - covered[name]))
            if features(best.numbers) <= covered[name]:
                break
            covered[name] |= features(best.numbers)
            parts, marks = best.question.parts, best.question.marks
            answers = {box: text for part in parts for box, text in part.own_answers.items()}
            samples.append(
                {"id": name, "numbers": best.numbers, "answers": answers, "marks": marks}
            )
    lines = (json.dumps(sample, separators=(",", ":")) for sample in samples)
    PATH.write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main()
