import shutil

import pytest

from study.course.check import check_content
from study.files import CONTENT

CARD = """[one]
passage = "1.1"
question.en = 'What is $x$?'
answer.en = 'This.'
question.he = 'מהו $x$?'
answer.he = 'זה.'
"""


@pytest.fixture
def course(tmp_path):
    """A small course with nothing wrong in it."""
    section = tmp_path / "1" / "1"
    section.mkdir(parents=True)
    (tmp_path / "1" / "chapter.toml").write_text('title.en = "A"\ntitle.he = "א"', "utf-8")
    (section / "en.md").write_text("# T\n\nSummary.\n\n## 1.1 H\n\nSee §1.1: $a$, 5%.\n", "utf-8")
    (section / "he.md").write_text("# כ\n\nתקציר.\n\n## 1.1 כ\n\nראו §1.1: $a$, 5%.\n", "utf-8")
    (section / "cards.toml").write_text(CARD, "utf-8")
    return tmp_path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
    return text[: text.index(old)].count("\n") + 1


def reported(course, path, line, words):
    return any(p.startswith(f"{path}:{line}: ") and words in p for p in check_content(course))


def test_a_sound_course_has_no_problems_even_as_notepad_saves_it(course):
    for path in course.rglob("*.*"):
        path.write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert check_content(course) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("en.md", "$a$", r"$\nope$", "Undefined control sequence"),
        ("he.md", "$a$", "$b$", "the formula $b$ is only in the 'he' text"),
        ("he.md", "5%", "6%", "the number 6 is only in the 'he' text"),
        ("en.md", "$a$", r"$a$ and $\mu", "outside any formula"),
        ("en.md", "§1.1", "§9.9", "the link to §9.9 leads nowhere"),
        ("he.md", "ראו", "[ראו](derivation:nope)", "derivation:nope leads nowhere"),
        ("en.md", "See", "[See](other.md)", "other.md leads nowhere"),
        ("en.md", "See", "@example nope\nSee", "no example called nope"),
        ("en.md", "## 1.1", "## 2.1", "does not belong in §1"),
        ("he.md", "## 1.1", "## 1.2", "subsection 1.2 is only in"),
        ("en.md", "# T", "T", "must open with"),
        ("cards.toml", "מהו $x$", "מהו $x^$", "Missing superscript"),
        ("cards.toml", "'This.'", "'This.", "Found invalid character"),
    ],
)
def test_a_fault_is_reported_at_its_line(course, name, old, new, words):
    path = course / "1" / "1" / name
    assert reported(course, path, edit(path, old, new), words)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("answer.he = 'זה.'", "", 1, "answer.he is missing"),
        ('"1.1"', '"1.7"', 3, "§1.7 does not exist"),
        ("[one]", "[One_1]", 3, "may hold only"),
    ],
)
def test_a_faulty_card_is_reported_at_the_card(course, old, new, line, words):
    path = course / "1" / "1" / "cards.toml"
    edit(path, old, new)
    assert reported(course, path, line, words)


def test_a_missing_language_is_reported(course):
    path = course / "1" / "1" / "he.md"
    path.unlink()
    assert reported(course, path, 1, "missing")


def test_a_file_in_a_legacy_encoding_is_reported(course):
    path = course / "1" / "1" / "he.md"
    path.write_bytes(path.read_text("utf-8").encode("cp1255"))
    assert reported(course, path, 1, "UTF-8")


def test_an_id_used_in_two_sections_is_reported(course):
    shutil.copytree(course / "1" / "1", course / "1" / "2")
    assert reported(course, course / "1" / "2" / "cards.toml", 3, "card one is already at")


def test_an_exercise_needs_every_block_and_value(course):
    folder = course / "1" / "1" / "exercises"
    folder.mkdir()
    for path in CONTENT.glob("1/8/exercises/area-frequency.*"):
        shutil.copy(path, folder)
    edit(folder / "area-frequency.he.md", "@slip lost_two", "@slip lost_three")
    edit(folder / "area-frequency.en.md", "<<N[1]>>", "<<claims>>")
    assert reported(course, folder / "area-frequency.he.md", 1, "@slip lost_two is missing")
    assert reported(course, folder / "area-frequency.en.md", 3, "'claims' is undefined")
