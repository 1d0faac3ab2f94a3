from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from study import course, web
from study.learner.accounts import list_accounts
from study.learner.accounts.invitations import in_groups, owners_invitation

DERIVATION = "/en/derivations/poisson-family"


def names(site):
    with site.database.shared_transaction() as connection:
        return [account.name for account in list_accounts(connection)]


def owners(site):
    with site.database.shared_transaction(write=True) as connection:
        return owners_invitation(connection, site.clock())


def test_a_code_may_be_typed_loosely_and_admits_its_number_of_people(site):
    code = site.invite(places=2).code
    first, second, third = site.browser(), site.browser(), site.browser()
    site.join(first, in_groups(code), "Ada")
    site.join(second, f"\u200f {in_groups(code).lower().replace('-', ' ')} ", "נועה")
    assert "used up" in site.join(third, code, "Cy").text
    assert [site.is_in(browser) for browser in (first, second, third)] == [True, True, False]
    assert "<bdi>נועה</bdi>" in second.get("/he/account").text


def test_a_link_opens_in_the_browsers_language_with_no_code_to_type(site):
    token, browser = site.invite().token, site.browser()
    hebrew = {"Accept-Language": "he"}
    page = browser.get(f"/join?code={token}", headers=hebrew, follow_redirects=True).text
    assert "פתיחת חשבון" in page and f'type="hidden" name="code" value="{token}"' in page
    assert site.join(browser, token, "Ada").status_code == 303
    assert "used up" in site.browser().get(f"/en/join?code={token}").text


def test_an_invitation_expires(site):
    code = site.invite().code
    site.clock.time += timedelta(days=14)
    assert "no longer open" in site.join(site.browser(), code, "Ada").text
    assert names(site) == []


def test_of_many_who_race_for_one_place_one_gets_it(site):
    code = site.invite().code
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda n: site.join(site.browser(), code, f"racer {n}"), range(4))
    assert sorted(reply.status_code for reply in replies) == [303, 422, 422, 422]
    assert len(names(site)) == 1


@pytest.mark.parametrize(
    ("name", "password", "message"),
    [
        (" \u200f\0", "long enough", "at least one letter or digit"),
        ("א" * 41, "long enough", "up to 40 characters"),
        ("ADA", "long enough", "has that name already"),
        ("Bea <b>", "seven..", "at least 8 characters"),
        ("Bea", "x" * 201, "up to 200 characters"),
        ("Beatrice", "beatrice", "not your name"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_place_and_the_typing(
    site, name, password, message
):
    site.member("Ada")
    code, browser = site.invite().code, site.browser()
    page = site.join(browser, code, name, password).text
    assert message in page and f'value="{code}"' in page
    assert f'value="{name.replace("<b>", "&lt;b&gt;")}"' in page
    assert site.join(browser, code, "ב" * 40, "y" * 200).status_code == 303


@pytest.mark.parametrize(
    ("joined", "typed"),
    [
        ("נועה  כהן", "\u200fנועה כהן "),
        ("נֹעָה", "נעה"),
        ("ג׳ורג׳ בן־דוד", "ג'ורג’ בן-דוד"),
        ("Zoë", "ZOE"),
    ],
)
def test_a_name_is_the_same_however_it_is_typed(site, joined, typed):
    site.member(joined)
    assert site.sign_in(site.browser(), typed).status_code == 303
    assert "has that name" in site.join(site.browser(), site.invite().code, typed).text


def test_only_the_owners_invitation_leads_to_the_progress_made_before_accounts(site, client):
    client.post(DERIVATION, data={"line": "y = 4242"})
    invitation = owners(site)
    assert "4242" not in site.member("First to arrive").get(DERIVATION).text
    assert invitation.token not in site.browser("127.0.0.1").get("/en/join").text

    assert owners(site).token == invitation.token  # as when a second process starts
    owner = site.browser()
    assert "will belong to this one" in owner.get(f"/en/join?code={invitation.token}").text
    site.join(owner, invitation.token, "Owner")
    assert "4242" in owner.get(DERIVATION).text
    assert owners(site) is None
    assert "used up" in site.join(site.browser(), invitation.code, "Late").text


def test_once_there_is_an_account_sign_in_stays_on_without_the_flag(site):
    site.member("Ada")
    visitor = web.create_app(course.load(), site.database, site.clock).test_client()
    assert visitor.get("/en/").location.startswith("/en/sign-in")
    assert site.sign_in(visitor, "Ada").status_code == 303 and site.is_in(visitor)


def test_without_accounts_their_pages_say_how_to_turn_them_on(site, client):
    assert site.join(client, site.invite().code, "Ada").location == "/en/phone"
    assert names(site) == []
    assert "--accounts" in client.get("/en/account", follow_redirects=True).text
