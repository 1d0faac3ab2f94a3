"""The learner's plan, as it is stored."""

from datetime import date, datetime

from sqlalchemy import bindparam, select

from study.learner.database import Records
from study.learner.planning import Plan
from study.learner.tables.plans import plans

_PLAN = select(plans).where(plans.c.learner_id == bindparam("learner"))


def load_plan(records: Records) -> Plan:
    if not (row := records.connection.execute(_PLAN, {"learner": records.learner_id}).first()):
        return Plan()
    try:
        breaks = [(date.fromisoformat(one), date.fromisoformat(other)) for one, other in row.breaks]
    except ValueError:
        breaks = []
    plan = Plan(row.exam_day, row.new_a_day, frozenset(row.weekdays_off), row.holidays, (*breaks,))
    return Plan() if plan.faults else plan  # only an edited export can bring in a faulty one


def save_plan(records: Records, plan: Plan, now: datetime) -> None:
    key = {"learner_id": records.learner_id}
    values = {
        "exam_day": plan.exam_day,
        "new_a_day": plan.new_a_day,
        "weekdays_off": sorted(plan.weekdays_off),
        "holidays": plan.holidays,
        "breaks": [[first.isoformat(), last.isoformat()] for first, last in plan.breaks],
        "updated_at": now,
    }
    records.connection.execute(plans.delete().filter_by(**key))
    records.connection.execute(plans.insert(), key | values)
