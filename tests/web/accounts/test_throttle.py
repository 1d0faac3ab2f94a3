from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from study.learner.accounts import find_account
from study.learner.accounts.access import reset_password


def guess(site, name, times=1, **where):
    return [site.sign_in(site.browser(**where), name, "a guess").status_code for _ in range(times)]


def test_five_wrong_passwords_on_any_processes_stop_even_the_right_one_for_a_while(site):
    site.member("Ada")
    assert guess(site, "Ada", 3) + guess(site, "ADA", 3, app=site.process()) == [422] * 5 + [429]
    site.clock.time += timedelta(minutes=5)
    assert "Try again in 10 minutes" in site.sign_in(site.browser(), "Ada").text
    site.clock.time += timedelta(minutes=10)
    assert site.sign_in(site.browser(), "Ada").status_code == 303


def test_a_name_with_no_account_is_throttled_alike(site):
    assert guess(site, "No one", 6) == [422] * 5 + [429]


def test_guesses_made_at_once_all_count(site):
    site.member("Ada")
    with ThreadPoolExecutor(4) as pool:
        statuses = [status for [status] in pool.map(lambda _: guess(site, "Ada"), range(12))]
    assert statuses.count(422) == 5


def test_signing_in_clears_the_count(site):
    site.member("Ada")
    for _ in range(3):
        assert guess(site, "Ada", 4) == [422] * 4
        assert site.sign_in(site.browser(), "Ada").status_code == 303


def test_one_guesser_stops_neither_another_address_nor_the_learners_own_browser(site):
    own = site.member("Ada")
    own.post("/en/sign-out")
    guess(site, "Ada", 30)
    assert site.sign_in(site.browser("192.168.1.21"), "Ada").status_code == 303
    assert site.sign_in(own, "Ada").status_code == 303


def test_guessers_at_many_addresses_share_a_limit(site):
    own = site.member("Ada")
    statuses = [guess(site, "Ada", address=f"10.0.0.{number}")[0] for number in range(21)]
    assert statuses == [422] * 20 + [429]
    assert site.sign_in(own, "Ada").status_code == 303


def test_a_household_of_ipv6_addresses_counts_as_one(site):
    statuses = [guess(site, "Ada", address=f"2001:db8::{number}")[0] for number in range(1, 7)]
    assert statuses == [422] * 5 + [429]


def test_a_browser_gains_nothing_from_another_accounts_mark(site):
    site.member("Ada")
    beas = site.member("Bea")
    guess(site, "Ada", 5)
    assert site.sign_in(beas, "Ada").status_code == 429


def test_guessing_at_many_names_slows_without_shutting_out_a_class_at_that_address(site):
    site.member("Ada")
    for number in range(50):
        guess(site, f"name {number}")
    assert guess(site, "one more", 2) == [422, 429]
    assert site.sign_in(site.browser(), "Ada").status_code == 303


def test_a_signed_in_browser_cannot_guess_freely_either(site):
    ada = site.member("Ada")
    replies = [ada.post("/en/account/delete", data={"password": "a guess"}) for _ in range(6)]
    assert [reply.status_code for reply in replies] == [422] * 5 + [429]


def test_a_reset_password_works_at_once_and_ends_every_session(site):
    own = site.member("Ada")
    guess(site, "Ada", 5)
    with site.database.shared_transaction() as connection:
        account = find_account(connection, "ada")
    password = reset_password(site.database, account)
    assert not site.is_in(own)
    assert site.sign_in(site.browser(), "Ada", password).status_code == 303


def test_wrong_codes_stop_typed_codes_from_that_address_but_never_a_link(site):
    invitation = site.invite(places=5)
    statuses = [site.join(site.browser(), f"WRONG{n}", "Ada").status_code for n in range(11)]
    assert statuses == [422] * 10 + [429]
    assert "invitation's link" in site.join(site.browser(), invitation.code, "Ada").text
    assert site.join(site.browser("192.168.1.21"), invitation.code, "Bea").status_code == 303
    assert site.join(site.browser(), invitation.token, "Ada").status_code == 303


def test_a_classrooms_mistyped_codes_do_not_add_up(site):
    code = site.invite(places=12).code
    for number in range(12):
        assert site.join(site.browser(), code[1:], f"pupil {number}").status_code == 422
        assert site.join(site.browser(), code, f"pupil {number}").status_code == 303


def test_looking_at_the_join_page_tells_nothing_about_a_short_code(site):
    code, browser = site.invite().code, site.browser()
    right, wrong = (browser.get(f"/en/join?code={each}").text for each in (code, "A" * 12))
    assert right.replace(code, "A" * 12) == wrong
