"""What derivations and exercises share: one form that saves a draft, checks it or asks for help."""

from collections.abc import Callable
from dataclasses import replace

from flask import abort, redirect, request
from flask.typing import ResponseReturnValue

from study.learner.attempts import Answers, Attempt, TaskKey, load_attempt, save_attempt, submit
from study.web.context import now, transaction, wants_fragment


def stored_attempt(key: TaskKey) -> Attempt | None:
    with transaction() as records:
        return load_attempt(records, key)


def save_work(
    key: TaskKey,
    attempt: Attempt,
    draft: Answers,
    score: Callable[[], tuple[int, int]],
    hints: int = 0,
) -> None:
    """Keep what was typed, then do what the pressed button asks. `score` gives marks and total."""
    action = request.form.get("do", "check")
    if action not in ("draft", "check", "hint", "solution"):
        abort(400)
    with transaction(write=True) as records:
        attempt = load_attempt(records, key) or attempt
        attempt = replace(
            attempt,
            draft=draft,
            hints=max(attempt.hints, hints),
            solution_seen=attempt.solution_seen or action == "solution",
        )
        save_attempt(records, key, attempt, now())
        if action == "check":
            submit(records, key, *score(), now())


def after_saving(view: Callable[[], str]) -> ResponseReturnValue:
    return view() if wants_fragment() else redirect(request.path, 303)
