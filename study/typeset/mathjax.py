"""MathJax, run inside this process. Give it only TeX that our content or our parser produced:
a definition in one formula would outlive it and change all later ones."""

import atexit
import threading
from collections.abc import Sequence
from functools import cache
from html import escape

from py_mini_racer import MiniRacer, init_mini_racer

from study.files import STATIC
from study.typeset.formulas import Formula

# A display is set for a column of each of these widths in pixels; the stylesheet shows one.
WIDE, NARROW = 590, 290
TIMEOUT_SECONDS = 20

_one_call_at_a_time = threading.Lock()

# Here, in the main thread: where the processor has memory protection keys, V8 crashes any thread
# that does not descend from the one that initialised it.
init_mini_racer(ignore_duplicate_init=True)


class TexError(ValueError):
    def __init__(self, tex: str, message: str) -> None:
        super().__init__(f"{message} in ${tex}$")


@cache
def _engine() -> MiniRacer:
    engine = MiniRacer()
    engine.eval((STATIC / "vendor" / "mathjax.js").read_text(encoding="utf-8"))
    return engine


@atexit.register
def _close() -> None:
    """An engine left open hangs the interpreter at exit. The lock is kept, to stop further use."""
    _one_call_at_a_time.acquire()
    if _engine.cache_info().currsize:
        _engine().close()


def typeset(formulas: Sequence[Formula]) -> list[str]:
    """The HTML of each formula, from one call to the engine."""
    jobs = list(
        dict.fromkeys(
            (formula.tex, formula.display, width)
            for formula in formulas
            for width in ((WIDE, NARROW) if formula.display else (WIDE,))
        )
    )
    if not jobs:
        return []
    with _one_call_at_a_time:
        results = _engine().call("typeset", jobs, timeout_sec=TIMEOUT_SECONDS)
    html = {}
    for job, result in zip(jobs, results, strict=True):
        if "error" in result:
            raise TexError(job[0], result["error"])
        html[job] = result["html"]

    def wrapped(formula: Formula) -> str:
        body = html[formula.tex, formula.display, WIDE]
        narrow = html.get((formula.tex, formula.display, NARROW), body)
        if narrow != body:
            body = f'<span class="wide">{body}</span><span class="narrow">{narrow}</span>'
        kind = "math display" if formula.display else "math"
        return f'<span class="{kind}" dir="ltr" data-tex="{escape(formula.tex)}">{body}</span>'

    return [wrapped(formula) for formula in formulas]
