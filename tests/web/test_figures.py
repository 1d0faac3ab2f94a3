import re
import shutil

import pytest

from study import course, web
from study.course.check import check_content
from study.course.loading import read_course
from study.figures import PLOTS
from study.files import CONTENT, LANGUAGES
from study.typeset import prose

FRAGMENT = {"X-Fragment": "1"}
every_figure = pytest.mark.parametrize("figure_id", PLOTS)


def readout(html):
    return [re.sub("<.*?>", "", value) for value in re.findall("<dd>(.*?)</dd>", html)]


@pytest.fixture
def small_course(tmp_path):
    """One section, which shows the interaction figure."""
    section = tmp_path / "content" / "1" / "1"
    (section / "figures").mkdir(parents=True)
    shutil.copy(CONTENT / "1" / "chapter.toml", section.parent)
    for lang, title in course.load().figures["interaction"].title.items():
        shutil.copy(title.path, section / "figures")
        (section / f"{lang}.md").write_text("# T\n\nSummary.\n\n@figure interaction\n", "utf-8")
    return tmp_path / "content"


@every_figure
def test_every_extreme_reads_the_same_finite_numbers_in_both_languages(client, figure_id):
    lines = len(readout(client.get(f"/en/figures/{figure_id}").text))
    for settings in PLOTS[figure_id].extremes():
        hebrew, english = (
            client.get(f"/{lang}/figures/{figure_id}", query_string=settings, headers=FRAGMENT).text
            for lang in LANGUAGES
        )
        assert readout(hebrew) == readout(english)
        assert len(readout(english)) == lines > 0
        assert all(re.fullmatch(r"−?\d+(\.\d+)?%?|—", value) for value in readout(english))
        assert not re.search(r"\b(nan|inf)\b|&lt;&lt;", hebrew + english, re.IGNORECASE)


@every_figure
@pytest.mark.parametrize("bad", ["", "nan", "-inf", "1e999", "9" * 5000, "<b>", "\0", "1,5"])
def test_a_bad_value_still_gives_a_picture(client, figure_id, bad):
    query = {control.name: bad for control in PLOTS[figure_id].controls} | {"unknown": bad}
    page = client.get(f"/en/figures/{figure_id}", query_string=query)
    assert page.status_code == 200
    assert readout(page.text)


def test_the_page_shows_the_settings_in_its_address_within_their_ranges(client):
    page = client.get("/en/figures/deviance-gap?family=gaussian&mu=99&gaussian_y=5&variance=3").text
    assert readout(page) == ["1.500", "3.000", "3.00", "9.000"]
    assert re.search(r'name="mu"[^>]* value="8.0"', page)
    assert 'value="gaussian" checked' in page
    assert 'data-only="gaussian">' in page
    assert 'data-only="poisson" hidden>' in page


def test_an_unknown_figure_is_not_found(client):
    assert client.get("/en/figures/nope").status_code == 404


@every_figure
def test_a_move_typesets_nothing_and_sends_little(client, figure_id, monkeypatch):
    url = f"/he/figures/{figure_id}"
    default = client.get(url, headers=FRAGMENT).text
    monkeypatch.setattr(prose, "typeset", lambda formulas: pytest.fail(f"typeset {formulas}"))
    query = {slider.name: slider.high for slider in PLOTS[figure_id].sliders}
    moved = client.get(url, query_string=query, headers=FRAGMENT).text
    assert readout(moved) != readout(default)
    assert "<form" not in moved
    assert len(moved) < 25_000


def test_a_section_holds_the_default_picture(small_course, database):
    client = web.create_app(read_course(small_course), database).test_client()
    section = client.get("/en/read/1/1?area=0").text
    assert readout(section) == ["−0.020", "−0.032", "2.01", "1.11"]
    assert 'action="/en/figures/interaction"' in section


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("en.md", "interaction", "nope", "there is no figure called nope"),
        ("figures/interaction.he.md", "@axis mu", "@axis nu", "@axis mu is missing"),
        ("figures/interaction.en.md", "@legend urban", "@legend town", "@legend urban is missing"),
        ("figures/interaction.en.md", "@option link", "@option eta", "@option link is missing"),
        ("figures/interaction.en.md", r"Link, $\eta$", r"$\nope$", "Undefined control sequence"),
        ("figures/interaction.en.md", "age 70", "age 60", "the number 60 is only in"),
        ("figures/interaction.en.md", "<<oldest|places(2)>>", "<<old>>", "'old' is undefined"),
        ("figures/interaction.en.md", "<<oldest|places(2)>>", "$<<oldest>>$", "a read-out line"),
        ("figures/interaction.en.md", "drivers against age", "$x$", "cannot hold a formula"),
    ],
)
def test_the_check_finds_faults_in_a_figures_texts(small_course, name, old, new, words):
    assert check_content(small_course) == []
    path = small_course / "1" / "1" / name
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    assert any(str(path) in each and words in each for each in check_content(small_course))


def test_the_check_finds_a_missing_language_and_a_missing_plot(small_course):
    folder = small_course / "1" / "1" / "figures"
    (folder / "interaction.he.md").rename(folder / "nope.he.md")
    assert "interaction.he.md:1: this file is missing" in check_content(small_course)[0]
    (folder / "interaction.en.md").rename(folder / "nope.en.md")
    assert "no plot called nope" in check_content(small_course)[0]
