"""How long marking takes: answers against math-verify and SymPy, and whole derivations.

Run it from the project's root; docs/marking-figures.md has the commands and the method.
"""

import json
import re
import statistics
import sys
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import math_verify
import sympy
from math_verify import parser as math_verify_parser
from sympy.core.cache import clear_cache

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from study.marking import DerivationTask, compare_formulas, mark_derivation  # noqa: E402
from study.notation import arithmetic  # noqa: E402

CASES = ROOT / "tests" / "marking"
ROUNDS = 5
ASSUMPTIONS = {
    "real": {"real": True},
    "positive": {"positive": True},
    "negative": {"negative": True},
    "unit": {"positive": True},
    "count": {"positive": True, "integer": True},
}

Case = Mapping[str, Any]


def read_cases(name: str) -> list[Case]:
    return [json.loads(line) for line in (CASES / name).read_text(encoding="utf-8").splitlines()]


def in_sympy(text: str, case: Case) -> Any:
    names = {name: sympy.Symbol(name, **ASSUMPTIONS[of]) for name, of in case["symbols"].items()}
    names |= {"abs": sympy.Abs, "e": sympy.E, "choose": sympy.binomial}
    names["lambda_"] = names.get("lambda")  # a keyword of Python, which SymPy's parser runs
    return sympy.sympify(re.sub(r"\blambda\b", "lambda_", text), names, rational=True)


def markers(case: Case) -> dict[str, Callable[[], bool]]:
    """A peer gets the answer already tidied into its own notation, and the expected one parsed."""
    expected = in_sympy(case["expected"], case)
    gold = math_verify.parse(f"${sympy.latex(expected, ln_notation=True)}$")
    tex = f"${sympy.latex(in_sympy(case['meaning'], case), ln_notation=True)}$"
    return {
        "GLM Study": lambda: (
            compare_formulas(case["expected"], case["answer"], case["symbols"]).verdict == "equal"
        ),
        "math-verify": lambda: bool(math_verify.verify(gold, math_verify.parse(tex))),
        "SymPy simplify": lambda: sympy.simplify(in_sympy(case["meaning"], case) - expected) == 0,
        "SymPy equals": lambda: bool(in_sympy(case["meaning"], case).equals(expected)),
    }


def forget_answers() -> None:
    """A learner's answer is new to the marker, so no round may reuse the last one's results."""
    clear_cache()
    for function in (*vars(math_verify_parser).values(), *vars(arithmetic).values()):
        if hasattr(function, "cache_clear"):
            function.cache_clear()


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = process_time()
    result = work()
    return 1000 * (process_time() - start), result


def report(name: str, rounds: Sequence[Sequence[float]], right: int) -> None:
    each = [statistics.median(times) for times in rounds]
    slowest = statistics.quantiles(each, n=100, method="inclusive")[98]
    print(f"| {name} | {statistics.median(each):.2f} | {slowest:.1f} | {right} of {len(each)} |")


def answers() -> None:
    cases = [case for case in read_cases("answers.jsonl") if case["meaning"]]
    prepared = [markers(case) for case in cases]
    times: dict[str, list[list[float]]] = {name: [[] for _ in cases] for name in prepared[0]}
    right: dict[str, set[int]] = {name: set() for name in times}
    for _ in range(ROUNDS):
        for name in times:
            forget_answers()
            for at, case in enumerate(cases):
                taken, is_equal = timed(prepared[at][name])
                times[name][at].append(taken)
                if is_equal == (case["verdict"] == "equal"):
                    right[name].add(at)
    for name in times:
        report(name, times[name], len(right[name]))


def derivations() -> None:
    tasks = {
        path.stem: DerivationTask.from_data(path.stem, tomllib.loads(path.read_text("utf-8")))
        for path in ROOT.glob("content/*/*/derivations/*.toml")
    }
    cases = read_cases("derivations.jsonl")
    marking = [partial(mark_derivation, tasks[case["derivation"]], case["lines"]) for case in cases]
    rounds = []
    for _ in range(ROUNDS):
        forget_answers()
        rounds.append([timed(mark)[0] for mark in marking])
    right = sum(
        (marked.verdict, marked.first_wrong_line) == (case["expect"], case["first_wrong_line"])
        for case, marked in zip(cases, (mark() for mark in marking), strict=True)
    )
    report("Derivations", list(zip(*rounds, strict=True)), right)


if __name__ == "__main__":
    print("| Marker | Median, ms | 99th percentile, ms | Right |\n|---|---|---|---|")
    answers()
    derivations()
