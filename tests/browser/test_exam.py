"""Answering each kind of part, and sitting a mock exam, in a real browser."""

import re
import time

import pytest
from playwright.sync_api import expect

from study import course
from study.marking.parts import ExplainPart

COURSE = course.load()


def answer(page, parts, prefix=""):
    for part in parts:
        for box, text in part.own_answers.items():
            if isinstance(part, ExplainPart) and box == part.ticks:
                continue
            if part.kind in ("choice", "choices"):
                for option in text.split():
                    page.locator(f'[name="{prefix}{box}"][value="{option}"]').check()
            else:
                page.locator(f'[name="{prefix}{box}"]').fill(text)


@pytest.mark.parametrize("name", ["deviance-table", "define-a-glm", "fit-in-r"])
def test_each_kind_of_part_is_answered_kept_and_marked(server, new_page, name):
    page, question = new_page(server.start(), 390), COURSE.exercises[name].pose(3).question
    page.goto(f"/he/exercises/{name}/3")
    answer(page, question.parts)
    page.reload()
    page.locator(".actions [value=check]").click()
    words = [part for part in question.parts if isinstance(part, ExplainPart)]
    expect(page.locator(".points")).to_have_count(len(words))
    for part in words:
        for point in part.points:
            page.locator(f'[name="{part.ticks}"][value="{point}"]').check()
    page.locator(".points button").last.click()
    expect(page.locator("[data-slot=verdict] .right")).to_contain_text(f"{question.marks} מתוך")


def test_a_hint_and_the_tables_open_in_place(server, new_page):
    page = new_page(server.start())
    page.goto("/en/exercises/area-frequency/0")
    page.locator("[name=hint][value=df]").click()
    expect(page.locator(".parts")).to_contain_text("Count the parameters")
    page.get_by_text("Statistical tables").click()
    expect(page.get_by_role("cell", name="3.841")).to_be_visible()


def test_an_exam_survives_a_restart_and_ends_when_time_is_up(server, new_page, problems):
    page = new_page(server.start())
    page.clock.install()
    page.goto("/en/exam")
    page.get_by_role("button", name="Start the clock").click()
    box = page.locator("[data-row] :is(input:not([type]), textarea)").first
    box.fill("1234")
    page.get_by_role("button", name="Next question").click()
    expect(page.locator("h1")).to_contain_text("Question 2")

    server.kill()
    box.fill("5678")
    page.get_by_role("button", name="Question 1").click()
    expect(page.locator("#notice")).to_contain_text("not saved")
    server.start()
    page.get_by_role("button", name="Question 1").click()
    expect(box).to_have_value("1234")
    expect(page.locator(".timer")).to_contain_text(re.compile("0:4[89]:"))
    problems.clear()  # the requests that were refused meanwhile

    page.get_by_role("button", name="Question 2").click()
    expect(box).to_have_value("5678")
    page.wait_for_load_state()
    box.fill("91011")
    page.clock.set_system_time(time.time() + 3600)
    page.get_by_role("button", name="Hand in").click()
    expect(page.locator("h1")).to_contain_text("of 25 marks")
    page.get_by_role("link", name="Question 2").click()
    expect(
        page.locator("input[value='91011'], :is(textarea, code):has-text('91011')")
    ).to_have_count(1)


def test_the_clock_is_never_covered_on_a_phone(server, new_page):
    page = new_page(server.start(), 390, has_touch=True, is_mobile=True)
    page.goto("/he/exam")
    page.locator("[name=seed]").evaluate("seed => (seed.value = 1)")
    page.locator(".setup button").click()
    expect(page.locator("h1")).to_contain_text("Question 1")
    covered_at = """() => {
      const clock = document.querySelector(".timer"), found = [];
      for (let y = 0; y < document.body.scrollHeight; y += 20) {
        scrollTo(0, y);
        const box = clock.getBoundingClientRect();
        const onTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        if (!clock.contains(onTop)) found.push(y);
      }
      return found;
    }"""
    assert page.evaluate(covered_at) == []
