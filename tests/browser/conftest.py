import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
NO_BROWSER = (
    "No Chromium found. Install it (apt install chromium, or .venv/bin/playwright install "
    "chromium), or set GLM_STUDY_BROWSER to the path of Chrome."
)

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        paths = [os.environ.get("GLM_STUDY_BROWSER"), *map(shutil.which, NAMES)]
        paths.append(playwright.chromium.executable_path)
        found = next((path for path in paths if path and Path(path).is_file()), None)
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def problems():
    """Console errors and requests to other hosts. A test fails if it leaves any here."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def new_page(browser, problems):
    """Opens a browser with no cookies and no storage."""
    contexts = []

    def note_request(request):
        if urlsplit(request.url).hostname != "127.0.0.1":
            problems.append(request.url)

    def open_page(server, width=1280, **options):
        size = {"width": width, "height": 800}
        contexts.append(browser.new_context(base_url=server.url, viewport=size, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", note_request)
        return page

    yield open_page
    for context in contexts:
        context.close()
