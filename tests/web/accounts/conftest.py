from datetime import timedelta

import pytest
from werkzeug.security import generate_password_hash

from study import course, web
from study.learner.accounts import credentials
from study.learner.accounts.invitations import invite
from study.web.sharing import Sharing


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    def quick(password, _method):
        return generate_password_hash(password, "scrypt:256:8:1")

    monkeypatch.setattr(credentials, "generate_password_hash", quick)
    credentials._hash_of_nothing.cache_clear()


class Site:
    """An app with accounts on. Its processes share nothing but the database."""

    password = "correct horse"

    def __init__(self, database, clock):
        self.database, self.clock = database, clock
        self.app = self.process()

    def process(self, **sharing):
        return web.create_app(course.load(), self.database, self.clock, Sharing(True, **sharing))

    def browser(self, address="192.168.1.20", app=None):
        browser = (app or self.app).test_client()
        browser.environ_base["REMOTE_ADDR"] = address
        browser.set_cookie("glm-study-zone", "UTC")
        return browser

    def invite(self, places=1):
        with self.database.shared_transaction(write=True) as connection:
            return invite(connection, places, self.clock() + timedelta(days=14))

    def join(self, browser, code, name, password=password):
        return browser.post("/en/join", data={"code": code, "name": name, "password": password})

    def member(self, name):
        """The browser of someone who has just joined."""
        browser = self.browser()
        assert self.join(browser, self.invite().code, name).status_code == 303
        return browser

    def sign_in(self, browser, name, password=password, **more):
        return browser.post("/en/sign-in", data={"name": name, "password": password, **more})

    def is_in(self, browser):
        return browser.get("/en/account").status_code == 200


@pytest.fixture
def site(database, clock):
    return Site(database, clock)
