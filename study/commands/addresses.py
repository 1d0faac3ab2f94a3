"""The address at which others reach the app: the option that names it, and showing it."""

import argparse
import os
import sys
from contextlib import suppress
from urllib.parse import urlsplit


def add_public_url(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--public-url",
        metavar="URL",
        default=argparse.SUPPRESS,  # so that it may stand before the command's name or after it
        help="the address that learners use, such as https://glm.example.org; "
        "default $GLM_STUDY_PUBLIC_URL",
    )


def public_url(arguments: argparse.Namespace) -> str | None:
    """As a browser would write it, or else an exit with a sentence that says what is wrong."""
    text = getattr(arguments, "public_url", None) or os.environ.get("GLM_STUDY_PUBLIC_URL")
    if not text:
        return None
    with suppress(ValueError):
        parts = urlsplit(text)
        extras = parts.path.strip("/"), parts.query, parts.fragment, parts.username
        if parts.scheme in ("http", "https") and parts.hostname and not any(extras):
            return url_of(parts.hostname.encode("idna").decode(), parts.port, parts.scheme)
    sys.exit(f"--public-url should look like https://glm.example.org, with no path; not {text}")


def url_of(host: str, port: int | None, scheme: str = "http") -> str:
    name = f"[{host}]" if ":" in host else host
    return f"{scheme}://{name}:{port}" if port else f"{scheme}://{name}"


def invitation_link(site: str, token: str) -> str:
    return f"{site}/join?code={token}"


def print_qr_code(url: str) -> None:
    import segno

    segno.make_qr(url).terminal(out=sys.stdout, compact=True, border=2)
