"""Where the app's own files are: inside the package when installed, else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

CONTENT = _ROOT / "content"
LOCALES = _ROOT / "locales"
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"

LANGUAGES = ("he", "en")
