"""Progress: mastery by section, frequent slips, the review forecast and past mock exams."""

from itertools import islice

from flask import Blueprint, render_template

from study.web.context import course, now
from study.web.overview import load_overview

blueprint = Blueprint("progress", __name__)

FORECAST_DAYS = 14


@blueprint.get("/progress")
def progress() -> str:
    overview = load_overview()
    return render_template(
        "progress.html",
        course=course(),
        overview=overview,
        steps=["weakest"],
        slips=sorted(overview.slips, key=lambda slip: -slip.times),
        forecast=list(islice(overview.deck.forecast(), FORECAST_DAYS)),
        zone=now().tzinfo,
    )
