from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from study.figures import PLOTS

GAP = "/en/figures/deviance-gap"
# The figure's height, and any label too long for the room that it has.
LAYOUT = """() => [
  document.querySelector("figure").offsetHeight,
  [...document.querySelectorAll("figure, .readout > div, .axis, .choice, .sliders span")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.innerText),
]"""


def test_the_keyboard_moves_a_figure_and_its_address_keeps_the_settings(new_page, shared_server):
    page = new_page(shared_server)
    page.goto(GAP)
    page.get_by_role("radio", name="Poisson").press("ArrowRight")
    page.get_by_role("slider", name="Dispersion").press("End")
    page.get_by_role("slider", name="Fitted mean").press("End")
    expected = ["2.000", "4.000", "9.00", "36.000"]
    expect(page.locator("dd")).to_have_text(expected)
    expect(page.get_by_role("img", name="it is lower by 2.000")).to_be_visible()
    expect(page.get_by_role("slider", name="Fitted mean")).to_be_focused()
    expect(page.locator("[data-decimals]:visible")).to_have_text(["8.0", "2.0", "9.0"])
    page.locator("a.language").click()
    expect(page.locator("html")).to_have_attribute("lang", "he")
    expect(page.locator("dd")).to_have_text(expected)


def test_one_request_is_in_flight_and_the_latest_setting_wins(new_page, shared_server):
    page, held = new_page(shared_server), []
    page.goto(GAP)
    page.route("**/deviance-gap?*", lambda route: held.append(route))
    for mean in ("6", "5", "4", "2"):
        page.locator("[name=mu]").fill(mean)
    assert len(held) == 1
    with page.expect_request("**/deviance-gap?*mu=2&*"):
        page.unroute("**/deviance-gap?*")  # which lets the held request go
    expect(page.locator("dd").first).to_have_text("0.000")


def test_a_figure_works_without_scripts(new_page, shared_server):
    page = new_page(shared_server, java_script_enabled=False)
    page.goto(GAP)
    page.locator("[name=mu]").press("Home")
    page.get_by_role("button", name="Redraw").click()
    expect(page.locator("dd").first).to_have_text("0.075")


def layouts(page):
    """On a phone, and at the least width that sets panels side by side."""
    found = []
    for width in (580, 360):
        page.set_viewport_size({"width": width, "height": 800})
        found.append(page.evaluate(LAYOUT))
    return found


@pytest.mark.parametrize(("lang", "scheme"), [("he", "dark"), ("en", "light")])
def test_figures_are_accessible_and_keep_their_size(new_page, shared_server, lang, scheme):
    page = new_page(shared_server, color_scheme=scheme)
    for figure_id, plot in PLOTS.items():
        page.goto(f"/{lang}/figures/{figure_id}")
        expected = [[height, []] for height, _ in layouts(page)]
        assert Axe().run(page).response["violations"] == []
        highest = {slider.name: slider.high for slider in plot.sliders}
        options = [{each.name: option} for each in plot.choices for option in each.options]
        for option in options or [{}]:
            page.goto(f"/{lang}/figures/{figure_id}?{urlencode(highest | option)}")
            assert layouts(page) == expected, page.url
