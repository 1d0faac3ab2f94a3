import re
from datetime import timedelta
from html import unescape
from io import BytesIO

import pytest
from sqlalchemy import select
from werkzeug.datastructures import MultiDict

from study.learner.tables import metadata

DERIVATION = "/en/derivations/poisson-family"
COOKIE = "glm-study-session"


def hidden_fields(page):
    found = re.findall(r'type="hidden" name="([^"]*)" value="([^"]*)"', page)
    return [(unescape(name), unescape(value)) for name, value in found]


def copy_of(site, browser, app=None):
    thief = site.browser(app=app)
    thief.set_cookie(COOKIE, browser.get_cookie(COOKIE).value)
    return thief


def test_any_process_knows_a_session_until_it_is_signed_out(site):
    ada = site.member("Ada")
    elsewhere = copy_of(site, ada, site.process())
    assert site.is_in(elsewhere)
    assert "You are signed out" in ada.post("/en/sign-out", follow_redirects=True).text
    assert not site.is_in(ada) and not site.is_in(elsewhere)


def test_a_wrong_name_and_a_wrong_password_look_the_same(site):
    site.member("Ada")
    known, unknown = (site.sign_in(site.browser(), name, "not this") for name in ("Ada", "Bea"))
    assert known.status_code == unknown.status_code == 422
    assert known.text.replace("Ada", "Bea") == unknown.text and "do not match" in known.text


def test_no_password_or_session_token_is_stored(site):
    token = site.member("Ada").get_cookie(COOKIE).value
    site.sign_in(site.browser(), site.password, "typed in the wrong boxes")
    with site.database.shared_transaction() as connection:
        stored = str([connection.execute(select(table)).all() for table in metadata.sorted_tables])
    assert "Ada" in stored and token not in stored and site.password not in stored


def test_changing_a_password_signs_out_every_other_browser(site):
    ada, bea, phone = site.member("Ada"), site.member("Bea"), site.browser()
    site.sign_in(phone, "Ada")
    stolen = copy_of(site, ada)
    change = {"password": "not this", "new_password": "סיסמה חדשה"}
    assert "not your current password" in ada.post("/en/account/password", data=change).text
    assert site.is_in(phone)

    ada.post("/en/account/password", data=change | {"password": site.password})
    assert [site.is_in(each) for each in (ada, bea, phone, stolen)] == [True, True, False, False]
    assert site.sign_in(phone, "Ada").status_code == 422
    assert site.sign_in(phone, "Ada", "סיסמה חדשה").status_code == 303


def test_a_session_lasts_thirty_days_from_its_last_work(site):
    working, idle = site.member("Ada"), site.member("Bea")
    site.clock.time += timedelta(days=29)
    working.post(DERIVATION, data={"line": "y = 1"})
    assert site.is_in(idle)
    site.clock.time += timedelta(days=1)
    assert site.is_in(working) and not site.is_in(idle)


def test_signing_in_returns_to_the_page_that_was_asked_for(site):
    site.member("Ada")
    browser = site.browser()
    page = browser.get("/en/search?q=a%26b", follow_redirects=True).text
    assert (
        site.sign_in(browser, "Ada", **dict(hidden_fields(page))).location == "/en/search?q=a%26b"
    )


@pytest.mark.parametrize("target", ["//evil.example", "https://evil.example/en/", "/\\x", "/en/\n"])
def test_signing_in_never_leads_to_another_site(site, target):
    site.member("Ada")
    assert site.sign_in(site.browser(), "Ada", next=target).location == "/en/"


def test_a_plain_form_survives_the_end_of_a_session_and_a_mistyped_password(site):
    ada = site.member("Ada")
    site.clock.time += timedelta(days=31)
    lines = ['y = 4242 "<b>" & לכן', "mu = " + "7" * 250_000]
    stopped = ada.post(DERIVATION, data={"line": lines, "do": "draft"})
    assert stopped.status_code == 401 and "is kept on this page" in stopped.text

    again = site.sign_in(ada, "Ada", "not this", **dict(hidden_fields(stopped.text)))
    resumed = site.sign_in(ada, "Ada", **dict(hidden_fields(again.text)))
    assert f'action="{DERIVATION}"' in resumed.text
    assert MultiDict(hidden_fields(resumed.text)).getlist("line") == lines
    ada.post(DERIVATION, data=MultiDict(hidden_fields(resumed.text)))
    assert "y = 4242" in ada.get(DERIVATION).text


def test_a_password_is_never_carried_in_a_page(site):
    reply = site.browser().post("/en/account/delete", data={"password": site.password})
    assert reply.status_code == 401 and site.password not in reply.text


def test_an_upload_cannot_be_carried_so_signing_in_leads_back_to_its_page(site):
    form, came_from = {"file": (BytesIO(b"y\n1"), "y.csv")}, {"Referer": "http://localhost/en/lab"}
    page = site.browser().post("/en/cards", data=form, headers=came_from).text
    assert "that was not done" in page and hidden_fields(page) == [("next", "/en/lab")]


def test_a_script_is_told_in_a_sentence_that_the_session_has_ended(site):
    reply = site.browser().post("/he/cards", headers={"X-Fragment": "1"})
    assert reply.status_code == 401 and "<html" not in reply.text
    assert "אינכם מחוברים" in reply.text and 'href="/he/sign-in' in reply.text


def test_a_tab_left_open_cannot_save_into_the_next_learners_account(site):
    site.member("Bea")
    browser = site.member("Ada")
    adas_tab = {"X-Fragment": "1", "X-Learner": "3"}
    assert browser.post(DERIVATION, data={"line": "y = 1"}, headers=adas_tab).status_code == 200
    site.sign_in(browser, "Bea")
    assert browser.post(DERIVATION, data={"line": "y = 4242"}, headers=adas_tab).status_code == 401
    assert "4242" not in browser.get(DERIVATION).text


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_cookies_are_closed_to_scripts_and_secure_behind_https(site, scheme):
    site.member("Ada")
    form, browser = {"name": "Ada", "password": site.password}, site.browser()
    reply = browser.post(f"{scheme}://localhost/en/sign-in", data=form)
    cookies = [line for line in reply.headers.getlist("Set-Cookie") if "language" not in line]
    assert len(cookies) == 2
    for cookie in cookies:
        assert "HttpOnly" in cookie and "SameSite=Lax" in cookie
        assert ("Secure" in cookie) == cookie.startswith("__Host-") == (scheme == "https")
    assert ("Strict-Transport-Security" in reply.headers) == (scheme == "https")
    assert browser.get(f"{scheme}://localhost/en/account").status_code == 200
