"""Files that are easy to misread, each with its correct result."""

import csv
import io
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from playground.readers import open_table, read, select_dataset
from playground.utils.exceptions import DataError

INPUTS = Path(__file__).with_name("inputs")
CASES = json.loads((INPUTS / "expected.json").read_text("utf-8"))
ENCODED_CASES = {name: case for name, case in CASES.items() if "encoding" in case}
ROWS = "1.5,20,a\n-2.25,31,b\n3,47,a\n0.5,12,b\n"
POINTS = [[1.5, 20], [-2.25, 31], [3, 47], [0.5, 12]]
ARFF_HEADER = (
    "@relation r\n@attribute x real\n@attribute 'the y' real\n@attribute c string\n@data\n"
)


def assert_matches(data, expected):
    description = f"inputs {data.columns}, label {data.label!r}, "
    assert expected.startswith(description)
    for name, count in Counter(data.y.tolist()).items():
        assert f"{name!r}: {count}" in expected
    assert data.skipped == ()


@pytest.mark.parametrize(("name", "case"), ENCODED_CASES.items(), ids=ENCODED_CASES)
def test_code_page_follows_the_locale_or_the_argument(name, case, monkeypatch):
    assert_matches(
        select_dataset(open_table(INPUTS / name, locale=case["locale"])), case["expected"]
    )
    assert_matches(read(INPUTS / name, encoding=case["encoding"]), case["expected"])
    monkeypatch.setenv("LC_ALL", case["locale"].replace("-", "_") + ".UTF-8")
    with pytest.warns(UserWarning) as warnings:
        data = read(INPUTS / name)
    assert f"decoded as {data.encoding}" in str(warnings[0].message)
    assert_matches(data, case["expected"])


