import json
from pathlib import Path

from playwright.sync_api import expect

SAMPLE = Path(__file__).parents[1] / "learner" / "cases" / "export-v1.json"


def test_a_file_past_the_limit_is_not_sent_and_a_good_one_comes_back(server, new_page, tmp_path):
    page = new_page(server.start(), width=390)
    page.goto("/en/data")
    with (huge := tmp_path / "huge.json").open("wb") as file:
        file.truncate(50 * 10**6 + 1)
    page.set_input_files("#file", huge)
    page.get_by_role("button", name="Import this file").click()
    expect(page.locator("#import [role=status]")).to_contain_text("limit of 50 MB")
    expect(page.locator("#file:invalid")).to_be_visible()

    page.set_input_files("#file", SAMPLE)
    page.get_by_role("button", name="Import this file").click()
    expect(page.locator(".verdict.right")).to_contain_text("Imported.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my progress").click()
    exported = json.loads(Path(download.value.path()).read_bytes())
    assert exported["tables"] == json.loads(SAMPLE.read_bytes())["tables"]
