"""The lab: fitting a model, reading it, and comparing it with others."""

import io
from collections.abc import Mapping
from typing import TYPE_CHECKING

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

import glm
from study.lab.choices import Specification, typed_number
from study.lab.messages import Refusal
from study.learner import lab as stored
from study.web.context import now, wants_fragment
from study.web.lab_bench import Bench, Model, changing, open_bench
from study.web.lab_showing import refused

if TYPE_CHECKING:
    from study.lab.prediction import Predicted
    from study.lab.report import Outline, Report

blueprint = Blueprint("lab_models", __name__, url_prefix="/lab/<file_id>")

FAMILIES = {
    name: glm.family(
        name, 1.5 if name == "tweedie" else None, 1 if name == "negative.binomial" else None
    )
    for name in glm.FAMILY_NAMES
}
SLOW_PARTS = ("anova", "plots")
PARTS = (*SLOW_PARTS, "prediction")  # which a script may ask for alone
DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c"))


@blueprint.get("/models")
def latest(file_id: str) -> ResponseReturnValue:
    bench = open_bench(file_id)
    if bench.latest:
        return redirect(url_for(".model", file_id=file_id, model_id=bench.latest.id))
    return _page(bench, {"family": "poisson"})


@blueprint.post("/models")
def fit(file_id: str) -> ResponseReturnValue:
    bench, specification = open_bench(file_id), _specification()
    try:
        bench.report(specification)
    except Refusal as refusal:
        if wants_fragment():
            return refused(refusal)
        return _page(bench, request.form.to_dict(), refusal=refusal)
    with changing(file_id) as records:
        model_id = stored.save_model(records, file_id, vars(specification), now())
    return redirect(url_for(".model", file_id=file_id, model_id=model_id), 303)


def _specification() -> Specification:
    """Leaves out what the family does not take, as a form without scripts sends every box."""
    form = request.form
    name = form.get("family", "")
    family = FAMILIES.get(name) or abort(400)

    def number(box: str, applies: bool) -> float | None:
        return typed_number(form[box]) if applies and form.get(box, "").strip() else None

    link = form.get("link")
    return Specification(
        form.get("formula", "").translate(DIRECTION_MARKS).strip(),
        name,
        link if link and link != family.default_link else None,
        form.get("weights") or None,
        number("power", name == "tweedie"),
        number("k", name == "negative.binomial"),
        number("dispersion", not family.phi_is_one),
    )


@blueprint.get("/models/<model_id>")
def model(file_id: str, model_id: str) -> ResponseReturnValue:
    bench = open_bench(file_id)
    if not (shown := bench.models.get(model_id)):  # deleted since, or pushed out by newer ones
        return redirect(url_for(".latest", file_id=file_id))
    try:
        report = bench.report(shown.specification)
    except Refusal as refusal:  # the table is now read in another way
        return _page(bench, vars(shown.specification), model=shown, refusal=refusal)
    risk = {f.name: request.args.get(f"risk-{i}", f.usual) for i, f in enumerate(report.fields)}
    asked = request.args.get("part")
    if asked in SLOW_PARTS:
        with bench.turn():
            getattr(report, asked)
    more = {"model": shown, "report": report, "risk": risk, "predicted": _predicted(report, risk)}
    if wants_fragment():
        template = f"lab/{asked if asked in PARTS else 'results'}.html"
        return render_template(template, bench=bench, asked=asked, **more)
    return _page(bench, vars(shown.specification), asked=asked, **more)


def _predicted(report: "Report", risk: dict[str, str]) -> "list[Predicted] | Refusal":
    from study.lab.prediction import predict

    try:
        return predict(report.fitted, risk)
    except Refusal as refusal:
        return refusal


def _page(bench: Bench, typed: Mapping[str, object], **more: object) -> ResponseReturnValue:
    from study.lab.r_script import r_name

    try:
        columns = bench.table().columns
    except Refusal:
        return redirect(url_for("site.lab.data", file_id=bench.file.id))
    return render_template(
        "lab/model.html",
        bench=bench,
        typed=typed,
        columns=columns,
        spellings={column.name: r_name(column.name) for column in columns},
        families=FAMILIES,
        links=glm.LINKS,
        **more,
    )


@blueprint.post("/models/<model_id>/delete")
def delete(file_id: str, model_id: str) -> ResponseReturnValue:
    with changing(file_id) as records:
        stored.delete_model(records, file_id, model_id)
    return redirect(url_for(".compare", file_id=file_id), 303)


@blueprint.get("/models/<model_id>/<any('coefficients.csv','rows.csv','r.zip'):name>")
def download(file_id: str, model_id: str, name: str) -> ResponseReturnValue:
    from study.lab.downloads import coefficients_csv, rows_csv
    from study.lab.r_script import r_archive

    bench = open_bench(file_id)
    shown = bench.models.get(model_id) or abort(404)
    try:
        fitted = bench.report(shown.specification).fitted
    except Refusal:
        return redirect(url_for(".model", file_id=file_id, model_id=model_id))
    write = {"coefficients.csv": coefficients_csv, "rows.csv": rows_csv, "r.zip": r_archive}[name]
    kind = "text/csv" if name.endswith(".csv") else "application/zip"
    with bench.turn():
        file = io.BytesIO(write(fitted))
    response = send_file(file, kind, True, download_name=f"model-{shown.number}-{name}")
    response.headers["Cache-Control"] = "no-store"  # the same address follows a change of base
    del response.headers["Expires"]
    return response


@blueprint.get("/compare")
def compare(file_id: str) -> str:
    bench = open_bench(file_id)
    outlines = {id: _outline(bench, each) for id, each in bench.models.items()}
    usable = [bench.models[id] for id, each in outlines.items() if not isinstance(each, Refusal)]
    pair = [
        next((each for each in usable if each.id == request.args.get(side)), usual)
        for side, usual in zip(("first", "second"), usable[-2:], strict=False)
    ]
    names = (
        n for each in outlines.values() if not isinstance(each, Refusal) for n in each.estimates
    )
    return render_template(
        "lab/verdict.html" if wants_fragment() else "lab/compare.html",
        bench=bench,
        outlines=outlines,
        names=list(dict.fromkeys(names)),
        usable=usable,
        pair=pair,
        verdict=bench.verdict(*pair) if len({each.id for each in pair}) == 2 else None,
        most_models=stored.MOST_MODELS,
    )


def _outline(bench: Bench, model: Model) -> "Outline | Refusal":
    try:
        return bench.outline(model)
    except Refusal as refusal:
        return refusal