@pytest.mark.parametrize("name", [x for x in CASES if x.startswith(("cp1252", "gbk_chinese"))])
def test_unknown_locale_reads_windows_1252_and_gbk(name):
    assert_matches(select_dataset(open_table(INPUTS / name, locale="C")), CASES[name]["expected"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("label", ["a", "é"])
def test_unicode_needs_no_warning(encoding, label):
    assert label in read(ROWS.replace("a", label).encode(encoding)).classes


def test_single_quoted_negative_label():
    assert Counter(read(INPUTS / "quoted_minus_one.csv").y.tolist()) == {"-1": 17, "1": 3}


def test_row_counter_is_not_an_input():
    assert read(INPUTS / "row_counter.dat").columns == ("Temp",)
    rows = "".join(f"{n % 7}.5,{n},{n % 2}\n" for n in range(20))
    assert read(f"mass,shot,hit\n{rows}".encode()).columns == ("mass",)


def test_orange_header():
    data = read(INPUTS / "orange_three_row_header.tab")
    assert (data.columns, data.label, data.skipped) == (("age", "pay"), "buys", ())
    rows = "".join(f"{n % 2}\t{n}.1\t{n}.2\t{n}.3\t{'ab'[n % 2]}\n" for n in range(8))
    data = read(f"ok\tu\tv\tw\tz\n0 1\tc\tc\tc\td\nclass\tmeta\t\t\t\n{rows}".encode())
    assert (data.columns, data.label, len(data.y)) == (("v", "w"), "ok", 8)


def test_case_merge_is_reported_and_optional():
    with pytest.warns(UserWarning, match='"RR", "Rr", "rr".*case_sensitive=True'):
        assert len(read(INPUTS / "genotype_case_merge.csv").classes) == 2
    data = read(INPUTS / "genotype_case_merge.csv", case_sensitive=True)
    assert Counter(data.y.tolist()) == {"RR": 4, "Rr": 4, "rr": 4, "wild": 4}
    data = read(INPUTS / "genotype_case_merge.csv", classes=["Rr", "rr"], case_sensitive=True)
    assert data.classes == ["Rr", "rr"]


def test_title_above_aligned_columns():
    data = read(INPUTS / "title_over_spaced.txt")
    assert (data.columns, data.label, len(data.y)) == (("column 1", "column 2"), "column 3", 12)


@pytest.mark.parametrize(
    "text",
    [
        "Exam results\n" + ROWS.replace(",", " "),
        "Spring term, 2024\n" + ROWS,
        "Results, spring\n\n" + ROWS,
        "Results; spring\n" + ROWS.replace(",", ";"),
    ],
)
def test_title_above_a_headerless_table(text):
    assert read(text.encode()).X.tolist() == POINTS


def test_title_does_not_turn_an_integer_input_into_row_names():
    data = read(b"Exam results\n34 78 0\n30 43 0\n60 86 1\n79 75 1\n45 56 0\n")
    assert data.X[0].tolist() == [34, 78]


@pytest.mark.parametrize(
    "note", ["late,\n1,2,3,4", 'a\n# "b\n', 'C:\\"x', "x" * 200_000, "one\ntwo 2\nthree 3\n" * 9]
)
def test_rfc_4180_fields(note):
    file = io.StringIO()
    rows = [[*point, "ab"[index % 2], note] for index, point in enumerate(POINTS)]
    csv.writer(file).writerows([["x", "y", "kind", "note"], *rows])
    table = open_table(file.getvalue().encode())
    assert select_dataset(table).X.tolist() == POINTS
    assert set(table.columns[3].cells) == {note.strip()}


def test_arff_syntax():
    lines = [
        "1,2,'it\\'s' % a comment, with 'quotes",
        '3,4,"a, b"',
        "5,6,NA",
        "7,8,na,{1}",
        "9 10 '50% {x}'",
        "11,12,'?'",
        "13,14,?",
        "15,16,Total",
    ]
    data = read((ARFF_HEADER + "\n".join(lines)).encode())
    assert data.y.tolist() == ["it's", "a, b", "NA", "na", "50% {x}", "?", "Total"]
    assert (data.columns, data.skipped) == (("x", "the y"), ((12, '"c" is missing'),))


def test_arff_row_weights_are_not_cells():
    with pytest.warns(UserWarning, match="row weights"):
        data = read((ARFF_HEADER + ROWS.replace("a\n", "a, {2.5}\n")).encode())
    assert (data.X.tolist(), data.classes) == (POINTS, ["a", "b"])


REPEATED_COUNTS = "".join(f"{n}.5,5,{n // 5}\n" for n in range(30))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (INPUTS / "grouped_rate.csv", "grouped counts.*One row per observation"),
        (INPUTS / "grouped_yes_no.csv", "grouped counts"),
        (b"1,40,2\n2,40,7\n4,40,15\n8,40,26\n", "grouped counts"),
        (f"dose,trials,successes\n{REPEATED_COUNTS}".encode(), "grouped counts"),
        (
            b"sex,dose,n,dead\nM,1,20,1\nM,2,20,4\nM,4,20,9\nF,1,20,0\nF,2,20,2\nF,4,20,6\n",
            "grouped counts",
        ),
        (b"dose,outcome,count\n1,dead,2\n1,alive,18\n2,dead,9\n2,alive,11\n", "grouped counts"),
        (b",dose,outcome,Freq\n1,1,no,2\n2,2,no,18\n3,1,yes,9\n4,2,yes,11\n", "grouped counts"),
        (f"h,w,kind\n{ROWS}w,h,kind\n{ROWS}".encode(), "Row 6 repeats the header in another"),
        (b"area;age;sold\n850;30;y\n1.200;41;n\n2.400;52;y\n990;28;n\n", "1.2 or 1200"),
        (INPUTS / "region_NA.csv", '"region" has only one class, "EU", because "NA"'),
        (b"x,y,kind\n" + b"".join(b"%d.5,%d.5,\n" % (n, n) for n in range(20)), '"kind" is empty'),
        (INPUTS / "all_text.csv", "No column of the table holds numbers"),
    ],
)
def test_refusal_names_the_cause(source, message):
    with pytest.raises(DataError, match=message):
        read(source)


