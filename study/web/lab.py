"""The lab: choosing a table, and saying how it is to be read."""

from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from study.exercises.model import Dataset
from study.lab import choices
from study.lab.choices import ENCODINGS, MAX_BYTES, Layout, Meaning
from study.lab.messages import Misread, Refusal
from study.lab.samples import SAMPLES, unpack
from study.learner import lab as stored
from study.web import lab_showing
from study.web.context import now, transaction, wants_fragment
from study.web.exercises import SEED, posed_to_learner
from study.web.guards import takes_up_to
from study.web.lab_bench import Bench, changing, new_bench, open_bench

blueprint = Blueprint("lab", __name__)
blueprint.record_once(lambda state: lab_showing.install(state.app.jinja_env))

FORM_BYTES = 10_000  # that a form adds to its file
MOST_HEADER_ROW, MOST_MISSING_MARKS = 10_000, 20


@blueprint.get("/lab")
def start(refusal: Refusal | None = None, pasted: str = "") -> str:
    with transaction() as records:
        files = stored.load_files(records)
    return render_template(
        "lab/start.html",
        files=files.values(),
        samples=SAMPLES,
        refusal=refusal,
        pasted=pasted,
        limits=choices,
    )


@blueprint.post("/lab")
@takes_up_to(MAX_BYTES + FORM_BYTES)
def upload() -> ResponseReturnValue:
    sent, pasted = request.files.get("file"), request.form.get("cells", "")
    content = sent.read() if sent else pasted.encode()
    name = (sent.filename or "")[-200:] if sent else ""
    file = stored.File(stored.id_of(content), "file" if sent else "paste", name, now())
    try:
        with suppress(Misread):  # it is kept, as a choice on its own page may mend it
            cells = new_bench(file).cells(content)
            file = file if sent else replace(file, name=", ".join(cells.columns)[:80])
        _keep(file, content)
    except Refusal as refusal:
        return lab_showing.refused(refusal) if wants_fragment() else start(refusal, pasted)
    page = url_for(".data", file_id=file.id)
    return (
        render_template("lab/onward.html", page=page) if wants_fragment() else redirect(page, 303)
    )


@blueprint.post("/lab/samples/<name>")
def from_sample(name: str) -> ResponseReturnValue:
    simulate = SAMPLES.get(name) or abort(404)
    return _open(simulate(), "sample", name)


@blueprint.post(f"/lab/from-exercise/<exercise_id>/{SEED}")
def from_exercise(exercise_id: str, seed: int) -> ResponseReturnValue:
    dataset = posed_to_learner(exercise_id, seed).question.dataset or abort(404)
    return _open(dataset, "exercise", exercise_id)


def _open(dataset: Dataset, origin: str, name: str) -> ResponseReturnValue:
    content, meaning, model = unpack(dataset)
    file = stored.File(stored.id_of(content + name.encode()), origin, name, now())
    try:
        _keep(file, content)
    except Refusal as refusal:
        return start(refusal)
    with changing(file.id) as records:
        # A sample keeps the learner's own choices, but an exercise must give its own numbers.
        if origin == "exercise" or not stored.load_choices(records, file.id):
            stored.save_choices(records, file.id, vars(Layout()) | vars(meaning), now())
            stored.save_model(records, file.id, vars(model), now())
    view = "site.lab_models.latest" if origin == "exercise" else ".data"
    return redirect(url_for(view, file_id=file.id), 303)


def _keep(file: stored.File, content: bytes) -> None:
    packed = stored.pack(content)
    with transaction(write=True) as records:
        if not stored.add_file(records, file, packed):
            megabytes = stored.MOST_STORED_BYTES // 1_000_000
            raise Refusal("lab_no_room", files=stored.MOST_FILES, megabytes=megabytes)


@blueprint.get("/lab/<file_id>")
def data(file_id: str) -> str:
    bench = open_bench(file_id)
    table, refusal = None, None
    try:
        table = bench.table()
    except Refusal as refused:
        refusal = refused
    return render_template(
        "lab/choices.html" if wants_fragment() else "lab/data.html",
        bench=bench,
        table=table,
        refusal=refusal,
        encodings=ENCODINGS,
    )


@blueprint.post("/lab/<file_id>")
def choose(file_id: str) -> ResponseReturnValue:
    bench, form = open_bench(file_id), request.form
    row = form.get("header_row", type=int)
    layout = Layout(
        form["encoding"] if form.get("encoding") in ENCODINGS else None,
        form.get("sheet", "")[:200] or None,
        row if row and 0 < row <= MOST_HEADER_ROW else None,
    )
    marks = [*form.get("missing", "").split(";"), *form.getlist("also_missing")]
    missing = list(dict.fromkeys(filter(None, (mark.strip()[:100] for mark in marks))))
    mark = form.get("settled_decimal") or form.get("decimal")
    decimal = mark if mark in (".", ",") else None
    meaning = Meaning(decimal, missing[:MOST_MISSING_MARKS], *_column_choices(bench))
    with changing(file_id) as records:
        stored.save_choices(records, file_id, vars(layout) | vars(meaning), now())
    view = "site.lab_models.latest" if "onward" in form else ".data"
    return redirect(url_for(view, file_id=file_id), 303)


def _column_choices(bench: Bench) -> tuple[dict[str, str], dict[str, str]]:
    """Only what the learner changed is kept, so that the rest follows any other choice."""
    kinds, bases = dict(bench.meaning.kinds), dict(bench.meaning.bases)
    with suppress(Refusal):
        for place, column in enumerate(bench.table().columns):
            kind, base = request.form.get(f"kind-{place}"), request.form.get(f"base-{place}")
            kind = "factor" if request.form.get("as_factor") == str(place) else kind
            if kind in ("number", "factor") and kind != column.kind:
                kinds[column.name] = kind
            if column.factor is not None and base in column.factor.levels[1:]:
                bases[column.name] = str(base)
    return kinds, bases


@blueprint.post("/lab/<file_id>/delete")
def delete(file_id: str) -> ResponseReturnValue:
    with transaction(write=True) as records:
        file = stored.load_files(records).get(file_id)
        stored.delete_file(records, file_id)
    if file:
        new_bench(file).forget()
    return redirect(url_for(".start"), 303)
