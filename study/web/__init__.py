"""The pages: each module here that has a `blueprint`, served under each language."""

import mimetypes
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from importlib import import_module
from pkgutil import iter_modules
from zlib import crc32

from flask import Blueprint, Flask

from study.course import Course
from study.files import LANGUAGES, STATIC, TEMPLATES
from study.learner import Database
from study.learner.accounts import has_accounts
from study.learner.drafts import fingerprint
from study.web import errors, guards, health, language, wording
from study.web.context import Services
from study.web.sharing import Sharing
from study.web.styles import StyledFlask

A_YEAR = 365 * 24 * 3600
UNSHARED = Sharing()
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


def create_app(
    course: Course,
    database: Database,
    clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    sharing: Sharing = UNSHARED,
) -> Flask:
    with database.shared_transaction() as connection:
        if has_accounts(connection):  # then leaving out --accounts must not open anyone's progress
            sharing = replace(sharing, accounts=True)
    # On Windows the registry may give these wrongly, and browsers would then refuse our scripts.
    for suffix, kind in MEDIA_TYPES.items():
        mimetypes.add_type(kind, suffix)

    app = StyledFlask(
        __name__,
        template_folder=TEMPLATES,
        static_folder=STATIC,
        static_url_path=f"/static/{_static_version()}",
    )
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = A_YEAR
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(fingerprint=fingerprint, sharing=sharing, zip=zip)
    app.extensions["study"] = Services(course, database, clock, sharing)
    for concern in (language, wording, guards, errors, health):
        concern.install(app)

    site = Blueprint("site", __name__, url_prefix=f"/<any({','.join(LANGUAGES)}):lang>")
    for module in iter_modules(__path__):
        if page := getattr(import_module(f"{__name__}.{module.name}"), "blueprint", None):
            site.register_blueprint(page)
    app.register_blueprint(site)
    return app


def _static_version() -> str:
    """Changes with any static file, so that browsers may keep them all for good.

    It is made from their contents, so that processes on different machines agree on it.
    """
    version = 0
    for path in sorted(STATIC.rglob("*.*")):
        version = crc32(path.read_bytes(), version) if path.is_file() else version
    return f"{version:08x}"
