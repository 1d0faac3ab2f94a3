"""What a name and a password may be, and when two ways of typing one are the same."""

import hmac
import secrets
from functools import cache
from unicodedata import category, normalize

from werkzeug.security import check_password_hash, generate_password_hash

from study.learner.accounts.refusal import Refused

LONGEST_NAME = 40
SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 200

# Keyboards differ over the geresh, gershayim and maqaf of a Hebrew name.
_PLAIN_MARKS = str.maketrans("׳’‘`״“”־‐–", "''''\"\"\"---")


def tidy_name(typed: str) -> str:
    """Without stray spaces, or the invisible marks that come with pasted right-to-left text."""
    spaced = " ".join(normalize("NFC", typed).split())
    return " ".join("".join(c for c in spaced if not category(c).startswith("C")).split())


def name_key(typed: str) -> str:
    """The same whatever the capitals, accents and vowel points."""
    letters = normalize("NFKD", tidy_name(typed)).casefold().translate(_PLAIN_MARKS)
    return "".join(c for c in letters if category(c) != "Mn")


def check_name(name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise Refused("long_name", limit=LONGEST_NAME)
    if not any(character.isalnum() for character in name):
        raise Refused("no_name")


def check_new_password(password: str, name: str) -> None:
    if len(password) < SHORTEST_PASSWORD:
        raise Refused("short_password", limit=SHORTEST_PASSWORD)
    if len(password) > LONGEST_PASSWORD:
        raise Refused("long_password", limit=LONGEST_PASSWORD)
    if name_key(password) == name_key(name):
        raise Refused("password_is_name")


def hash_password(password: str) -> str:
    return generate_password_hash(normalize("NFKC", password), "scrypt")


def password_matches(password_hash: str | None, password: str) -> bool:
    """Takes as long with no hash, so that the delay does not tell which names have accounts."""
    return check_password_hash(password_hash or _hash_of_nothing(), normalize("NFKC", password))


@cache
def _hash_of_nothing() -> str:
    return hash_password(secrets.token_urlsafe())


def browser_mark(password_hash: str, serial: str | None = None) -> str:
    """Proof, for a browser to keep, that it once knew this password. It signs no one in."""
    serial = serial or secrets.token_hex(8)
    return f"{serial}.{hmac.digest(password_hash.encode(), serial.encode(), 'sha256').hex()}"


def is_browser_mark(password_hash: str, mark: str) -> bool:
    genuine = browser_mark(password_hash, mark.partition(".")[0])
    return hmac.compare_digest(genuine.encode(), mark.encode())
