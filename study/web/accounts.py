"""Joining, signing in and out, and a learner's own account."""

import segno
from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from study.learner.accounts import Account, Refused, access, has_accounts
from study.learner.accounts.credentials import SHORTEST_PASSWORD
from study.learner.accounts.roll import account_of
from study.web import interruption
from study.web.context import services
from study.web.guards import REQUEST_LIMIT, takes_up_to
from study.web.identity import caller, public, signed_in, signed_out

blueprint = Blueprint("accounts", __name__)


@blueprint.before_request
def _only_with_accounts() -> ResponseReturnValue | None:
    if services().sharing.accounts or request.endpoint == "site.accounts.phone":
        return None
    return redirect(url_for(".phone"), 303)  # which says how to turn them on


@blueprint.context_processor
def _limits() -> dict[str, int]:
    return {"SHORTEST_PASSWORD": SHORTEST_PASSWORD}


@blueprint.route("/sign-in", methods=["GET", "POST"])
@public
@takes_up_to(6 * REQUEST_LIMIT)  # it may carry another form, in which a byte may become %25XX
def sign_in() -> ResponseReturnValue:
    database = services().database
    carried = {"next": request.values.get("next", ""), "kept": request.form.get("kept")}
    if request.method != "POST":
        with database.shared_transaction() as connection:
            return render_template(
                "accounts/sign_in.html", unused=not has_accounts(connection), **carried
            )
    try:
        given = access.sign_in(database, request.form["name"], request.form["password"], caller())
    except Refused as refusal:
        return render_template("accounts/sign_in.html", refusal=refusal, **carried), _status(
            refusal
        )
    return signed_in(interruption.resume(), given)


@blueprint.route("/join", methods=["GET", "POST"])
@public
def join() -> ResponseReturnValue:
    database, code, linked = services().database, request.values.get("code", ""), None
    try:
        linked = access.linked_invitation(database, code, services().clock())
        if request.method != "POST":
            return render_template("accounts/join.html", linked=linked)
        given = access.join(
            database, code, request.form["name"], request.form["password"], caller()
        )
    except Refused as refusal:
        return render_template("accounts/join.html", linked=linked, refusal=refusal), _status(
            refusal
        )
    return signed_in(redirect(url_for("site.home.today"), 303), given)


@blueprint.record_once
def _add_invitation_link(state: BlueprintSetupState) -> None:
    """The owner who sends a link need not know the language of each person who gets it."""
    state.app.add_url_rule("/join", "invitation", _to_join)


@public
def _to_join() -> ResponseReturnValue:
    return redirect(url_for("site.accounts.join", code=request.args.get("code")))


@blueprint.post("/sign-out")
@public
def sign_out() -> ResponseReturnValue:
    return signed_out(redirect(url_for(".sign_in", done="signed-out"), 303))


@blueprint.get("/account")
def account() -> str:
    return render_template("accounts/account.html", account=_own_account())


@blueprint.route("/account/password", methods=["GET", "POST"])
def change_password() -> ResponseReturnValue:
    own = _own_account()
    if request.method != "POST":
        return render_template("accounts/change_password.html", account=own)
    old, new = request.form["password"], request.form["new_password"]
    try:
        given = access.change_password(services().database, own.name, old, new, caller())
    except Refused as refusal:
        page = render_template("accounts/change_password.html", account=own, refusal=refusal)
        return page, _status(refusal)
    return signed_in(redirect(url_for(".account", done="password"), 303), given)


@blueprint.route("/account/delete", methods=["GET", "POST"])
def delete() -> ResponseReturnValue:
    own = _own_account()
    if request.method != "POST":
        return render_template("accounts/delete.html", account=own)
    try:
        access.delete_account(services().database, own.name, request.form["password"], caller())
    except Refused as refusal:
        page = render_template("accounts/delete.html", account=own, refusal=refusal)
        return page, _status(refusal)
    return signed_out(redirect(url_for(".sign_in", done="deleted"), 303))


@blueprint.get("/phone")
def phone() -> str:
    addresses = services().sharing.addresses
    return render_template(
        "accounts/phone.html", qr_code=addresses and _qr_code(f"{addresses[0]}/{g.lang}/")
    )


def _qr_code(url: str) -> Markup:
    # Dark on light in either theme, as not every camera reads the reverse.
    return Markup(segno.make_qr(url).svg_inline(omitsize=True, light="#fff"))


def _own_account() -> Account:
    with services().database.shared_transaction() as connection:
        return account_of(connection, g.learner_id) or abort(interruption.SIGNED_OUT)


def _status(refusal: Refused) -> int:
    return 429 if "minutes" in refusal.values else 422
