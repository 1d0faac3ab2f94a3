"""An evening's study, in a real browser against the real server."""

import re
from math import log

import pytest
from playwright.sync_api import expect

from study import course

POISSON = [
    "f(y) = e^(-mu) mu^y/y!",
    "= exp(y log(mu) - mu - log(y!))",
    "theta = log(mu)",
    "b(theta) = e^theta",
    "a(phi) = 1",
    "c(y,phi) = -log(y!)",
]


def type_lines(page, lines):
    for line in lines:
        page.keyboard.type(line)
        page.keyboard.press("Enter")


def typed(page):
    return page.locator("[data-row] input:not([type=radio])").evaluate_all(
        "boxes => boxes.map(box => box.value).filter(Boolean)"
    )


def card(page):
    return page.locator(".card [name=card]")


def answers_from_the_page(page):
    cells = page.locator(".brief table").first.locator("td").all_inner_texts()
    urban, urban_exposure, rural, rural_exposure = (int(cell) for cell in cells if cell.isdigit())
    pooled = (urban + rural) / (urban_exposure + rural_exposure)
    deviance = 2 * urban * log(urban / (urban_exposure * pooled))
    deviance += 2 * rural * log(rural / (rural_exposure * pooled))
    relativity = (urban / urban_exposure) / (rural / rural_exposure)
    answers = [f"{rural}/{rural_exposure}", f"{urban / urban_exposure:.5f}"]
    answers += [f"ln({rural}/{rural_exposure})", f"{log(relativity):.4f}", f"{relativity:.3f}"]
    return [*answers, f"{deviance:.3f}", "1"], "reject" if deviance > 3.841 else "retain"


@pytest.mark.parametrize(("lang", "width"), [("he", 390), ("en", 1280)])
def test_read_drill_derive_answer_and_find_it_all_after_a_kill(server, new_page, lang, width):
    page = new_page(server.start(), width, locale=lang)
    page.goto("/")
    expect(page.locator("html")).to_have_attribute("dir", "rtl" if lang == "he" else "ltr")
    page.locator(".map a[href$='/read/1/1']").click()
    expect(page.locator("main mjx-container").first).to_be_visible()
    with page.expect_response(lambda response: response.url.endswith("/place")):
        page.locator("[id='1.4']").evaluate("heading => heading.scrollIntoView()")

    expect(card(page)).to_have_value("family-form")
    page.locator(".card summary").click()
    page.locator(".grades [value='3']").click()
    expect(card(page)).to_have_value("family-natural-parameter")
    page.keyboard.press("Space")
    page.keyboard.press("4")
    expect(card(page)).to_have_value("family-prior-weight")
    page.keyboard.press("u")
    expect(card(page)).to_have_value("family-natural-parameter")

    page.locator("main a[href$='/derivations/poisson-family']").click()
    page.locator(".lines input").click()
    type_lines(page, [POISSON[0], "= exp(y log(mu) - mu + log(y!))"])
    expect(page.locator(".lines li:nth-child(2) .feedback.false")).to_be_visible()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ControlOrMeta+a")
    type_lines(page, POISSON[1:])
    expect(page.locator(".lines .seal.true")).to_have_count(6)
    expect(page.locator(".milestones .earned")).to_have_count(5)

    page.locator(".masthead a[href$='/contents']").click()
    page.locator("main a[href$='/read/1/8']").click()
    expect(page.locator(".embedded [data-tex$='=8.49']")).to_have_count(1)
    page.locator(".embedded a[data-swap]").first.click()
    expect(page.locator(".embedded [data-tex*='{120}{1600}']")).to_have_count(0)
    page.locator(".embedded .own-page").first.click()
    expect(page).to_have_url(re.compile(r"/examples/area-frequency/[1-9]\d*$"))
    page.locator("main a.primary").click()
    answers, decision = answers_from_the_page(page)
    page.locator(".parts input").first.click()
    type_lines(page, answers)
    page.locator(f"[value={decision}]").check()
    page.locator(".actions [value=check]").click()
    expect(page.locator(".verdict.right")).to_have_count(9)  # eight parts, and the total
    exercise = page.url

    server.kill()
    page = new_page(server.start(), width)
    page.goto(f"/{lang}/")
    expect(page.locator(".step a[href*='/read/1/8']")).to_be_visible()
    page.goto(f"/{lang}/cards?section=1")
    expect(card(page)).to_have_value("family-natural-parameter")
    page.goto(f"/{lang}/derivations/poisson-family")
    assert typed(page) == POISSON
    expect(page.locator(".verdict.right")).to_be_visible()
    page.goto(f"/{lang}/contents")
    page.locator("main a[href*='/exercises/area-frequency']").click()
    assert (page.url, typed(page)) == (exercise, answers)
    expect(page.locator(".verdict.right")).to_have_count(9)


