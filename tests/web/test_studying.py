import re
from datetime import timedelta

from study import course


def post(client, path, **data):
    return client.post(path, data=data, follow_redirects=True).text


def test_today_follows_reading_and_cards(client, clock):
    assert "Start reading" in client.get("/en/").text
    client.post("/en/read/1/1/place", data={"passage": "1.4"})
    post(client, "/en/cards", card="family-form", version=0, grade=3)
    assert 'href="/en/read/1/1#1.4"' in client.get("/en/").text
    assert "card is due" not in client.get("/en/").text
    clock.time += timedelta(days=2)
    assert "1 card is due" in client.get("/en/").text
    assert "/en/read/1/1#" not in post(client, "/en/read/1/1/finish")


def test_new_cards_come_with_their_section(client):
    def first_card():
        return re.search('name="card" value="(.*?)"', client.get("/en/cards").text)[1]

    sections = course.load().sections
    assert first_card() == sections["0"].cards[0].id
    client.post("/en/read/1/5/place", data={"passage": "5"})
    assert first_card() == sections["5"].cards[0].id
