import pytest

DERIVATION = "/en/derivations/poisson-family"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 303),
        ({"Sec-Fetch-Site": "same-origin"}, 303),
        ({"Origin": "http://localhost"}, 303),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": "http://localhost"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "elsewhere.example"}, 400),
    ],
)
def test_only_our_own_pages_may_change_progress(client, headers, status):
    assert client.post(DERIVATION, data={"line": "y = 77"}, headers=headers).status_code == status
    assert ("y = 77" in client.get(DERIVATION).text) == (status == 303)


def test_another_host_name_or_computer_reads_nothing(client):
    for path in ("/", "/he/", "/nowhere"):
        assert client.get(path, headers={"Host": "elsewhere.example"}).status_code == 400
    assert client.get("/en/", environ_base={"REMOTE_ADDR": "192.0.2.1"}).status_code == 403


def test_every_response_carries_the_policy(client):
    for path in ("/", "/en/", "/nowhere"):
        policy = client.get(path).headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy


def test_the_size_limit_is_named_in_the_learners_language(client):
    assert client.post(DERIVATION, data={"line": "x" * 255_000}).status_code == 303
    refused = client.post("/he/derivations/poisson-family", data={"line": "y" * 257_000})
    assert refused.status_code == 413 and "256 קילובייט" in refused.text
    assert "x" * 255_000 in client.get(DERIVATION).text


@pytest.mark.parametrize(
    "path",
    [
        "/en/read/2/1",
        "/en/read/1/99",
        "/en/derivations/nope",
        "/en/exercises/nope/1",
        "/en/exercises/area-frequency/-1",
        "/en/examples/area-frequency/" + "9" * 30,
        "/en/cards?section=nope",
        "/fr/",
    ],
)
def test_what_does_not_exist_is_a_plain_page(client, path):
    response = client.get(path)
    assert response.status_code == 404 and "There is no page" in response.text


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("/en/cards", {}),
        ("/en/cards", {"card": "family-form", "version": "x", "grade": 3}),
        ("/en/cards", {"card": "family-form", "version": 0, "grade": 9}),
        ("/en/read/1/1/place", {"passage": "8.1"}),
        (DERIVATION, {"do": "nope"}),
    ],
)
def test_a_malformed_form_is_refused(client, path, data):
    assert client.post(path, data=data).status_code == 400


@pytest.mark.parametrize("zone", ["Nowhere/City", "../x", "America", ""], ids=len)
def test_an_unknown_time_zone_is_ignored(client, zone):
    client.set_cookie("glm-study-zone", zone)
    assert client.get("/en/cards").status_code == 200


@pytest.mark.parametrize("zone", ["Asia", "Asia/__init__/x", "a/" * 900 + "b", "../x", ""], ids=len)
def test_an_unknown_time_zone_is_taken_for_this_computers(client, zone):
    client.set_cookie("glm-study-zone", zone)
    assert client.get("/en/plan").status_code == 200
