"""A phone on a home network: plain HTTP, at a name that browsers do not treat as secure."""

import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

SITE = "http://study.test"
PASSWORD = "correct horse"
EXERCISE = "/en/exercises/area-frequency/5"


@pytest.fixture
def shared(server):
    """The owner's link, and a code for others."""
    command = server.command("--accounts", "--public-url", SITE)
    server.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
    server.url = server.process.stdout.readline().split()[4]
    link = next(line.split()[-1] for line in server.process.stdout if "Link:" in line)
    invitation = subprocess.check_output(server.command("accounts", "invite"), text=True)
    return link, invitation.partition("Code: ")[2].split()[0]


@pytest.fixture
def phone(browser, server, shared):
    # With the server as its proxy, the browser reaches nothing else, whatever the name.
    size, proxy = {"width": 360, "height": 740}, {"server": server.url}
    with browser.new_context(base_url=SITE, viewport=size, proxy=proxy, locale="en-GB") as context:
        yield context


def enter(page, name, button):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_role("button", name=button).click()
    page.wait_for_selector(".to-account")


def sign_out(phone):
    with phone.new_page() as tab:
        tab.goto("/en/account")
        tab.get_by_role("button", name="Sign out").click()
        expect(tab.get_by_text("You are signed out")).to_be_visible()


def test_typing_outlasts_a_session_and_never_reaches_the_next_learner(phone, shared):
    link, code = shared
    page = phone.new_page()
    page.goto(link)
    assert not page.evaluate("isSecureContext")
    enter(page, "נועה", "Join")
    page.goto(EXERCISE)
    sign_out(phone)
    page.locator(".parts input").first.fill("0.4242")
    expect(page.locator("#notice")).to_contain_text("no longer signed in")

    with phone.new_page() as other:
        other.goto("/en/join")
        other.get_by_label("Invitation code").fill(code)
        enter(other, "Ada", "Join")
        with page.expect_response(f"{SITE}{EXERCISE}") as retry:
            page.locator(".parts input").first.press("Enter")
        assert retry.value.status == 401
        other.goto(EXERCISE)
        expect(other.locator(".parts input").first).to_have_value("")

    with page.expect_popup() as popup:
        page.get_by_role("link", name="Sign in again").click()
    enter(popup.value, "נועה", "Sign in")
    expect(page.locator("#notice")).to_be_empty()
    popup.value.goto(EXERCISE)
    expect(popup.value.locator(".parts input").first).to_have_value("0.4242")


def test_a_half_written_card_is_not_shown_to_the_next_learner_in_that_tab(phone, shared):
    link, code = shared
    page = phone.new_page()
    page.goto(link)
    enter(page, "נועה", "Join")
    page.goto("/en/cards/own/new")
    page.locator("[name=front]").fill("private")
    page.reload()
    expect(page.locator("[name=front]")).to_have_value("private")

    page.goto(f"/en/join?code={code}")
    enter(page, "Ada", "Join")
    page.goto("/en/cards/own/new")
    expect(page.locator("[name=front]")).to_be_empty(timeout=1000)


def test_the_account_pages_fit_a_phone_and_are_accessible(phone, shared):
    page = phone.new_page()

    def check(*paths):
        for path in paths:
            page.goto(f"/he/{path}")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
            assert Axe().run(page).response["violations"] == [], path

    check("sign-in", "join")
    page.goto(shared[0].replace("/join", "/en/join"))
    page.get_by_role("button", name="Show password").click()
    expect(page.get_by_label("Password", exact=True)).to_have_attribute("type", "text")
    enter(page, "W" * 40, "Join")
    check("account", "account/password", "account/delete", "phone")
