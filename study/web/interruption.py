"""Sends a learner to sign in, and then back to what they were doing, with what they had typed."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from study.web.context import wants_fragment

SIGNED_OUT = 401


def ask_to_sign_in(keep_form: bool) -> ResponseReturnValue:
    if wants_fragment():  # the script keeps what was typed, and tries again
        return render_template("parts/error.html", status=SIGNED_OUT), SIGNED_OUT
    here = f"{request.path}?{request.query_string.decode('latin-1')}".removesuffix("?")
    if request.method in ("GET", "HEAD"):
        return redirect(url_for("site.accounts.sign_in", next=here), 303)
    if not keep_form or "password" in request.form or any(request.files.values()):
        return render_template("accounts/sign_in.html", next=_last_page(), lost=True), SIGNED_OUT
    # The form rides in the sign-in page itself, so nothing is stored for someone unknown.
    kept = urlencode(list(request.form.items(multi=True)))
    return render_template("accounts/sign_in.html", next=here, kept=kept), SIGNED_OUT


def resume() -> Response:
    """The reply to a sign-in that has succeeded."""
    target = request.form.get("next", "")
    if not re.fullmatch(r"/(he|en)/[^\x00-\x1f\x7f]*", target):  # never another site
        target = url_for("site.home.today")
    target = f"/{g.lang}{target[3:]}"
    if "kept" not in request.form:
        return redirect(target, 303)
    fields = parse_qsl(request.form["kept"], keep_blank_values=True)
    page = render_template("accounts/resume.html", target=target, fields=fields)
    return Response(page, mimetype="text/html")


def _last_page() -> str:
    try:
        return urlsplit(request.referrer or "").path
    except ValueError:
        return ""
