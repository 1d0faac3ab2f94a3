"""A file's bytes -> delimited text in UTF-8, whether it is text already or a workbook."""

import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import charset_normalizer

from study.lab.choices import ENCODINGS, MAX_BYTES, Layout, Origin
from study.lab.messages import Refusal, listed, quoted

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how such files begin
MEGABYTES = MAX_BYTES // 1_000_000


def as_text(file: bytes, layout: Layout) -> tuple[bytes, Origin]:
    if len(file) > MAX_BYTES:
        raise Refusal("lab_file_too_large", limit=MEGABYTES)
    if file.startswith((ZIP, OLD_EXCEL)):
        return _from_workbook(file, layout.sheet)
    encodings = [layout.encoding] if layout.encoding else list(ENCODINGS)
    if "utf_16" in encodings and b"\0" in file:  # as every UTF-16 table has, in its line ends
        encodings += ["utf_16_le", "utf_16_be"]
    else:
        encodings = [name for name in encodings if name != "utf_16" or layout.encoding]
    # A table is not prose, so no reading is ruled out for being untidy.
    readings = charset_normalizer.from_bytes(
        file, cp_isolation=encodings, threshold=100, preemptive_behaviour=False
    )
    unicode = (each for each in readings if "utf_8" in each.could_be_from_charset)
    best = readings.best() if b"\0" in file else next(unicode, readings.best())
    if best is None or "\0" in str(best):
        if layout.encoding:
            raise Refusal("lab_wrong_encoding", encoding=ENCODINGS[layout.encoding])
        raise Refusal("lab_not_a_table")
    encoding = best.encoding.removesuffix("_le").removesuffix("_be")
    return str(best).removeprefix("\ufeff").encode(), Origin(encoding)


def _from_workbook(file: bytes, sheet: str | None) -> tuple[bytes, Origin]:
    if file.startswith(ZIP):
        try:
            unzipped = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(file)).filelist)
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise Refusal("lab_bad_workbook") from None
        if unzipped > MAX_BYTES:
            raise Refusal("lab_unzips_too_large", limit=MEGABYTES)
    script = Path(__file__).with_name("sheet_to_csv.py")
    command = [sys.executable, "-P", str(script), json.dumps(sheet)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as reader:
        assert reader.stdin and reader.stdout
        with suppress(OSError), reader.stdin:  # it has died; Windows does not say "broken pipe"
            reader.stdin.write(file)
        heading, text = reader.stdout.readline(), reader.stdout.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            reader.kill()
            raise Refusal("lab_unzips_too_large", limit=MEGABYTES)
    if reader.returncode:
        raise Refusal("lab_sheet_too_large")
    found = json.loads(heading)
    if "sheets" not in found:
        raise Refusal("lab_locked_workbook") if found["locked"] else Refusal("lab_bad_workbook")
    if sheet not in (None, found["sheet"]):
        raise Refusal("lab_unknown_sheet", name=quoted(sheet), choices=listed(found["sheets"]))
    return text, Origin(sheet=found["sheet"], sheets=tuple(found["sheets"]))
