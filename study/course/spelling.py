"""Reduces a word to forms that its other spellings share, in Hebrew and in English."""

import re
import unicodedata

# Letters, with any niqqud and geresh among them; or a number such as 5.3.
WORD = re.compile(
    r"[^\W\d_](?:[^\W\d_]|[\u0591-\u05bd\u05bf-\u05c7]|['’׳\"״](?=[א-ת]))*|\d+(?:\.\d+)*"
)

_FINAL_LETTERS = str.maketrans("ךםןףץ", "כמנפצ")
_HEBREW_PREFIX = re.compile("ו?(?:כש|מש|ש)?[בכלמ]?ה?")
_AMERICAN = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=\w\w[iy])s(?=e[dsr]?$|ing|ation)", "z"),  # generalised, analyse
        (r"(?<=\w{3})our", "or"),  # behaviour
        (r"(?<=\w{3}e)ll(?=ed|ing|er)", "l"),  # modelling
        (r"(?<=\w{2})tre(?=s?$)|(?<=cen)tr(?=ed|ing)", "ter"),  # centre, centring
    ]
]


def plain(word: str) -> str:
    """Without case, niqqud, geresh or final letters, and spelt the American way."""
    if len(word) == 1 and (name := unicodedata.name(word, "")).startswith("GREEK"):
        return name.split()[-1].lower().replace("lamda", "lambda")
    letters = unicodedata.normalize("NFKD", word.casefold())
    word = "".join(c for c in letters if c.isalnum() or c == ".").translate(_FINAL_LETTERS)
    for british, american in _AMERICAN:
        word = british.sub(american, word)
    return word


def without_prefixes(word: str) -> list[str]:
    """What a plain word may be if it opens with Hebrew prefixes: ובמודל gives במודל, מודל, ודל."""
    cuts = range(1, min(len(word) - 2, 5))
    return [word[cut:] for cut in cuts if _HEBREW_PREFIX.fullmatch(word[:cut])]


def skeleton(word: str) -> str:
    """A plain word without the vowel letters of plene spelling, or its plural ending."""
    word = word[0] + re.sub("[וי]|(?<=\\w\\w)א", "", word[1:])
    word = re.sub("ה$", "ת", word)  # סטייה, סטיית
    return re.sub(r"(?<=\w{3})(?:ies|y|(?<!s)s|[מת])$", "", word)