def test_tasks_work_in_place_and_survive_a_language_switch(server, new_page):
    page = new_page(server.start())
    page.goto("/en/read/1/1#1.4")
    page.locator(".group > summary").first.click()
    page.locator("[data-load$='poisson-family'] summary").click()
    page.locator(".lines input").click()
    type_lines(page, POISSON[:2])
    expect(page.locator(".lines .seal.true")).to_have_count(2)
    page.keyboard.type("theta = lo")
    page.locator("a.language").click()
    expect(page).to_have_url(re.compile("/he/read/1/1#1.4$"))
    expect(page.locator(".lines input").nth(2)).to_have_value("theta = lo")


@pytest.mark.parametrize("path", ["read/1/5", "read/1/5/both"])
def test_a_language_switch_keeps_the_place_inside_a_long_subsection(shared_server, new_page, path):
    page = new_page(shared_server)
    page.goto(f"/en/{path}")
    page.locator("#figure-deviance-drop").evaluate("figure => figure.scrollIntoView()")
    page.locator("a.language").click()
    expect(page.locator("html")).to_have_attribute("lang", "he")
    expect(page.locator("#figure-deviance-drop")).to_be_in_viewport(ratio=0.5)


def test_an_examples_new_numbers_survive_a_reload(shared_server, new_page):
    page = new_page(shared_server)
    page.goto("/en/read/1/8#8.4")
    link = page.locator(".embedded .own-page").first
    page.locator(".embedded a[data-swap]").first.click()
    expect(link).not_to_have_attribute("href", re.compile("/0$"))
    example = link.get_attribute("href")
    page.reload()
    expect(link).to_have_attribute("href", example)


def test_a_tab_that_has_fallen_behind_adds_to_the_script(server, new_page):
    stale, fresh = new_page(server.start()), new_page(server)
    for page in (stale, fresh):
        page.goto("/en/derivations/poisson-family")
        page.locator(".lines input").click()
    type_lines(fresh, POISSON[:3])
    expect(fresh.locator(".lines .seal.true")).to_have_count(3)
    assert fresh.evaluate("localStorage.length") == 0
    type_lines(stale, POISSON[3:4])
    expect(stale.locator(".lines .seal.true")).to_have_count(4)
    type_lines(stale, POISSON[4:])
    expect(stale.locator(".verdict.right")).to_be_visible()
    fresh.locator("[value=hint]").click()
    expect(fresh.locator(".lines input")).to_have_count(7)
    fresh.reload()
    assert typed(fresh) == POISSON


def test_what_is_typed_while_the_server_is_down_is_saved_when_it_returns(
    server, new_page, problems
):
    page = new_page(server.start())
    page.goto("/en/exercises/area-frequency/0")
    server.kill()
    page.locator("[name=null_deviance]").click()
    type_lines(page, ["8.50"])
    expect(page.locator("#notice")).to_contain_text("not saved")
    server.start()
    expect(page.locator(".verdict.right")).to_be_visible()
    expect(page.locator("#notice")).to_be_empty()
    problems[:] = [problem for problem in problems if "ERR_CONNECTION" not in problem]


def test_a_pasted_block_becomes_lines(server, new_page):
    page = new_page(server.start(), permissions=["clipboard-read", "clipboard-write"])
    page.goto("/en/derivations/poisson-family")
    page.evaluate("text => navigator.clipboard.writeText(text)", "\r\n".join(POISSON))
    page.locator(".lines input").click()
    page.keyboard.press("ControlOrMeta+v")
    expect(page.locator(".milestones .earned")).to_have_count(5)


