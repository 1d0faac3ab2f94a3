from datetime import UTC, date, datetime

import pytest

from study.learner.planning import Plan, days_from
from study.learner.plans import load_plan, save_plan
from study.learner.tables.plans import plans

NOW = datetime(2027, 3, 1, tzinfo=UTC)


def holidays(where, year):
    days = days_from(date(year, 1, 1), date(year + 1, 1, 1))
    return [f"{day:%m-%d}" for day in days if Plan(holidays=where).is_holiday(day)]


def test_the_holidays_fall_on_their_known_dates():
    in_israel = ["04-13", "04-19", "06-02", "09-23", "09-24", "10-02", "10-07", "10-14"]
    second_days = ["04-14", "04-20", "06-03", "10-08", "10-15"]
    assert holidays("israel", 2025) == in_israel
    assert holidays("diaspora", 2025) == sorted(in_israel + second_days)
    assert holidays(None, 2025) == []


def test_the_pass_steps_over_shabbat_pesach_and_a_break():
    away = date(2027, 4, 19), date(2027, 4, 20)
    plan = Plan(date(2027, 4, 26), weekdays_off=frozenset({5}), holidays="israel", breaks=(away,))
    assert [day.day for day in plan.pass_days] == [16, 18, 21, 23, 25]
    assert plan.next_study_day(away[0]) == plan.next_study_day(away[1]) == date(2027, 4, 21)


def test_a_plan_is_stored_whole(database):
    plan = Plan(date(2027, 9, 1), 7, frozenset({4, 5}), "diaspora", ((NOW.date(), NOW.date()),))
    with database.transaction(1, write=True) as records:
        save_plan(records, Plan(new_a_day=3), NOW)
        save_plan(records, plan, NOW)
        assert load_plan(records) == plan


@pytest.mark.parametrize(
    "edit",
    [
        {"weekdays_off": list(range(7))},
        {"breaks": [["soon"]]},
        {"breaks": [["0001-01-01", "9999-12-31"]]},
        {"exam_day": date.min},
    ],
)
def test_an_impossible_plan_from_an_edited_export_is_not_followed(database, edit):
    with database.transaction(1, write=True) as records:
        save_plan(records, Plan(), NOW)
        records.connection.execute(plans.update().values(edit))
        assert load_plan(records) == Plan()
