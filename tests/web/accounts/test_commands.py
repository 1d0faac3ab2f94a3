import re
import sys
from datetime import UTC, datetime

import pytest

from study import course, web
from study.cli import main
from study.commands.welcome import welcome
from study.learner.accounts.invitations import owners_invitation

DERIVATION = "/en/derivations/poisson-family"


@pytest.fixture
def run(site, place, monkeypatch, capsys):
    """Runs `glm-study accounts`, and returns what it printed."""
    site.clock.time = datetime.now(UTC)
    where = "--database-url" if isinstance(place, str) else "--data-dir"

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["glm-study", "accounts", *words, where, str(place)])
        main()
        return capsys.readouterr().out

    return run


def code_in(printed):
    return re.search(r"Code: (\S+)", printed)[1]


def test_the_owner_invites_lists_and_cancels(site, run):
    printed = run("invite", "--people", "3", "--public-url", "https://GLM.example.org/")
    token = re.search(r"Link: https://glm\.example\.org/join\?code=(\w+)", printed)[1]
    site.join(site.browser(), code_in(printed), "נועה")
    site.join(site.browser(), token, "Ada")
    listed = run("list")
    assert "נועה" in listed and "Ada" in listed and "Invitation for 1 person" in listed

    run("cancel", code_in(listed))
    site.clock.time = datetime.now(UTC)
    assert "no longer open" in site.join(site.browser(), token, "Bea").text
    assert "Invitation" not in run("list")


def test_the_owner_resets_a_password(site, run):
    before = site.member("נועה")
    password = re.search(r"New password: (\S+)", run("reset-password", "נועה"))[1]
    assert not site.is_in(before)
    assert site.sign_in(site.browser(), "נועה").status_code == 422
    assert site.sign_in(site.browser(), "נועה", password).status_code == 303


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["reset-password", "Bea"], "has that name"),
        (["reset-password", "\udcff"], "has that name"),
        (["cancel", "NOPE"], "No invitation has that code"),
        (["delete", "Ada"], "add --yes"),
        (["off"], "Other learners have accounts"),
        (["invite", "--public-url", "glm.example.org"], "should look like"),
        (["invite", "--public-url", "https://example.org/glm"], "with no path"),
    ],
)
def test_a_mistake_ends_in_a_sentence_and_changes_nothing(site, run, words, message):
    ada = site.member("Ada")
    with pytest.raises(SystemExit, match=message):
        run(*words)
    assert site.is_in(ada) and "Invitation" not in run("list")


def test_a_learner_left_alone_can_turn_sign_in_off_and_keep_their_progress(site, run):
    owner, guest = site.browser(), site.member("Guest")
    with site.database.shared_transaction(write=True) as connection:
        token = owners_invitation(connection, site.clock()).token
    site.join(owner, token, "Owner")
    owner.post(DERIVATION, data={"line": "y = 4242"})
    run("delete", "guest", "--yes")
    assert not site.is_in(guest)
    run("off")
    assert "4242" in web.create_app(course.load(), site.database).test_client().get(DERIVATION).text


def test_the_terminal_shows_a_phone_the_way_and_the_owner_their_link(site, capsys):
    services = site.process(addresses=("http://192.168.1.7:8765",)).extensions["study"]
    first_page = welcome(services, "http://127.0.0.1:8765", None)
    printed = capsys.readouterr().out
    assert "http://192.168.1.7:8765/" in printed and "█" in printed and "plain HTTP" in printed
    assert first_page.startswith("http://127.0.0.1:8765/join?code=") and first_page in printed

    site.join(site.browser(), code_in(printed), "Owner")
    assert welcome(services, "http://127.0.0.1:8765", None) == "http://127.0.0.1:8765/"
    assert "Code:" not in capsys.readouterr().out
