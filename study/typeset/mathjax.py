"""MathJax, run inside this process. Give it only TeX that our content or our parser produced:
a definition in one formula would outlive it and change all later ones."""

import atexit
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from html import escape

from py_mini_racer import MiniRacer, init_mini_racer

from study.files import STATIC
from study.typeset.formulas import Formula

# The widths of a reading column and of a phone, in pixels.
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
    # Made in a thread of its own, or it would tie itself to any event loop that the caller has.
    with ThreadPoolExecutor(1) as elsewhere:
        engine = elsewhere.submit(MiniRacer).result()
    engine.eval((STATIC / "vendor" / "mathjax.js").read_text(encoding="utf-8"))
    return engine


@atexit.register
def _close() -> None:
    """An engine left open hangs the interpreter at exit. The lock is kept, to stop further use."""
    _one_call_at_a_time.acquire()
    if _engine.cache_info().currsize:
        _engine().close()


def typeset(formulas: Sequence[Formula]) -> list[str]:
    """The HTML of each formula. A display that a phone must break is also set for a wide column."""
    html = _convert(formulas, NARROW)
    broken = [each for each in html if each.display and "<mjx-linestack" in html[each]]
    for formula, wide in _convert(broken, WIDE).items():
        html[formula] = (
            f'<span class="wide">{wide}</span><span class="narrow">{html[formula]}</span>'
        )
    return [
        f'<span class="{"math display" if formula.display else "math"}" dir="ltr" '
        f'data-tex="{escape(formula.tex)}">{html[formula]}</span>'
        for formula in formulas
    ]


def _convert(formulas: Sequence[Formula], width: int) -> dict[Formula, str]:
    if not formulas:
        return {}
    jobs = [(formula.tex, formula.display, width) for formula in formulas]
    with _one_call_at_a_time:
        results = _engine().call("typeset", jobs, timeout_sec=TIMEOUT_SECONDS)
    html = {}
    for formula, result in zip(formulas, results, strict=True):
        if "error" in result:
            raise TexError(formula.tex, result["error"])
        html[formula] = result["html"]
    return html
