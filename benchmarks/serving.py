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
from study.web.server import long_pages


@contextmanager
def running(*options: str) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """The app's process and its address, as soon as it prints one."""
    command = [sys.executable, "app.py", "--port", "0", "--no-browser", *options]
    # No benchmark may reach a real class's database.
    settings = {name: value for name, value in os.environ.items() if "GLM_STUDY" not in name}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings) as server:
        try:
            yield server, re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        finally:
            server.terminate()


@contextmanager
def started(data_dir: str) -> Iterator[str]:
    with running("--data-dir", data_dir) as (_, url):
        yield url


@contextmanager
def served() -> Iterator[str]:
    """The app's address, once it has typeset the course."""
    with tempfile.TemporaryDirectory() as folder, started(folder) as url:
        for path in long_pages(course.load()):
            urlopen(url + path).read()
        yield url


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        path = os.environ.get("GLM_STUDY_BROWSER") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path)
