"""A learner's own data: exporting it, importing it, starting again, and undoing either."""

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from study.learner.transfer.changes import go_back, import_progress, reset_progress
from study.learner.transfer.copies import copy_as_export, load_copies
from study.learner.transfer.reading import SIZE_LIMIT, TOO_LARGE, read_export
from study.learner.transfer.summary import load_summary
from study.learner.transfer.writing import ROOM_FOR_FILES, export_progress, sort_out_files
from study.marking import Reason
from study.notation.reason import Unreadable
from study.web.context import course, now, services, transaction
from study.web.guards import REQUEST_LIMIT, takes_up_to

blueprint = Blueprint("data", __name__, url_prefix="/data")

COPY = f"/copies/<int(max={2**31 - 1}):number>"


@blueprint.get("")
def data() -> str:
    return _page()


@blueprint.get("/export")
def export() -> Response:
    with transaction() as records:
        content = export_progress(records, now())
    return _download(content, f"{now():%Y-%m-%d}")


@blueprint.post("")
@takes_up_to(SIZE_LIMIT + REQUEST_LIMIT)
def import_() -> ResponseReturnValue:
    if not (file := request.files.get("file")):
        return _page(refusal=Reason("import_no_file")), 400
    try:
        theirs = read_export(file.read(), course())
        with transaction(write=True) as records:
            changed = import_progress(records, theirs.progress, services().database.backups, now())
    except Unreadable as error:
        return _page(refusal=error.reason), 400
    return _done("imported" if changed else "nothing-new", left_out=theirs.files_left_out or None)


@blueprint.get("/reset")
def confirm_reset() -> str:
    with transaction() as records:
        return render_template("data_reset.html", summary=load_summary(records))


@blueprint.post("/reset")
def reset() -> ResponseReturnValue:
    if not request.form.get("confirmed"):
        return redirect(url_for(".confirm_reset"), 303)
    with transaction(write=True) as records:
        reset_progress(records, services().database.backups, now())
    return _done("reset")


@blueprint.get(COPY)
def download_copy(number: int) -> Response:
    with transaction() as records:
        return _download(copy_as_export(records, number) or abort(404), f"copy-{number}")


@blueprint.post(COPY)
def undo(number: int) -> ResponseReturnValue:
    with transaction(write=True) as records:
        found = go_back(records, number, services().database.backups, now())
    return _done("undone") if found else abort(404)


def _page(refusal: Reason | None = None) -> str:
    with transaction() as records:
        summary, copies = load_summary(records), load_copies(records)
        _, too_large_files = sort_out_files(records)
    return render_template(
        "data.html",
        summary=summary,
        copies=copies,
        too_large_files=too_large_files,
        room_for_files=ROOM_FOR_FILES,
        size_limit=SIZE_LIMIT,
        too_large_file=TOO_LARGE,
        # They hold every learner's progress, so with accounts they are the owner's business alone.
        backups=None if services().sharing.accounts else services().database.backups,
        zone=now().tzinfo,
        refusal=refusal,
    )


def _done(what: str, left_out: int | None = None) -> ResponseReturnValue:
    return redirect(url_for(".data", done=what, left_out=left_out), 303)


def _download(content: bytes, label: str) -> Response:
    saved_as = {"Content-Disposition": f"attachment; filename=glm-study-progress-{label}.json"}
    return Response(content, mimetype="application/json", headers=saved_as)
