"""What derivations and exercises share: one form that saves a draft, checks it or asks for help."""

from collections.abc import Callable
from dataclasses import replace

from flask import abort, g, redirect, request
from flask.typing import ResponseReturnValue

from study.learner.attempts import (
    Answers,
    Attempt,
    Score,
    TaskKey,
    load_attempt,
    save_attempt,
    submit,
)
from study.learner.database import Records
from study.learner.drafts import fingerprint, merge
from study.web.context import now, transaction, wants_fragment


def stored_attempt(key: TaskKey) -> Attempt | None:
    with transaction() as records:
        return load_attempt(records, key)


def pressed_button() -> str:
    action = "hint" if "hint" in request.form else request.form.get("do", "check")
    return action if action in ("draft", "check", "claim", "hint", "solution") else abort(400)


def with_other_tabs(typed: Answers, stored: Answers) -> Answers:
    """What was typed, and whatever another tab has saved since this form last looked."""
    if request.form.get("seen", fingerprint(stored)) == fingerprint(stored):
        return typed
    merged = merge(stored, typed)
    g.merged = merged != typed  # tells the page to refill its boxes
    return merged


def save_work(
    records: Records, key: TaskKey, before: Attempt, draft: Answers, score: Score, hints: int = 0
) -> Attempt:
    """Keep what was typed, then do what the button asks."""
    action = pressed_button()
    attempt = replace(
        before,
        draft=draft,
        hints=max(before.hints, hints),
        solution_seen=before.solution_seen or action == "solution",
    )
    save_attempt(records, key, attempt, now())
    if action in ("check", "claim") and submit(records, key, score, now()):
        return replace(attempt, checked=draft, self_marked=score.self_marked)
    return attempt


def after_saving(view: Callable[[], str]) -> ResponseReturnValue:
    return view() if wants_fragment() else redirect(request.path, 303)
