import pytest

from study import course
from study.course.search import Index
from study.course.terms import link_terms


@pytest.fixture(scope="module")
def index():
    return Index(course.load())


def passages(index, query):
    return [hit.passage for hit in index.search(query, "he").hits]


@pytest.mark.parametrize(
    ("query", "passage"),
    [
        ("variance function", "1.2"),
        ("פונקציית השונות", "1.2"),
        ("פונקצית שונות", "1.2"),  # defective spelling, no article
        ("ובפונקציית השונות", "1.2"),
        ("פוּנְקְצִיַּת הַשּׁוֹנוּת", "1.2"),
        ("\u200fהמנבא הלינארי", "2.2"),
        ("אינטרקציה", "2.4"),
        ("אינטראקציות", "2.4"),
        ("interactions", "2.4"),
        ("דיוויאנס מתוקנן", "5.2"),
        ("דויאנס מתקנן", "5.2"),
        ("ה-offset", "3.1"),
        ("PEARSON'S resid", "6.1"),
        ("לוג׳יט", "2.3"),
        ("over-dispersion", "6.4"),
        ("loglikelihood", "4"),
        ("נראות מקסימלית", "4"),
        ("akaike", "5.4"),
        ("5.3", "5.3"),
        ("§7.2", "7.2"),
    ],
)
def test_a_passage_is_among_the_first_however_it_is_spelt(index, query, passage):
    assert passage in passages(index, query)[:3]


@pytest.mark.parametrize(
    ("british", "american"),
    [
        ("generalised", "generalized"),
        ("modelled", "modeled"),
        ("maximise", "maximize"),
        ("theta", "θ"),
        ("סטייה", "סטיה"),
    ],
)
def test_both_spellings_find_the_same(index, british, american):
    assert passages(index, british) == passages(index, american) != []


@pytest.mark.parametrize("query", ["", "  ", "$$ ** (", "zebra", "deviance zebra", "\u05b8"])
def test_what_is_not_there_finds_nothing(index, query):
    assert passages(index, query) == []


def test_a_term_is_offered_and_the_excerpt_is_in_the_language_that_matched(index):
    results = index.search("חשיפה", "en")
    assert results.terms[0].id == "exposure"
    assert results.hits[0].lang == "he" and "חשיפה**" in results.hits[0].excerpt


def test_only_the_first_use_of_a_term_in_running_text_is_linked():
    markdown = (
        r"## Deviance"
        "\n"
        r"`offset` $\mathrm{AIC}$ scaled deviance, a deviance, a deviance; בחשיפה"
    )
    assert link_terms(markdown, course.load(), "en") == (
        "## Deviance\n"
        r"`offset` $\mathrm{AIC}$ [scaled deviance](/en/glossary#scaled-deviance), "
        "a [deviance](/en/glossary#deviance), a deviance; [בחשיפה](/en/glossary#exposure)"
    )


@pytest.mark.parametrize("lang", ["he", "en"])
def test_every_task_is_found_by_its_title(index, lang):
    for section in course.load().sections.values():
        for kind, task in section.tasks:
            title = getattr(task.title[lang], "markdown", task.title[lang])
            found = [(kind, each.id) for kind, each in index.search(title, lang).tasks]
            assert (kind, task.id) in found, title
