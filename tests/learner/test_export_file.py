"""Reading an export: the forms that people save it in, and all that can be wrong with it."""

import gzip
import json
import re
from pathlib import Path
from string import Formatter

import polib
import pytest

from study import course
from study.files import LANGUAGES, LOCALES
from study.learner import transfer
from study.learner.transfer.reading import SIZE_LIMIT, read_export
from study.notation.reason import Unreadable


def read(content):
    return read_export(content, course.load())


def refusal(content):
    with pytest.raises(Unreadable) as raised:
        read(content)
    reason = raised.value.reason
    for lang in LANGUAGES:
        wording = polib.pofile(LOCALES / lang / "reasons" / "data.po").find(reason.code).msgstr
        assert {field[1] for field in Formatter().parse(wording)} - {None} == set(reason.values)
    return reason.code.removeprefix("import_")


def edited(sample, path, value):
    document = part = json.loads(sample)
    *steps, last = (int(step) if step.lstrip("-").isdigit() else step for step in path.split("."))
    for step in steps:
        part = part[step]
    part[last] = value
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: json.dumps(json.loads(text), indent=4, sort_keys=True).encode(),
        lambda text: text.replace('"grade":3', '"grade":3.0').encode(),
        lambda text: text.replace('"grade":null,', "").encode(),
        lambda text: text.replace('Z"', '+00:00"').encode(),
    ],
)
def test_a_file_saved_another_way_reads_the_same(sample, resave):
    resaved = resave(sample.decode())
    assert resaved != sample and read(resaved) == read(sample)


def test_a_file_cut_short_anywhere_is_said_to_be(sample):
    ends = [*range(40, len(sample) - 2, 211), *(m.end() for m in re.finditer(b"}", sample[:-3]))]
    for end in ends:
        with pytest.raises(Unreadable, match="cut_short"):
            read(sample[:end])


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda _: b" \n", "empty"),
        (lambda _: b"claims,exposure\n1,2\n", "not_an_export"),
        (lambda _: b"[1, 2]", "not_an_export"),
        (lambda _: b"\xff\xd8\xff\xe0", "not_an_export"),
        (lambda _: b"SQLite format 3\0", "is_backup"),
        (lambda _: gzip.compress(bytes(10**7)), "is_archive"),
        (lambda sample: sample[:-40], "cut_short"),
        (lambda sample: sample[: sample.index("ל".encode()) + 1], "cut_short"),
        (lambda sample: b"```json\n" + sample + b"```", "not_json"),
        (lambda sample: sample.replace(b'"tables":', b'"tables"'), "not_json"),
        (lambda sample: sample.decode().encode("cp1255", "replace"), "not_utf8"),
        (lambda sample: sample.ljust(SIZE_LIMIT + 1), "too_large"),
        (lambda sample: sample[:-2] + b',"x":[' + b"[]," * 3_000_000 + b"[]]}", "not_an_export"),
        (lambda sample: sample[:-2] + b',"x":' + b"[" * 9999 + b"]" * 9999 + b"}", "not_an_export"),
        (lambda sample: sample[:-2] + b',"x":' + b"9" * 9999 + b"}", "not_an_export"),
    ],
)
def test_what_is_not_an_export_is_named(sample, make, code):
    assert refusal(make(sample)) == code


@pytest.mark.parametrize(
    ("path", "value", "code"),
    [
        ("version", 2, "newer"),
        ("version", "1", "bad_part"),
        ("tables", [], "bad_part"),
        ("left_out", 3, "bad_part"),
        ("tables.reviews", {}, "bad_part"),
        ("tables.accounts", [], "unknown_part"),
        ("tables.reviews.0.learner_id", 2, "unknown_part"),
        ("tables.reviews.0", [1], "not_a_row"),
        ("tables.reviews.0.grade", 5, "wants_whole_number"),
        ("tables.reviews.0.grade", True, "wants_whole_number"),
        ("tables.reviews.0.version", 2, "repeated"),
        ("tables.reviews.0.card_id", None, "wants_value"),
        ("tables.reviews.0.card_id", "x" * 3000, "wants_text"),
        ("tables.reviews.0.day", "9999-12-31", "wants_day"),
        ("tables.reviews.0.day", "01/02/2027", "wants_day"),
        ("tables.reviews.0.made_at", "2027-01-02T10:00:00", "wants_time"),
        ("tables.reviews.0.made_at", "0001-01-01T00:00:00+14:00", "wants_time"),
        ("tables.readings.0.finished", "no", "wants_truth"),
        ("tables.attempts.0.kind", "essay", "wants_choice"),
        ("tables.attempts.0.seed", 2**63, "wants_whole_number"),
        ("tables.attempts.0.draft", {"lines": 3}, "wants_shape"),
        ("tables.attempts.0.draft", {"box": "y"}, "wants_shape"),
        ("tables.attempts.0.numbers", {"n": float("nan")}, "wants_shape"),
        ("tables.attempts.0.numbers", json.loads('{"a":' * 50 + "1" + "}" * 50), "wants_shape"),
        ("tables.attempts.2.numbers", {"N": [30, 90], "E": [0, "x"]}, "bad_question"),
        ("tables.attempts.2.numbers.context", r"$\DeclareMathOperator{\log}{x}$", "bad_question"),
        ("tables.attempts.2.numbers.context", "[here](https://example.org)", "bad_question"),
        ("tables.submissions.0.task_id", "gone", "orphan"),
        ("tables.submissions.0.marks", 99, "bad_marks"),
        ("tables.tries.0.out_of", 0, "bad_marks"),
        ("tables.exams.0.marks", None, "bad_marks"),
        ("tables.exams.0.paper", [], "bad_question"),
        ("tables.exams.0.paper.0.0.marks", "five", "bad_question"),
    ],
)
def test_a_wrong_value_is_named(sample, path, value, code):
    assert refusal(edited(sample, path, value)) == code


def test_the_catalogues_have_exactly_the_codes_in_use():
    folder = Path(transfer.__file__).parent
    sources = [*folder.glob("*.py"), folder.parents[1] / "web" / "data.py"]
    used = {
        code for path in sources for code in re.findall(r'"(import_\w+)"', path.read_text("utf-8"))
    }
    for lang in LANGUAGES:
        assert {e.msgid for e in polib.pofile(LOCALES / lang / "reasons" / "data.po")} == used