@pytest.mark.parametrize(
    "text", ["x,y,z\n3,9,0\n5,2,1\n8,4,2\n2,7,1\n", "cases,total,flag\n3,9,0\n5,12,1\n8,14,0\n"]
)
def test_integer_tables_are_not_mistaken_for_grouped_counts(text):
    assert read(text.encode()).X[0].tolist() == [3, 9]


def test_row_number_named_no_is_not_a_count():
    rows = "".join(f"{n},{n * 7 % 23},{n * 13 % 41 + 50},{n % 3 + 1}\n" for n in range(1, 41))
    assert read(f"No,Hours,Total,Grade\n{rows}".encode()).columns == ("Hours", "Total")


def test_frequency_is_an_input_unless_it_counts_every_combination():
    text = b"recency,donated,frequency\n1,no,2\n1,yes,18\n2,no,9\n3,yes,11\n"
    assert read(text).columns == ("recency", "frequency")


@pytest.mark.parametrize(
    "numbers", [sorted(range(1, 41), key=lambda n: n * 7 % 41), [n for n in range(40) if n % 3]]
)
def test_row_counter_is_not_an_input_after_sorting_or_filtering(numbers):
    rows = "".join(f"{n},{n * 7 % 23}.5,{n * 13 % 41}.5,{n % 2}\n" for n in numbers)
    assert read(f"student,height,weight,sick\n{rows}".encode()).columns == ("height", "weight")


@pytest.mark.parametrize("marker", ["N/a", "Null", ".", "\u200b"])
def test_missing_label_is_not_a_class(marker):
    data = read(f"{ROWS}7,8,{marker}\n".replace(",a", ",0").replace(",b", ",1").encode())
    assert (data.X.tolist(), data.classes) == (POINTS, ["0", "1"])


def test_zero_width_space_makes_no_new_class():
    assert read(ROWS.replace("b", "b\u200b", 1).encode()).classes == ["a", "b"]


def test_full_width_commas_are_delimiters_only_if_the_file_has_no_other():
    assert read(ROWS.replace(",", "，").encode()).X.tolist() == POINTS
    assert read(ROWS.replace("a", "1，甲").encode()).classes == ["1，甲", "b"]


def test_file_objects(tmp_path):
    path, exhausted = tmp_path / "points.csv", io.BytesIO()
    path.write_text(ROWS)
    exhausted.write(ROWS.encode())
    with path.open("rb") as binary, path.open() as text:
        for source in (binary, text, io.BytesIO(ROWS.encode()), exhausted):
            assert read(source).X.tolist() == POINTS
        assert not binary.closed
    with pytest.raises(DataError, match="cannot be opened"):
        read(binary)


@pytest.mark.parametrize("value", [True, 1.5, {0, 1}, b"x", object(), [None], {"a": 1}, "\0"])
@pytest.mark.parametrize("name", ["x", "label", "classes", "sheet", "encoding"])
def test_invalid_argument_raises_data_error(name, value):
    with pytest.raises(DataError):
        read(ROWS.encode(), **{name: value})


@pytest.mark.parametrize("options", [{"case_sensitive": "no"}, {"encoding": "ascii"}])
def test_invalid_option_raises_data_error(options):
    with pytest.raises(DataError):
        read(ROWS.replace("a", "é").encode(), **options)


def test_reading_leaves_the_csv_field_size_limit_unchanged():
    program = (
        "import csv; limit = csv.field_size_limit(); import playground as pg;"
        "pg.read(b'1,a\\n2,b\\n3,' + b'c' * 200_000); assert csv.field_size_limit() == limit"
    )
    subprocess.run([sys.executable, "-c", program], check=True, cwd=INPUTS.parents[2])
