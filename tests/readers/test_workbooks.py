import datetime
import io
import zipfile

import openpyxl
import pytest

from playground.readers import open_table, read
from playground.utils.exceptions import DataError

ROWS = [["x", "y", "kind"], [1.234, 0.1 + 0.7, 1], [2.345, 4, 0], [3.456, 5, 1]]
POINTS = [row[:2] for row in ROWS[1:]]


def encode_xlsx(stray=None, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        if stray:
            sheet[stray] = "note"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def encode_zip(entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def encode_ods(rows):
    def format_cell(value):
        if isinstance(value, str):
            kind = f'"string"><text:p>{value}</text:p>'
        else:
            kind = f'"float" office:value="{value}">'
        return f"<table:table-cell office:value-type={kind}</table:table-cell>"

    body = "".join(
        f"<table:table-row>{''.join(map(format_cell, row))}</table:table-row>" for row in rows
    )
    return encode_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Data">{body}</table:table>',
        }
    )


@pytest.mark.parametrize("content", [encode_xlsx(Data=ROWS), encode_ods(ROWS)], ids=["xlsx", "ods"])
def test_values_are_exact(content):
    data = read(content)
    assert (data.X.tolist(), data.y.tolist()) == (POINTS, ["1", "0", "1"])


def test_the_first_sheet_with_a_table_opens_and_another_can_be_chosen():
    content = encode_xlsx(About=[["Read me"]], Blank=[], Data=ROWS, More=ROWS + ROWS[1:])
    table = open_table(content)
    assert (table.sheets, table.sheets[table.sheet_index]) == (
        ("About", "Blank", "Data", "More"),
        "Data",
    )
    assert open_table(content, "More").row_count == open_table(content, 3).row_count == 6
    with pytest.raises(DataError, match=r'no sheet .* "About", "Blank"'):
        open_table(content, "Absent")


def test_a_table_away_from_the_corner_keeps_its_row_numbers():
    invalid_rows = [["#DIV/0!", 1, 0], [datetime.date(2024, 3, 1), 1, 0]]
    rows = [[], [], [None, "Results"], [], *([None, *row] for row in ROWS + invalid_rows)]
    data = read(encode_xlsx(Data=rows, stray="H6"))
    assert (data.columns, data.X.tolist()) == (("x", "y"), POINTS)
    assert [row for row, _ in data.skipped] == [9, 10]


def test_numbers_typed_as_text_do_not_change_the_real_ones():
    typed = [["１,５", 1, 0], ["2,5", 1, 0], ["3,5", 1, 0], ["4,5", 1, 0]]
    assert read(encode_xlsx(Data=ROWS + typed)).X[:4, 0].tolist() == [1.234, 2.345, 3.456, 1.5]


def test_hidden_sheet_opens_only_on_request():
    content = encode_xlsx(hidden=["Old"], Old=ROWS + ROWS[1:], Data=ROWS)
    assert (len(read(content).y), len(read(content, sheet="Old").y)) == (3, 6)


def test_oversized_sheet_is_rejected_without_loading_it():
    archive = zipfile.ZipFile(io.BytesIO(encode_xlsx(Large=ROWS, Data=ROWS)))
    entries = {name: archive.read(name) for name in archive.namelist()}
    # Calamine would report this truncated XML as damaged.
    entries["xl/worksheets/sheet1.xml"] = b"<row><c><v>1</v></c></row>" * 200_000
    with pytest.raises(DataError, match="100,000 rows"):
        read(encode_zip(entries))
    assert read(encode_zip(entries), sheet="Data").X.tolist() == POINTS


REFUSED = {
    "the far corner": (lambda: encode_xlsx(Data=ROWS, stray="XFD1048576"), "stray cells"),
    "a far cell": (lambda: encode_xlsx(Data=ROWS, stray="Z300000"), "stray cells"),
    "truncated": (lambda: encode_xlsx(Data=ROWS)[:900], "damaged"),
    "another archive": (lambda: encode_zip({"a.txt": "1,2"}), "not a workbook"),
    "an old Word file": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "not a workbook"),
    "huge unpacked": (lambda: encode_zip({str(n): bytes(2**24) for n in range(10)}), "150 MB"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_refusals(content, message):
    with pytest.raises(DataError, match=message):
        read(content())
