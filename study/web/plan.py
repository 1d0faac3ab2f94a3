"""The exam date, the days off and the pace, and what follows from them."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from study.learner import planning
from study.learner.planning import DAY, HOLIDAYS, Plan, days_from
from study.learner.plans import save_plan
from study.web.context import now, transaction
from study.web.overview import load_overview

blueprint = Blueprint("plan", __name__)

UNPROCESSABLE = 422


@dataclass(frozen=True)
class Form:
    """The plan as it is typed."""

    exam_day: str
    new_a_day: str
    weekdays_off: frozenset[int]
    holidays: str | None
    breaks: list[tuple[str, str]]

    def read(self) -> tuple[Plan, set[str]]:
        """The plan, and whatever is wrong with it."""
        faults = set()
        if not (exam_day := _date(self.exam_day)) and self.exam_day:
            faults.add("exam_unreadable")
        breaks = set()
        for typed_first, typed_last in self.breaks:
            first, last = _date(typed_first or typed_last), _date(typed_last or typed_first)
            if first and last:
                breaks.add((first, last))
            else:
                faults.add("break_unreadable")
        pace = int(self.new_a_day) if re.fullmatch("[0-9]{1,9}", self.new_a_day) else -1
        found = Plan(exam_day, pace, self.weekdays_off, self.holidays, tuple(sorted(breaks)))
        return found, faults | found.faults


@blueprint.get("/plan")
def plan() -> str:
    return _render()


@blueprint.post("/plan")
def save() -> ResponseReturnValue:
    form, deck = _posted(), load_overview().deck
    wanted, faults = form.read()
    # A date that has passed since it was set must not stop other changes.
    changed = wanted.exam_day != deck.plan.exam_day
    if changed and wanted.exam_day and wanted.exam_day < deck.day:
        faults.add("exam_past")
    if faults:
        return _render(form, faults), UNPROCESSABLE
    with transaction(write=True) as records:
        save_plan(records, wanted, now())
    return redirect(url_for(".plan", saved=1), 303)


def _render(form: Form | None = None, faults: set[str] | None = None) -> str:
    deck = load_overview().deck
    saved, day = deck.plan, deck.day
    exam = saved.exam_day if saved.exam_day and saved.exam_day > day else None
    ahead = days_from(day, min(exam or date.max, day + 365 * DAY))
    return render_template(
        "plan.html",
        form=form or _filled_from(saved),
        faults=faults or set(),
        limits=planning,
        deck=deck,
        study_days=exam and saved.study_days(day, exam),
        holidays=list(filter(saved.is_holiday, ahead)),
    )


def _posted() -> Form:
    sent = request.form
    weekdays, holidays = set(sent.getlist("weekday_off")), sent.get("holidays") or None
    if not weekdays <= set("0123456") or holidays not in (*HOLIDAYS, None):
        abort(400)
    rows = enumerate(zip_longest(sent.getlist("first"), sent.getlist("last"), fillvalue=""))
    removed = set(sent.getlist("remove"))
    breaks = [(first.strip(), last.strip()) for n, (first, last) in rows if str(n) not in removed]
    return Form(
        sent.get("exam_day", "").strip(),
        sent.get("new_a_day", str(Plan.new_a_day)).strip(),
        frozenset(map(int, weekdays)),
        holidays,
        list(filter(any, breaks)),
    )


def _filled_from(saved: Plan) -> Form:
    return Form(
        str(saved.exam_day or ""),
        str(saved.new_a_day),
        saved.weekdays_off,
        saved.holidays,
        [(str(first), str(last)) for first, last in saved.breaks],
    )


def _date(text: str) -> date | None:
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None
