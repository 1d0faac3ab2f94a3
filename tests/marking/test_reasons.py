"""Any text gives a verdict or a message, and both languages can word every message."""

import ast
import re
from pathlib import Path
from random import Random

import polib
import pytest

from study.marking import (
    Unreadable,
    compare_formulas,
    mark_derivation,
    mark_guided,
    mark_number,
    read_number,
)
from study.marking.family import MISSHAPEN
from study.typeset import Formula, sentence

ROOT = Path(__file__).parents[2]
ENGLISH, HEBREW = (
    {
        entry.msgid: set(re.findall(r"\{(\w+)\}", entry.msgstr))
        for name in ("maths", "code")
        for entry in polib.pofile(ROOT / "locales" / language / "reasons" / f"{name}.po")
        if entry.msgstr
    }
    for language in ("en", "he")
)
PIECES = [
    *"+-*/^!%'|,;:.=<>_()[]{}#\\ 0129yYeEdCabcflntpxMKV²₁½√∂∫θμ≈שو\u0302\u200f\ud800\n\0ſİ٣",
    *("mu", "theta", "phi", "log", "exp", "Gamma", "choose", "Var", "int", "dy", "so", "hat"),
    *(r"\frac", r"\binom", r"\sqrt", r"\left(", "d/dtheta", "1,234", "1e999", "9^9", "=>", "(y)"),
    *(
        "sum",
        "Σ",
        "prod_{i=1}^n",
        "_j",
        "const",
        "∝",
        "≠",
        "let u = ",
        "u",
        " the ",
        " לכן ",
        "t = 0",
    ),
]


def codes_in_source():
    paths = [*ROOT.glob("study/notation/*.py"), *ROOT.glob("study/marking/*.py")]
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in paths)
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    makers = re.compile(r"Reason|Unreadable|.*\.refusal|super\(\)\.__init__")
    return {
        call.args[0].value
        for call in calls
        if call.args
        and isinstance(call.args[0], ast.Constant)
        and makers.fullmatch(ast.unparse(call.func))
    } | set(MISSHAPEN.values())


def test_the_catalogues_hold_every_code_with_the_same_placeholders():
    assert ENGLISH == HEBREW
    assert set(ENGLISH) == codes_in_source()


def assert_can_be_worded(reason):
    if reason:
        assert ENGLISH[reason.code] <= set(reason.values), reason
        assert str(reason.values).isprintable()


def spoil(text, random):
    for _ in range(random.randint(0, 3)):
        at = random.randint(0, len(text))
        text = text[:at] + random.choice(PIECES) + text[at + random.randint(0, 3) :]
    return text


@pytest.mark.parametrize("seed", range(4))
def test_any_answer_gets_a_verdict(seed):
    random = Random(seed)
    for _ in range(400):
        noise = "".join(random.choices(PIECES, k=random.randint(1, 6)))
        formula = random.choice([noise, spoil("V = y log(mu)/2 - |mu|^2", random)])
        assert_can_be_worded(compare_formulas("y", formula, {"y": "count", "mu": "real"}).reason)
        try:
            typed = read_number(random.choice([noise, spoil("D = -1,234*10^2", random)]))
        except Unreadable as error:
            assert_can_be_worded(error.reason)
        else:
            assert mark_number(typed, 0.314159) != "right"


@pytest.mark.parametrize("seed", range(4))
def test_any_script_gets_a_verdict(tasks, seed):
    random = Random(seed)
    for id in sorted(tasks) * 3:
        lines = [spoil(line, random) for line in tasks[id].model_answer]
        assert len(mark_guided(tasks[id], lines).lines) == len(lines)
        random.shuffle(lines)
        marked = mark_derivation(tasks[id], lines)
        assert len(marked.lines) == len(lines)
        for reason in (marked.reason, *(line.reason for line in marked.lines)):
            assert_can_be_worded(reason)
        assert all(line.reason for line in marked.lines if line.status in ("false", "unreadable"))


@pytest.mark.parametrize("lang", ["en", "he"])
def test_a_list_is_worded_as_separate_formulas(lang):
    listed = sentence("{at}", {"at": (Formula("y = 2"), Formula("n = 3"))}, lang)
    assert listed == sentence("{a}, {b}", {"a": Formula("y = 2"), "b": Formula("n = 3")}, lang)
