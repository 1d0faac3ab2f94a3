"""A file as people save it gives the clean file's table, or a message that names the cause."""

import io
import sys
import zipfile
from random import Random

import openpyxl
import pytest

from study.lab import cells, source
from study.lab.choices import Layout
from study.lab.messages import Misread, Refusal

ROWS = [
    ["אזור", "cover", "exposure", "claims"],
    ["צפון", "None", 1234.5, 12],
    ["תל אביב", "full", 0.25, 0],
    ["דרום", "basic", -20000.75, 1500],
    ["צפון", "None", 600, 3],
]
CLEAN = {name: list(values) for name, *values in zip(*ROWS, strict=True)}


def saved(delimiter=",", end="\n", number=str, cell="{}", rows=ROWS):
    texts = ([c if isinstance(c, str) else number(c) for c in row] for row in rows)
    return "".join(delimiter.join(map(cell.format, row)) + end for row in texts)


def grouped(thousands, decimal):
    return lambda x: f"{x:,}".translate({ord(","): thousands, ord("."): decimal})


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def values(table):
    def plain(column):
        found = column.values()
        if column.kind == "number":
            return [None if x != x else x for x in found.tolist()]
        return [found.levels[code] if code >= 0 else None for code in found.codes]

    return {column.name: plain(column) for column in table.columns}


def refusal(action):
    with pytest.raises(Refusal) as caught:
        action()
    return caught.value.code, caught.value.values


VARIANTS = {
    "byte-order mark": saved().encode("utf-8-sig"),
    "Excel's Unicode text": saved("\t", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": saved().encode("utf-16-be"),
    "Windows-1255": saved(end="\r\n").encode("cp1255"),
    "old Mac line ends": saved(end="\r"),
    "doubled line ends": saved(end="\r\r\n"),
    "no last line end": saved().rstrip(),
    "spaces": saved(" ", cell='"{}"'),
    "aligned with spaces": saved(" ", cell="{:>12}").replace("תל אביב", '"תל אביב"'),
    "pipes": saved("|"),
    "decimal commas": saved(";", number=grouped("", ",")),
    "quoted decimal commas": saved(number=grouped("", ","), cell='"{}"'),
    "thousands commas": saved(number=grouped(",", "."), cell='"{}"'),
    "thousands points": saved(";", number=grouped(".", ",")),
    "thousands spaces": saved("\t", number=grouped("\xa0", ",")),
    "thousands apostrophes": saved(";", number=grouped("'", ".")),
    "currency": saved("\t", number=lambda x: f"\u200f{x:,} ₪".replace("-", "−")),
    "accounts": saved("\t", number=lambda x: f"(£{-x:,})" if x < 0 else f"£{x:,}"),
    "title": "Motor claims, 2026\n\n" + saved(),
    "padded title": "Motor claims;;;\nExported:;2026;;\n;;;\n" + saved(";"),
    "title as wide as the table": "Claims, by area, cover, and year\n\n" + saved(),
    "title of two lines": '"Motor\nclaims",,,\n' + saved(),
    "Excel's hint": "sep=;\n" + saved(";"),
    "empty rows": "\n\n" + saved(end="\n,,,\n\n   \n"),
    "stray spaces": saved(cell=" {}\xa0 "),
    "spaces before quotes": saved(", ", cell='"{}"'),
    "direction marks": saved(cell="\u200f{}\u200e"),
    "empty columns": "".join(f",{line},,\n" for line in saved().splitlines()),
    "a comma after each row": saved(rows=ROWS[:1]) + saved(end=",\n", rows=ROWS[1:]),
    "totals and a source": saved() + 'סה"כ,,1,1515\n\nSource: our own records\n',
    "workbook": workbook(data=ROWS),
    "workbook with a cover": workbook(
        cover=[["Report"]], data=[[], [None, "Claims"], *([None, *row] for row in ROWS)]
    ),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_clean_table(read, name):
    assert values(read(VARIANTS[name])) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        '"g" "y"\n"1" "a" 30\n"2" "b" 4.5\n',
        "g\ty\n1\ta\t30\n2\tb\t4.5\n",
        "  g    y\n1 a 30.0\n2 b  4.5\n",
    ],
)
def test_a_table_that_r_wrote_or_printed_keeps_its_names_over_their_columns(read, text):
    assert values(read(text)) == {"X": [1, 2], "g": ["a", "b"], "y": [30, 4.5]}


@pytest.mark.parametrize("text", ["claim size\n1 200\n35 000\n", "home town\nTel Aviv\nNew York\n"])
def test_a_single_column_is_not_split_at_its_spaces(read, text):
    assert read(text).names == [text.split("\n")[0]]


