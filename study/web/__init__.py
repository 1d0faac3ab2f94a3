"""The pages: each module here that has a `blueprint`, served under each language."""

from collections.abc import Callable
from datetime import UTC, datetime
from importlib import import_module
from pkgutil import iter_modules
from zlib import crc32

from flask import Blueprint, Flask

from study.course import Course
from study.files import LANGUAGES, STATIC, TEMPLATES
from study.learner import Database
from study.learner.drafts import fingerprint
from study.web import errors, guards, language
from study.web.context import Services

A_YEAR = 365 * 24 * 3600


def create_app(
    course: Course, database: Database, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
) -> Flask:
    app = Flask(
        __name__,
        template_folder=TEMPLATES,
        static_folder=STATIC,
        static_url_path=f"/static/{_static_version()}",
    )
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = A_YEAR
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(fingerprint=fingerprint, zip=zip)
    app.extensions["study"] = Services(course, database, clock)
    for concern in (language, guards, errors):
        concern.install(app)

    site = Blueprint("site", __name__, url_prefix=f"/<any({','.join(LANGUAGES)}):lang>")
    for module in iter_modules(__path__):
        if page := getattr(import_module(f"{__name__}.{module.name}"), "blueprint", None):
            site.register_blueprint(page)
    app.register_blueprint(site)
    return app


def _static_version() -> str:
    """Changes with any static file, so that browsers may keep them all for good."""
    stamps = sorted((str(path), path.stat().st_mtime_ns) for path in STATIC.rglob("*"))
    return f"{crc32(repr(stamps).encode()):08x}"
