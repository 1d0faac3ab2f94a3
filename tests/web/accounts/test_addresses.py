import re

import pytest
import segno

from study.learner import StorageError
from study.web import network

HOME = "http://192.168.1.7:8765"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("192.168.1.7:8765", 200),
        ("192.168.1.8:8765", 200),  # the router has given the computer a new address
        ("[fd00::7]:8765", 200),
        ("Laptop.local:8765", 200),
        ("glm.example.org", 200),
        ("localhost", 200),
        ("elsewhere.example", 400),
        ("192.168.1.7.elsewhere.example", 400),
        ("glm.example.org@elsewhere.example", 400),
        ("[", 400),
    ],
)
def test_a_shared_server_answers_to_numbers_and_its_own_names(site, host, status):
    app = site.process(addresses=("https://glm.example.org",), host_names=("laptop.local",))
    reply = site.browser(app=app).get("/en/sign-in", environ_overrides={"HTTP_HOST": host})
    assert reply.status_code == status


@pytest.mark.parametrize(
    ("origin", "status"), [(HOME, 303), ("http://192.168.1.7:9000", 403), ("null", 403)]
)
def test_over_plain_http_the_origin_alone_tells_our_pages_from_others(site, origin, status):
    site.member("Ada")
    form = {"name": "Ada", "password": site.password}
    reply = site.browser().post(f"{HOME}/en/sign-in", data=form, headers={"Origin": origin})
    assert reply.status_code == status


@pytest.mark.parametrize("address", [HOME, "https://glm.example.org"])
def test_the_phone_page_shows_the_address_its_code_and_a_warning_if_unencrypted(site, address):
    site.app = site.process(addresses=(address, "http://10.0.0.7:8765"))
    page = site.member("Ada").get("/en/phone").text
    drawing = re.findall(r' d="([^"]*)"', segno.make_qr(f"{address}/en/").svg_inline())[-1]
    assert f">{address}<" in page and "http://10.0.0.7:8765" in page and drawing in page
    assert ("nothing is encrypted" in page) == (address == HOME)


def test_the_address_that_a_phone_is_likeliest_to_reach_comes_first(monkeypatch):
    found = ["127.0.0.1", "172.17.0.1", "169.254.3.4", "10.8.0.2", "192.168.1.7", "192.168.1.7"]
    monkeypatch.setattr(network, "_of_each_interface", lambda: found)
    assert network.reachable_at("0.0.0.0") == ["192.168.1.7", "10.8.0.2", "172.17.0.1"]
    assert network.reachable_at("10.8.0.2") == ["10.8.0.2"]
    assert network.reachable_at("127.0.0.1") == []


@pytest.mark.skipif("sys.platform == 'win32'", reason="Windows lists no loopback adapter")
def test_this_computers_interfaces_are_read():
    assert "127.0.0.1" in network._of_each_interface()


def test_without_its_database_the_server_says_so_and_signs_no_one_out(site, monkeypatch):
    ada = site.member("Ada")
    assert site.browser().get("/health").text == "ok\n"

    def unreachable(**_):
        raise StorageError("It is down.")

    with monkeypatch.context() as patch:
        patch.setattr(site.database, "shared_transaction", unreachable)
        assert site.browser().get("/health").status_code == 503
        reply = ada.get("/en/")
        assert reply.status_code == 507 and "cannot reach its database" in reply.text
    assert site.is_in(ada)
