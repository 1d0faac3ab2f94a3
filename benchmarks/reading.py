"""Time from navigation to visible maths, against Material for MkDocs. See docs/speed.md.

python -m benchmarks.reading [SECTION ...]    # needs npm, and takes some minutes
"""

import json
import re
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.serving import chromium, served
from study import course
from study.course import Section, Text

ROUNDS = 3
PEERS = ("mkdocs-material==9.8.3", "mathjax@4.1.3", "katex@0.19.6")

# Each is set up as Material's manual says, but with its files on this machine.
SETUPS = {
    "mathjax": (
        """window.MathJax = {
          loader: { paths: { fonts: "/mathjax/lib/@mathjax" } },
          options: { ignoreHtmlClass: ".*|", processHtmlClass: "arithmatex" },
        };""",
        {"extra_javascript": ["setup.js", "lib/mathjax/tex-mml-chtml.js"]},
    ),
    "katex": (
        "document$.subscribe(({ body }) => renderMathInElement(body));",
        {
            "extra_css": ["lib/katex/dist/katex.min.css"],
            "extra_javascript": [
                "lib/katex/dist/katex.min.js",
                "lib/katex/dist/contrib/auto-render.min.js",
                "setup.js",
            ],
        },
    ),
}

# Resolves after the first frame that paints the first formula with its fonts loaded.
WATCH = """window.mathsVisible = new Promise((done) => {
  const look = () => {
    const formula = document.querySelector("mjx-container, .katex");
    const ready = formula?.offsetWidth > 0 && document.fonts.status === "loaded";
    if (ready) setTimeout(() => done(performance.now()));
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
});"""


class CachedFiles(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    sections = [course.load().sections[number] for number in sys.argv[1:] or ("0", "1", "5", "8")]
    with tempfile.TemporaryDirectory() as folder, served() as url, chromium() as browser:
        sites = build_peers(Path(folder), sections)
        files = ThreadingHTTPServer(("127.0.0.1", 0), partial(CachedFiles, directory=sites))
        threading.Thread(target=files.serve_forever, daemon=True).start()
        print("| Section | Browser cache | GLM Study | MathJax | KaTeX |\n|---|---|---|---|---|")
        for section in sections:
            pages = [f"{url}/he/{section.path}"]
            pages += [f"http://127.0.0.1:{files.server_port}/{p}/{section.id}/" for p in SETUPS]
            rounds = [[visit_twice(browser, page) for page in pages] for _ in range(ROUNDS)]
            for visit, cache in enumerate(("empty", "warm")):
                ours, *peers = (median(r[page][visit] for r in rounds) for page in range(3))
                ratios = " | ".join(f"{peer:.0f} ms, {peer / ours:.1f}x" for peer in peers)
                print(f"| §{section.id} | {cache} | {ours:.0f} ms | {ratios} |", flush=True)


def visit_twice(browser: Browser, url: str) -> list[float]:
    with browser.new_context(viewport={"width": 390, "height": 844}) as context:
        page = context.new_page()
        page.add_init_script(WATCH)
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        times = []
        for _ in range(2):
            page.goto(url, wait_until="commit")
            times.append(page.evaluate("window.mathsVisible"))
            page.wait_for_load_state()
        return times


def same_markdown(section: Section) -> str:
    """The section with its worked examples written out. The peers are spared its figures."""
    texts = [f"# {section.title['he'].markdown}", section.summary["he"].markdown]
    for block in section.body["he"]:
        if isinstance(block, Text):
            texts.append(block.markdown)
        elif block.kind == "example":
            posed = course.load().exercises[block.id].pose(0)
            texts += [
                posed.text(name, "he") for name in ("question", "task", "solution", "afterword")
            ]
    markdown = "\n\n".join(texts)
    # MkDocs needs a blank line between displays, and has its own mark for a folded box.
    return re.sub(r"\$\$\n( *)\$\$", r"$$\n\n\1$$", markdown).replace("!!! try", "??? note")


def build_peers(folder: Path, sections: list[Section]) -> Path:
    run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
    run(["npm", "install", "--prefix", ".", "--ignore-scripts", *PEERS[1:]])
    for name, (script, assets) in SETUPS.items():
        (folder / name).mkdir()
        (folder / name / "setup.js").write_text(script)
        for section in sections:
            (folder / name / f"{section.id}.md").write_text(same_markdown(section), "utf-8")
        settings = assets | {
            "site_name": name,
            "docs_dir": name,
            "site_dir": f"sites/{name}",
            "theme": {"name": "material", "language": "he", "font": False},
            "markdown_extensions": [
                "admonition",
                "pymdownx.details",
                "pymdownx.superfences",
                {"pymdownx.arithmatex": {"generic": True}},
            ],
        }
        (folder / "mkdocs.yml").write_text(json.dumps(settings))
        run([sys.executable, "-m", "uv", "tool", "run", "--with", PEERS[0], "mkdocs", "build"])
        (folder / "sites" / name / "lib").symlink_to(folder / "node_modules")
    return folder / "sites"


if __name__ == "__main__":
    main()
