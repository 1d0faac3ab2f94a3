"""The exam date, the days off and the pace."""

from sqlalchemy import JSON, Column, Date, Integer, String, Table

from study.learner.planning import HOLIDAYS, NEW_A_DAY
from study.learner.tables.base import Instant, learner_id_column, metadata

plans = Table(
    "plans",
    metadata,
    learner_id_column(primary_key=True),
    Column("exam_day", Date),
    Column("new_a_day", Integer, nullable=False, info={"range": NEW_A_DAY}),
    Column("weekdays_off", JSON, nullable=False, info={"shape": list[int]}),  # Monday is 0
    Column("holidays", String, info={"among": HOLIDAYS}),
    # Pairs of ISO dates: the first day off and the last.
    Column("breaks", JSON, nullable=False, info={"shape": list[list[str]]}),
    Column("updated_at", Instant, nullable=False),
)
