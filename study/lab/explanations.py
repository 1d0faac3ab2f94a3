"""What the numbers in a summary mean: content/lab.en.md and content/lab.he.md.

A block is `@topic`, a sentence with {placeholders}, and then Markdown that holds in any model. A
block with only a sentence shares the Markdown of the next. The last § in it is the topic's section.
"""

import re
from dataclasses import dataclass
from functools import cache

from study.course.text import read, split_blocks
from study.files import CONTENT


@dataclass(frozen=True)
class Explanation:
    sentence: str
    background: str

    @property
    def passage(self) -> str:
        return str(re.findall(r"§(\d+(?:\.\d+)?)", self.background)[-1])


@cache
def explanations(lang: str) -> dict[str, Explanation]:
    found, background = {}, ""
    for topic, text in reversed(split_blocks(read(CONTENT / f"lab.{lang}.md"))[1:]):
        sentence, _, own = text.markdown.partition("\n\n")
        background = own or background
        found[topic.markdown] = Explanation(sentence, background)
    return found
