"""Typed cards, the card editor and the list of cards, under the keyboard."""

import re

import pytest
from playwright.sync_api import expect

from study import course


def test_typed_cards_are_answered_without_the_mouse(new_page, server):
    page = new_page(server.start())
    page.goto("/he/cards?passage=1.4")
    box, grades = page.locator(".typed-answer input"), page.locator(".grades")
    expect(box).to_be_focused()
    page.keyboard.type("1 u s 3")  # the drill's own keys
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.unreadable")).to_be_visible()
    expect(grades).to_be_hidden()

    box.fill("ln mu")
    expect(page.locator(".reading .math")).to_have_attribute("data-tex", r"\ln(\mu)")
    page.keyboard.down("Enter")
    expect(page.locator(".suggested[value='3']")).to_be_focused()
    page.keyboard.down("Enter")  # still held
    page.keyboard.up("Enter")
    expect(page.locator("[value=undo]")).to_have_count(0)
    page.keyboard.press("Enter")

    expect(box).to_have_value("")
    page.keyboard.type("theta\n")
    expect(page.locator(".suggested[value='1']")).to_be_focused()
    page.keyboard.press("2")
    expect(box).to_have_value("")
    page.keyboard.press("Space")
    expect(grades).to_be_visible()
    expect(page.locator(".suggested")).to_have_count(0)


def test_a_card_is_written_found_suspended_and_deleted(new_page, server):
    page = new_page(server.start(), width=360)
    page.goto("/en/cards/own/new")
    page.check("[value=cloze]")
    page.fill("#front", r"Zebra $\hat\beta \sim N(0,1)$")
    expect(page.locator("#front-problem")).to_contain_text("at least one gap")
    page.locator("#front").evaluate("box => box.setSelectionRange(0, 6)")
    page.click("[data-hide]")
    page.click("a.language")
    expect(page.locator(".preview .answer .gap")).to_have_text("Zebra")
    page.dblclick("[value=save]")
    expect(page.locator(".added")).to_be_visible()
    expect(page.locator("#front")).to_have_value("")

    page.goto("/he/cards/browse")
    page.fill("[name=q]", "zebr")
    expect(page.locator(".card-list li")).to_have_count(1)
    page.press("[name=suspended]", "Enter")
    expect(page.locator(".suspended [name=suspended]")).to_be_focused()
    page.click("a.language")
    expect(page).to_have_url(re.compile(r"/en/cards/browse\?q=zebr"))
    page.get_by_role("link", name="Edit").click()
    page.click(".delete summary")
    page.click(".delete button")
    expect(page.get_by_text("No cards match")).to_be_visible()


@pytest.mark.sweep
def test_no_card_is_wider_than_a_phone(new_page, shared_server):
    page = new_page(shared_server, width=360)
    too_wide = """() => [...document.querySelectorAll(".card-list li")].filter((card) =>
        [...card.querySelectorAll(".prose, .math")].some((e) => e.scrollWidth > e.clientWidth + 8)
    ).map((card) => card.id)"""
    seen, found = 0, []
    while seen < len(course.load().cards):
        page.goto(f"/he/cards/browse?page={seen // 20 + 1}")
        seen += page.locator(".card-list li").count()
        found += page.evaluate(too_wide)
    assert found == []
