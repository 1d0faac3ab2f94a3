"""A figure: its plot, joined with its texts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from study.course.text import ContentError, Text
from study.figures import Picture, Plot
from study.typeset import find_formulas


@dataclass(frozen=True)
class Figure:
    id: str
    section: str
    plot: Plot
    title: Mapping[str, Text]
    blocks: Mapping[str, Mapping[str, Text]]  # by language, then by name: "axis mu"

    def needed_blocks(self, picture: Picture) -> list[str]:
        names = ["caption", "readout", "alternative"]
        names += [f"control {control.name}" for control in self.plot.controls]
        names += [f"option {option}" for choice in self.plot.choices for option in choice.options]
        names += [f"axis {axis.name}" for panel in picture.panels for axis in (panel.x, panel.y)]
        return names + [f"legend {name}" for name in picture.legend]

    def check_plain_text(self) -> Iterator[ContentError]:
        """What changes with every move is never typeset, so it can hold no formula."""
        for blocks in self.blocks.values():
            if (text := blocks.get("alternative")) and find_formulas(text.markdown):
                yield text.error("@alternative is read aloud, so it cannot hold a formula")
            if text := blocks.get("readout"):
                for label, value in readings(text):
                    if not label or "<<" in label or find_formulas(value):
                        problem = (
                            "a read-out line is 'label: <<value>>', with TeX only in the label"
                        )
                        yield text.error(problem, text.markdown.find(value))


def readings(readout: Text) -> list[tuple[str, str]]:
    """The label and the value on each line of a read-out."""
    lines = (line for line in readout.markdown.splitlines() if line and not line.startswith("<%"))
    return [(label, value) for label, _, value in (line.rpartition(": ") for line in lines)]