def test_the_palette_writes_a_formula_that_is_read_back_on_a_phone(server, new_page):
    page = new_page(server.start(), 390, has_touch=True, is_mobile=True)
    page.goto("/he/exercises/moments-from-b/1")
    page.locator("[name=V]").tap()
    page.locator("[data-insert=mu]").tap()
    page.locator("[data-insert='^']").tap()
    page.keyboard.type("7")
    expect(page.locator(".reading .math")).to_have_attribute("data-tex", re.compile(r"\\mu.*7"))
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.wrong")).to_be_visible()


def test_the_question_can_be_pinned_above_the_box_being_typed_in(shared_server, new_page):
    page = new_page(shared_server, 390, has_touch=True, is_mobile=True)
    page.goto("/he/exercises/area-frequency/0")
    box, data = page.locator("[name=df]"), page.get_by_role("cell", name="600").last
    box.tap()
    expect(data).not_to_be_in_viewport()
    page.locator(".pin").tap()
    expect(data).to_be_in_viewport(ratio=1)
    expect(box).to_be_focused()
    pinned = page.locator(".pinned").bounding_box()
    assert box.bounding_box()["y"] > pinned["y"] + pinned["height"]
    page.locator(".pin").tap()
    expect(data).not_to_be_in_viewport()


def test_the_next_task_opens_beside_the_text_without_moving_it(server, new_page):
    page = new_page(server.start())
    page.goto("/en/read/1/1#1.4")
    page.locator(".group > summary").first.click()
    page.locator("[data-load$='poisson-family'] summary").click()
    page.locator(".lines input").click()
    type_lines(page, POISSON)
    page.locator(".next-step").scroll_into_view_if_needed()
    place = page.locator("[id='1.4']").bounding_box()
    page.locator(".next-step").click()
    expect(page.locator("[data-work='derivation/binomial-family'] .brief")).to_be_in_viewport()
    assert page.locator("[id='1.4']").bounding_box() == place


def test_a_phone_has_the_sections_own_outline(shared_server, new_page):
    page = new_page(shared_server, 390)
    page.goto("/en/read/1/5")
    page.get_by_text("In this section").click()
    page.locator("main .outline a").nth(3).click()
    expect(page.locator("[id='5.4']")).to_be_in_viewport()


def test_print_asks_once(shared_server, new_page):
    page = new_page(shared_server)
    page.add_init_script("window.printed = 0; window.print = () => (window.printed += 1)")
    page.goto("/en/formulas")
    page.locator("[data-print]").click()
    assert page.evaluate("window.printed") == 1


def test_enter_walks_through_the_blanks_of_the_guided_mode(server, new_page):
    page = new_page(server.start())
    page.goto("/en/derivations/poisson-family")
    page.locator("a[href$='/guided']").click()
    page.locator(".lines input:not([readonly])").first.click()
    task = course.load().derivations["poisson-family"]
    for step, line in zip(task.guided, task.model_answer, strict=True):
        if step.blank:
            page.keyboard.press("ControlOrMeta+a")
            type_lines(page, [line])
    expect(page.locator(".verdict.right")).to_be_visible()
    expect(page.locator(".lines input")).to_have_count(len(task.guided))


def test_plain_forms_work_without_javascript(server, new_page):
    page = new_page(server.start(), java_script_enabled=False)
    page.goto("/en/cards?section=1")
    page.locator(".card summary").click()
    page.locator(".grades [value='3']").click()
    expect(card(page)).to_have_value("family-natural-parameter")
    page.goto("/en/derivations/poisson-family")
    page.locator(".lines input").click()
    type_lines(page, POISSON[:1])
    expect(page.locator(".lines .seal.true")).to_have_count(1)


def test_the_theme_is_remembered(shared_server, new_page):
    page = new_page(shared_server, color_scheme="light")
    page.goto("/en/")
    page.locator("button.theme").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 30)")
