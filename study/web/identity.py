"""Whose request this is. With accounts on, a view needs a signed-in learner unless it is public."""

from collections.abc import Callable
from ipaddress import IPv6Network, ip_address
from typing import TypeVar

from flask import current_app, g, request
from werkzeug.wrappers import Response

from study.learner.accounts.access import Caller, Pass
from study.learner.accounts.sessions import end_session, find_session, renew_session
from study.learner.database import SOLE_LEARNER
from study.web.context import services

COOKIE_AGE = 400 * 24 * 3600  # the longest that browsers allow; the table says when a session ends

View = TypeVar("View", bound=Callable[..., object])


def public(view: View) -> View:
    """Opens a view to those who are not signed in."""
    vars(view)["is_public"] = True
    return view


def view_is_public() -> bool:
    return getattr(current_app.view_functions.get(request.endpoint or ""), "is_public", False)


def identify() -> None:
    """Sets g.learner_id, which is None for someone who is signed out."""
    if not services().sharing.accounts:
        g.learner_id = SOLE_LEARNER
        return
    if not (token := _cookie("session")):
        return
    database, now = services().database, services().clock()
    with database.shared_transaction() as connection:
        session = find_session(connection, token, now)
    if session:
        g.learner_id = session.learner_id
        if request.method == "POST" and session.wants_renewing(now):
            with database.shared_transaction(write=True) as connection:
                renew_session(connection, token, now)


def is_anothers_tab() -> bool:
    """Whether a script is calling from a page that was made for a different learner."""
    return request.headers.get("X-Learner", str(g.learner_id)) != str(g.learner_id)


def caller() -> Caller:
    return Caller(_network_address(), _cookie("browser"), services().clock())


def signed_in(response: Response, given: Pass) -> Response:
    _end_session()  # whoever was signed in here before
    for purpose, value in (("session", given.token), ("browser", given.mark)):
        _set_cookie(response, purpose, value, COOKIE_AGE)
    return response


def signed_out(response: Response) -> Response:
    _end_session()
    _set_cookie(response, "session", "", 0)
    return response


def _end_session() -> None:
    if token := _cookie("session"):
        with services().database.shared_transaction(write=True) as connection:
            end_session(connection, token)


def _cookie_name(purpose: str) -> str:
    # Browsers let no other host, and no plain HTTP page, set a cookie with this prefix.
    return f"{'__Host-' if request.is_secure else ''}glm-study-{purpose}"


def _cookie(purpose: str) -> str:
    return request.cookies.get(_cookie_name(purpose), "")


def _set_cookie(response: Response, purpose: str, value: str, age: int) -> None:
    response.set_cookie(
        _cookie_name(purpose), value, age, secure=request.is_secure, httponly=True, samesite="Lax"
    )


def _network_address() -> str:
    try:
        address = ip_address(request.remote_addr or "")
    except ValueError:
        return "unknown"
    if address.version == 4:
        return str(address)
    # One household has a whole /64 of IPv6 addresses.
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
