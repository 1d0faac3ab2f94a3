"""The lab, used as a learner would."""

import re

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

FILE = "דוח\n\nאזור;קבוצת גיל;תביעות;ותק\n" + "".join(
    f"{'עיר' if i % 2 else 'כפר'};{'65+' if i % 3 else 'צעיר'};{i * i % 7};{'?' if i == 4 else i}\n"
    for i in range(30)
)


def check_page(page):
    page.evaluate("document.querySelectorAll('main details').forEach((box) => (box.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.evaluate(AXE_SCRIPT)
    found = page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:200]) for each in found] == []


def test_a_sample_is_refitted_explained_and_compared(server, new_page):
    page = new_page(server.start())
    page.goto("/en/lab")
    page.get_by_role("button", name="Open this table").first.click()
    with page.expect_response(lambda response: response.status == 200):
        page.locator("#base-0").select_option("urban")
    page.get_by_role("button", name="Fit a model").click()
    summary = page.locator(".lab-r").first
    expect(summary).to_contain_text("arearural")

    formula = page.get_by_role("combobox", name="Formula")
    formula.press("End")
    formula.press_sequentially(" + fu")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["fuel"])
    formula.press("Enter")
    page.locator("a.language").click()
    expect(page.locator("#formula")).to_have_value(re.compile(r"\+ fuel$"))
    page.locator("a.language").click()
    formula.press("Enter")
    expect(summary).to_contain_text("fuelpetrol")

    summary.locator("a").nth(10).hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Where area is rural, the mean is 0.")
    expect(page.get_by_role("tooltip").get_by_role("link")).to_have_attribute(
        "href", "/en/read/1/7#7.4"
    )
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)

    page.get_by_role("textbox", name="exposure").fill("0")
    expect(page.locator(".verdict")).to_contain_text("has no finite value for this risk")
    formula.fill("claims ~ aera")
    formula.press("Enter")
    expect(page.locator(".lab-answer")).to_contain_text("Did you mean area?")
    page.get_by_role("link", name="Model 1").click()
    expect(formula).to_have_value("claims ~ area + age + ncd + offset(log(exposure))")
    page.get_by_role("link", name="Compare them").click()
    expect(page.locator(".lab-verdict")).to_contain_text("keep model 1")


def test_a_hebrew_file_on_a_phone(server, new_page):
    page = new_page(server.start(), 360, color_scheme="dark", has_touch=True)
    page.goto("/he/lab")
    page.evaluate("document.querySelector('.lab-upload').dataset.limit = 10")
    file = {"name": "תביעות.csv", "mimeType": "text/csv", "buffer": FILE.encode("cp1255")}
    page.set_input_files("#file", file)
    expect(page.locator(".verdict")).to_contain_text("100")
    check_page(page)

    page.reload()
    page.set_input_files("#file", file)
    expect(page.locator(".problem")).to_contain_text("D8")
    check_page(page)
    page.locator("[name=also_missing]").tap()
    expect(page.locator(".problem")).to_have_count(0)
    page.locator("[name=onward]").tap()
    for name in ("תביעות", "אזור", "קבוצת גיל"):
        page.locator(f"[data-name='{name}']").tap()
        if name != "תביעות":
            page.locator(".lab-model .primary").tap()
            expect(page.locator(".lab-r").first).to_contain_text(name)
    page.locator(".lab-r a").first.tap()
    expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
    check_page(page)
    page.locator(".lab-tabs a").last.tap()
    expect(page.locator(".lab-verdict")).to_contain_text("מבחן חי בריבוע")
    check_page(page)
