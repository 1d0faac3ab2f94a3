"""What must hold on every page, in both languages, on a small phone."""

import re

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from study import course
from study.files import LANGUAGES

COURSE = course.load()
SECTIONS = [section.path for section in COURSE.sections.values()]
KINDS = [
    SECTIONS,
    [f"{path}/both" for path in SECTIONS],
    [f"derivations/{name}" for name in COURSE.derivations],
    [f"derivations/{name}/guided" for name in COURSE.derivations],
    [f"figures/{name}" for name in COURSE.figures],
    [f"examples/{name}/1" for name in COURSE.exercises],
    [f"exercises/{name}/1" for name in COURSE.exercises],
]
PAGES = ["", "contents", "cards", "glossary", "formulas", "search", "search?q=deviance"]
PAGES += [
    "cards/browse",
    "cards/own/new",
    "plan",
    "progress",
    "data",
    "exercises",
    "exam",
    "tables",
]
PAGES += [kind[0] for kind in KINDS]
PAGES += [pytest.param(path, marks=pytest.mark.sweep) for kind in KINDS for path in kind[1:]]

WATCH_SHIFTS = """window.shift = 0;
new PerformanceObserver((list) => list.getEntries().forEach((each) => (window.shift += each.value)))
  .observe({ type: "layout-shift", buffered: true });"""
SETTLE = """document.fonts.ready.then(
  () => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50))))"""
SHOW_ALL = """for (const box of document.querySelectorAll("main details")) box.open = true;
for (const block of document.querySelectorAll(".prose > *, main > *")) {
  const deferred = getComputedStyle(block).contentVisibility === "auto";
  if (deferred) block.style.contentVisibility = "visible";
}"""
PROSE = """() => {
  const copy = document.body.cloneNode(true);
  for (const part of copy.querySelectorAll(".math, code, [data-insert]")) part.remove();
  return copy.textContent;
}"""


def violations(page):
    page.evaluate(AXE_SCRIPT)
    found = page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")["violations"]
    return [(each["id"], each["nodes"][0]["html"][:200]) for each in found]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_typeset_steady_narrow_and_accessible(shared_server, new_page, path, lang):
    page = new_page(shared_server, 360, color_scheme="dark" if lang == "he" else "light")
    page.add_init_script(WATCH_SHIFTS)
    assert page.goto(f"/{lang}/{path}").status == 200
    page.evaluate(SETTLE)
    assert page.evaluate("window.shift") < 0.02

    page.evaluate(SHOW_ALL)
    assert page.locator("mjx-merror").count() == 0
    assert not re.findall(r".{0,20}(?:\$|\\[a-zA-Z]|\*\*|<<|!!!|\]\().{0,20}", page.evaluate(PROSE))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert violations(page) == []


@pytest.mark.sweep
@pytest.mark.parametrize(("lang", "width"), [("he", 360), ("en", 1280)])
@pytest.mark.parametrize("section", COURSE.sections.values(), ids=COURSE.sections)
def test_anchors_land_under_the_masthead(shared_server, new_page, section, lang, width):
    page = new_page(shared_server, width)
    for heading in reversed(section.headings[lang]):  # the first jump is to what is not laid out
        page.goto(f"/{lang}/{section.path}#{heading.number}")
        page.evaluate(SETTLE)
        top = page.locator(f"[id='{heading.number}']").bounding_box()["y"]
        at_the_end = page.evaluate("scrollY + innerHeight + 2 > document.body.scrollHeight")
        assert 56 <= top <= (750 if at_the_end else 90), heading.number


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_formula_sheet_prints_on_two_pages(shared_server, new_page, lang, paper):
    page = new_page(shared_server)
    page.goto(f"/{lang}/formulas")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2


def test_the_columns_of_r_output_line_up(shared_server, new_page):
    page = new_page(shared_server)
    page.goto("/en/exercises/reading-summary/3")
    width_of = """(code, text) => {
      code.textContent = text;
      const range = document.createRange();
      range.selectNodeContents(code);
      return range.getBoundingClientRect().width;
    }"""
    code = page.locator(".brief pre code").first
    spaced, solid = (code.evaluate(width_of, text) for text in ("1" + " " * 20 + "1", "1" * 22))
    assert spaced == pytest.approx(solid, abs=0.5)


def test_search_answers_each_keystroke_and_leads_to_the_passage(shared_server, new_page):
    page = new_page(shared_server)
    page.goto("/en/")
    page.locator(".to-search").click()
    page.locator(".search input").press_sequentially("שארית פירס")
    expect(page.locator(".results .term").first).to_contain_text("Pearson residual")
    page.locator(".results li > a").first.click()
    expect(page).to_have_url(re.compile("/en/read/1/6#6.1$"))


def test_a_term_shows_its_entry_on_hover_and_on_tap(shared_server, new_page):
    for how in ("hover", "tap"):
        page = new_page(shared_server, 390, has_touch=how == "tap")
        page.goto("/he/read/1/1")
        getattr(page.locator(".text a[href$='#natural-parameter']").first, how)()
        expect(page.locator("#entry")).to_be_in_viewport(ratio=1)
        expect(page.locator("#entry")).to_contain_text("natural parameter")
        assert page.url.endswith("/read/1/1")
