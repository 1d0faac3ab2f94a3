import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from study.typeset import (
    Formula,
    TexError,
    find_formulas,
    render,
    render_line,
    sentence,
    typed_formula,
)


def formulas(markdown):
    return [found.formula.tex for found in find_formulas(markdown)]


def isolated(markdown):
    runs = re.findall(r"<bdi[^>]*>(.*?)</bdi>", render(markdown, "he"))
    return [re.sub("<.*?>", "", run) for run in runs]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("ב-$x_i$ וגם $a*b*c$", ["x_i", "a*b*c"]),
        ("`df$x + df$y` and $z$", ["z"]),
        ("```\ndf$x\ndf$y\n```\n$z$", ["z"]),
        ("costs $5 or $6", []),
        ("from $5-$6", []),
        (r"\$a\$", []),
        ("> $$a\n> +b$$", ["a +b"]),
        ("$$a\n> b$$", ["a > b"]),
        ("text\n$$a$$\ntext", ["a"]),
    ],
)
def test_formulas_are_told_from_code_and_prices(markdown, expected):
    assert formulas(markdown) == expected


def test_a_bar_in_a_formula_does_not_split_its_cell():
    assert render("| a | b |\n|---|---|\n| $|x|$ | 2 |", "en").count("<td") == 2


def test_maths_arrives_typeset_with_its_tex_and_mathml():
    html = render(r"$\frac{a}{b} < 1$", "en")
    assert "<mjx-mfrac" in html and "<mfrac>" in html
    assert r'data-tex="\frac{a}{b} &lt; 1"' in html
    assert "data-latex" not in html


def test_only_a_long_display_is_set_twice():
    assert "narrow" not in render("$$a=b$$", "en")
    assert "narrow" in render("$$" + "+".join("abcdefghijklmn") + "$$", "en")


def test_bad_tex_is_an_error_that_names_it():
    with pytest.raises(TexError, match=r"Undefined control sequence \\nope"):
        render(r"$\nope$", "en")


@pytest.mark.parametrize("then", ["thread.join()", "thread.join(0.1)"])
def test_a_program_exits_cleanly_when_a_thread_started_the_engine(then):
    program = f"""
import threading, study.typeset
thread = threading.Thread(target=study.typeset.render, args=["$x$", "en"], daemon=True)
thread.start()
{then}"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


def test_it_works_inside_an_event_loop():
    program = """
import asyncio, study.typeset
async def main(): study.typeset.render("$x$", "en")
asyncio.run(main())"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0


def test_threads_get_their_own_formulas():
    with ThreadPoolExecutor(8) as pool:
        pages = list(pool.map(lambda n: render(f"$x_{{{n}}}$", "en"), range(100, 140)))
    assert [re.search(r"<mn>(\d+)", page)[1] for page in pages] == list(map(str, range(100, 140)))


@pytest.mark.parametrize(
    ("markdown", "runs"),
    [
        ("זהו ה-deviance. Deviance residuals הם אחרים", ["deviance", "Deviance residuals"]),
        ("מודל GLM (generalised linear model) פשוט", ["GLM (generalised linear model)"]),
        ("זהו the **natural** parameter שלנו", ["the natural parameter"]),
        ("הערך -2.996 שלילי", ["-2.996"]),
        ("גדל ב-5% בשנה", ["5%"]),
        ("בגילים 17-25 בלבד", ["17-25"]),
        ("כלומר 2 + 3 = 5 בדיוק", ["2 + 3 = 5"]),
        ("ראו §5.3 שם", ["§5.3"]),
        ("המעבר A → B קל", ["A → B"]),
    ],
)
def test_left_to_right_runs_in_hebrew_are_isolated(markdown, runs):
    assert isolated(markdown) == runs


def test_only_an_arrow_between_hebrew_words_is_mirrored():
    assert "mirrored" in render("קטן → גדול", "he")
    assert "mirrored" not in render("המעבר A → B", "he")


def test_a_prefix_and_a_full_stop_stay_with_their_formula():
    assert re.search(
        r'class="unbroken">ב-<span class="math".*</span>\.</span>', render("תלוי ב-$x$.", "he")
    )


def test_a_block_takes_its_direction_from_its_letters_not_its_first_word():
    assert render("Deviance הוא מדד", "he").startswith("<p>")
    assert render("All in English", "he").startswith('<p dir="ltr" lang="en">')
    assert render("Deviance הוא מדד", "en").startswith('<p dir="rtl" lang="he">')
    assert not re.search("<(ul|li) dir", render("- English item\n- פריט", "he"))


def test_a_table_and_its_scrolling_box_follow_the_header():
    assert re.match('<div class="table"[^>]* dir="ltr"', render("| a |\n|---|\n| א |", "he"))
    assert not re.match("<div[^>]* dir=", render("| א |\n|---|\n| a |", "he"))


def test_hebrew_inside_a_formula_is_handed_to_the_stylesheet():
    assert re.search('<mjx-mtext[^>]* class="hebrew"', render(r"$\text{שתי מילים}$", "he"))


def test_headings_are_anchored_by_number_and_derivations_are_folded():
    html = render('## 5.3 כותרת\n\n!!! try "נסו"\n    תשובה', "he")
    assert '<h2 id="5.3">' in html
    assert re.search("<details.*<summary[^>]*>נסו</summary>.*תשובה", html, re.DOTALL)


@pytest.mark.parametrize("lang", ["he", "en"])
def test_html_stays_text(lang):
    for html in (
        render("א <script>x</script> &nbsp; R&D", lang),
        render_line("<script>", lang),
        sentence("א {name}", {"name": r"<script> $\mu$ {name}"}, lang),
    ):
        assert "<script" not in html and "&lt;" in html and "mjx" not in html


def test_a_sentence_typesets_only_its_formulas():
    html = sentence("{a} is not {b}", {"a": Formula(r"\mu"), "b": 3}, "en")
    assert html.count("<mjx-container") == 1 and ">3</bdi>" in html


def test_a_reading_that_mathjax_cannot_set_is_left_out():
    too_deep = Formula(r"\frac{" * 3000 + "1" + "}{1}" * 3000)
    assert typed_formula(too_deep) == "…"
    assert "mjx-mfrac" in typed_formula(Formula(r"\frac{1}{7}"))
