"""The real app and a real browser, for the benchmarks that go through them."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.request import urlopen

from playwright.sync_api import Browser, sync_playwright

from study import course
from study.files import LANGUAGES


@contextmanager
def started(data_dir: str) -> Iterator[str]:
    """The app's address, as soon as it prints one."""
    command = [sys.executable, "app.py", "--port", "0", "--data-dir", data_dir, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextmanager
def served() -> Iterator[str]:
    """The app's address, once it has typeset the course."""
    with tempfile.TemporaryDirectory() as folder, started(folder) as url:
        sections = [section.path for section in course.load().sections.values()]
        for path in [*sections, "search", "glossary", "formulas"]:
            for lang in LANGUAGES:
                urlopen(f"{url}/{lang}/{path}").read()
        yield url


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        path = os.environ.get("GLM_STUDY_BROWSER") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path)