def test_numbered_rows_with_unquoted_thousands_are_not_taken_for_rs(read):
    assert refusal(lambda: read("id,y\n1,1,200\n2,3,400\n"))[0] == "lab_row_too_long"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("a,y\nZürich,3\nGenève,4\n", "cp1252"), ("a,y\n£ low,3\n£ high,4\n", "cp1252"),
     ("a,y\nעיר,3\nכפר,4\n", "cp1255")],
)  # fmt: skip
def test_a_code_page_is_named_and_can_be_changed(read, text, encoding):
    table = read(text.encode(encoding))
    assert values(table) == values(read(text))
    assert [note.code for note in table.cells.notes] == ["lab_encoding_guessed"]
    assert not read(text.encode(encoding), Layout(encoding)).cells.notes
    assert refusal(lambda: read(text.encode(encoding), Layout("utf_8")))[0] == "lab_wrong_encoding"


def test_a_chosen_encoding_is_used_however_unlikely(read):
    assert read("עיר,y\n1,2\n".encode("cp1255"), Layout("cp1252")).names == ["òéø", "y"]


@pytest.mark.parametrize("bad", ["12O", "n/a", "#DIV/0!", "inf", "NaN", "1e999", "1 2", "3,5"])
def test_a_bad_cell_is_named_as_a_spreadsheet_shows_it(read, bad):
    table = read(f'Title\n\ng,x\na,1.5\n\nb,"{bad}"\na,0.25\n')
    code, place = refusal(table["x"].values)
    assert (code, place) == ("lab_bad_cell", {"name": "x", "row": 6, "cell": "B6", "value": bad})
    assert table["g"].factor.levels == ("a", "b")


def test_a_workbooks_bad_cell_has_its_own_letter_and_row(read):
    rows = [[], [], [None, "g", "x"], [None, "a", 1], [None, "b", "#N/A"], [None, "a", 2]]
    assert refusal(read(workbook(data=rows))["x"].values)[1]["cell"] == "C5"


def test_the_learner_can_say_what_a_bad_cell_is(read):
    file = "ncd\n0\n1\n2+\n1\n"
    assert values(read(file, missing=["2+"])) == {"ncd": [0, 1, None, 1]}
    assert values(read(file, kinds={"ncd": "factor"})) == {"ncd": ["0", "1", "2+", "1"]}


def test_many_numbers_among_more_dashes_are_not_levels(read):
    file = "amount\n" + "-\n" * 100 + "".join(f"{100 + i}\n" for i in range(30))
    assert refusal(read(file)["amount"].values)[0] == "lab_bad_cells"


@pytest.mark.parametrize("mark", ".,")
def test_an_ambiguous_mark_is_settled_by_the_file_or_the_learner_or_refused(read, mark):
    other = "," if mark == "." else "."
    alone = f"g;x\na;1{mark}234\nb;600\n"
    assert refusal(read(alone)["x"].values)[0] == "lab_decimal_unclear"
    assert values(read(alone, decimal=mark))["x"] == [1.234, 600]
    assert values(read(alone, decimal=other))["x"] == [1234, 600]
    assert values(read(f"z;x\n0{mark}5;1{mark}234\n2;600\n"))["x"] == [1.234, 600]
    assert values(read(f"z;x\n0{other}5;1{mark}234\n2;600\n"))["x"] == [1234, 600]


def test_commas_between_cells_imply_a_decimal_point_unless_a_column_says_otherwise(read):
    table = read('x,y\n1.234,"1,000"\n5,600\n')
    assert values(table) == {"x": [1.234, 5], "y": [1000, 600]}
    assert (table["x"].note, table["y"].note.code) == (None, "lab_thousands_assumed")
    typed_as_text = workbook(data=[["x", "y"], ["1.234", "0,5"], ["5", "1.000,5"]])
    assert refusal(read(typed_as_text)["x"].values)[0] == "lab_decimal_unclear"
    assert values(read(typed_as_text, decimal=",")) == {"x": [1234, 5], "y": [0.5, 1000.5]}


def test_only_an_empty_cell_and_na_are_missing(read):
    table = read("g,x,flag,rate\nNone,NA,TRUE,5%\n,2,false,12.5%\nNA,,,\nnull,4,True\n")
    assert values(table) == {
        "g": ["None", None, None, "null"],
        "x": [None, 2, None, 4],
        "flag": ["TRUE", "FALSE", None, "TRUE"],
        "rate": [0.05, 0.125, None, None],
    }


