"""The drill under a keyboard and a finger, and the plan's form."""

import re
from datetime import date, timedelta

from playwright.sync_api import expect

from study import course

CARDS = course.load().sections["0"].cards
DRILL = "/he/cards?section=0"


def expect_card(page, number):
    expect(page.locator(".card [name=card]")).to_have_value(CARDS[number].id)


def sent(page):
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.post_data))
    return posts


def show_answer(page):
    page.locator(".card summary").click()
    expect(page.locator(".grades")).to_be_visible()


def test_a_held_key_grades_one_card_only(server, new_page):
    page = new_page(server.start())
    page.goto(DRILL)
    posts = sent(page)
    for number, key in enumerate(["3", "Enter"], 1):
        show_answer(page)
        page.locator(".grades [value='3']").focus()
        page.keyboard.down(key)
        expect_card(page, number)
        page.locator(".card > details").evaluate("details => details.open = true")
        page.locator(".grades [value='3']").focus()
        for _ in range(5):
            page.keyboard.down(key)  # a key that is already down repeats
        page.keyboard.up(key)
        page.reload()
        expect_card(page, number)
    assert len(posts) == 2


def test_the_keys_work_on_a_hebrew_layout_and_none_grades_a_hidden_answer(server, new_page):
    page = new_page(server.start())
    page.goto(DRILL)
    posts = sent(page)

    def press(key, code):
        page.locator(".drill").dispatch_event("keydown", {"key": key, "code": code})

    press("3", "Digit3")
    press(" ", "Space")
    press("4", "Numpad4")
    expect_card(page, 1)
    for key, code, number in [("ד", "KeyS", 2), ("ו", "KeyU", 1), ("ו", "KeyU", 0)]:
        press(key, code)
        expect_card(page, number)
    assert len(posts) == 4


def test_a_double_tap_counts_once(server, new_page):
    page = new_page(server.start(), 360, has_touch=True, is_mobile=True)
    page.goto(DRILL)
    posts = sent(page)
    page.locator(".card summary").tap()
    page.locator(".grades [value='3']").dblclick()
    expect_card(page, 1)
    page.locator("[name=suspended]").dblclick(delay=300)  # the next card has come in between
    expect_card(page, 2)
    page.reload()
    expect_card(page, 2)
    assert len(posts) == 2


def test_a_stale_tab_moves_on_and_does_not_grade_again(server, new_page):
    stale, fresh = new_page(server.start()), new_page(server)
    for page in (stale, fresh):
        page.goto(DRILL)
    for page, grade in [(fresh, 4), (stale, 1)]:
        show_answer(page)
        page.locator(f".grades [value='{grade}']").click()
        expect_card(page, 1)
    assert stale.locator(".tally p").inner_text() == fresh.locator(".tally p").inner_text()


def test_a_plan_is_set_from_today(server, new_page):
    page = new_page(server.start(), 390, java_script_enabled=False)
    page.goto("/en/")
    page.get_by_role("link", name="Set a date").click()
    page.get_by_label("Exam date").fill(str(date.today() + timedelta(days=70)))
    page.get_by_label("Saturday").check()
    page.get_by_role("button", name="Save the plan").click()
    expect(page.get_by_label("Saturday")).to_be_checked()
    page.get_by_role("link", name="Go to Today").click()
    expect(page.locator(".countdown")).to_contain_text(re.compile(r"7[01] days to the exam"))
