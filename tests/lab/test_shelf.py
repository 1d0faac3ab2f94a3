from study.lab.shelf import Shelf


def test_what_was_used_longest_ago_makes_room():
    shelf, made = Shelf(budget=25_000_000), []
    for name in "abacdab":
        shelf.get((name,), lambda name=name: made.append(name) or name, lambda _: 10_000_000)
    assert "".join(made) == "abcdb"