def test_levels_are_in_rs_order_after_the_chosen_base(read):
    file = "g,n\nb,10\nA,2\nc,1.0\nc,1\n"
    table = read(file, kinds={"n": "factor"})
    assert (table["g"].factor.levels, table["n"].factor.levels) == (tuple("Abc"), ("1", "2", "10"))
    assert read(file, bases={"g": "c"})["g"].factor.levels == tuple("cAb")
    assert read("g\nUrban\nurban\n")["g"].note.code == "lab_levels_alike"


def test_every_column_gets_a_name_of_its_own(read):
    table = read('"",age,age,"car\n age",a`b,age.1\n1,2,3,4,5,6\n')
    assert table.names == ["X", "age", "age.2", "car age", "a'b", "age.1"]


def test_a_single_column_keeps_its_decimal_commas(read):
    assert values(read("size\n1,5\n22,25\n3,0\n")) == {"size": [1.5, 22.25, 3]}


def test_a_level_called_total_is_not_a_footer(read):
    assert len(read("loss,y\nTotal,1\nPartial,2\nTotal,3\n").rows) == 3


def test_a_header_of_numbers_must_be_pointed_out(read):
    file = "area,2025,2026\na,1,2\nb,3,4\n"
    with pytest.raises(Misread, match="lab_no_header"):
        read(file)
    assert read(file, Layout(header_row=1)).names == ["area", "2025", "2026"]


def test_a_sheet_can_be_chosen(read):
    file = workbook(first=ROWS, second=[["x", "y"], [1, True]])
    assert values(read(file, Layout(sheet="second"))) == {"x": [1], "y": ["TRUE"]}
    assert refusal(lambda: read(file, Layout(sheet="third")))[0] == "lab_unknown_sheet"


@pytest.mark.parametrize(
    ("file", "code", "row"),
    [
        ("", "lab_empty", None),
        (" \n\n", "lab_empty", None),
        ("a,b", "lab_no_data", None),
        ("1,2\n3,4\n", "lab_no_header", 1),
        ("g,x\na,1\nb,1,200\nc,3\n", "lab_row_too_long", 3),
        ('g,x\na,1\n"b,2\nc,3\n', "lab_open_quote", 3),
        ('x,g\n1,a\n2,"b\n3,c\n', "lab_open_quote", 3),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0", "lab_not_a_table", None),
        (workbook(data=ROWS)[:900], "lab_bad_workbook", None),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "lab_bad_workbook", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_table_is_refused_with_its_cause(read, file, code, row):
    found, place = refusal(lambda: read(file))
    assert (found, place.get("row")) == (code, row)


def test_each_limit_admits_its_own_size_and_no_more(read, monkeypatch):
    def wide(count):
        return ",".join(f"c{i}" for i in range(count)) + "\n" + ",".join("1" * count)

    assert len(read(wide(500)).names) == 500
    assert refusal(lambda: read(wide(501)))[0] == "lab_too_many_columns"
    assert len(read("y\n" + "1\n" * cells.MAX_ROWS).rows) == 2_000_000
    assert refusal(lambda: read("y\n" + "1\n" * 2_000_001))[0] == "lab_too_many_rows"
    monkeypatch.setattr(source, "MAX_BYTES", 1000)
    assert len(read("y\n" + "1\n" * 499).rows) == 499
    assert refusal(lambda: read("y\n" + "1\n" * 499 + "1"))[0] == "lab_file_too_large"
    with zipfile.ZipFile(zipped := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet.xml", " " * 1001)
    assert refusal(lambda: read(zipped.getvalue()))[0] == "lab_unzips_too_large"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps the memory of a process")
@pytest.mark.parametrize("corner", ["CA1048576", "XFD1048576"])
def test_a_stray_cell_in_the_far_corner_does_not_take_the_app_down(read, corner):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active[corner] = "y", 1
    book.save(file)
    assert refusal(lambda: read(file.getvalue()))[0] == "lab_sheet_too_large"


def test_any_spoilt_file_gives_a_table_or_a_message(read):
    random, outcomes = Random(1), set()
    pieces = [*(c.encode() for c in ',;\t\n\r" .-e%(1א\u200f'), b"\xff", b"\0", b"NA", b"\n\n"]
    for _ in range(400):
        file = saved(random.choice(",;\t")).encode()
        for _ in range(random.randint(1, 12)):
            at = random.randrange(len(file) + 1)
            file = file[:at] + random.choice(pieces) + file[at + random.choice([0, 1, 3, 40]) :]
        try:
            outcomes.add(len(values(read(file))) > 0)
        except Refusal as refused:
            outcomes.add(refused.code)
    assert {True, "lab_row_too_long", "lab_bad_cell"} <= outcomes
