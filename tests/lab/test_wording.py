import re
from pathlib import Path

import polib

from glm.messages import ERRORS, WARNINGS
from study import course
from study.files import LOCALES
from study.lab.explanations import explanations
from study.lab.fitting import PLACEHOLDER

ROOT = Path(__file__).parents[2]


def placeholders(text):
    return set(re.findall(r"\{(\w+)\}", text))


def catalogue(path):
    return {entry.msgid: placeholders(entry.msgstr) for entry in polib.pofile(str(LOCALES / path))}


def test_both_languages_word_just_the_codes_in_use():
    paths = [*ROOT.glob("study/lab/*.py"), *ROOT.glob("study/web/lab*.py")]
    source = "".join(path.read_text("utf-8") for path in paths)
    english = catalogue("en/reasons/lab.po")
    assert english == catalogue("he/reasons/lab.po")
    assert set(english) == set(re.findall(r'(?:Note|Refusal)\(\s*"(lab_\w+)"', source))


def test_every_message_of_the_engine_has_its_hebrew():
    wordings = (PLACEHOLDER.sub(r"{\1}", wording) for wording in (ERRORS | WARNINGS).values())
    assert catalogue("he/reasons/lab-engine.po") == {each: placeholders(each) for each in wordings}


def test_an_explanation_quotes_the_same_values_and_section_in_both_languages():
    passages = course.load().passages
    for topic, english in explanations("en").items():
        hebrew = explanations("he")[topic]
        assert placeholders(english.sentence) == placeholders(hebrew.sentence)
        assert english.passage == hebrew.passage and english.passage in passages
