"""Delimited text and ARFF in their common forms."""

import pickle

import pytest

from playground.readers import count_classes, get_numeric_columns, open_table, read
from playground.utils.exceptions import DataError

POINTS = [[1.5, 20], [-2.25, 31], [3, 47], [0.5, 12]]
LABELS = ["a", "b", "a", "b"]
ROWS = "1.5,20,a\n-2.25,31,b\n3,47,a\n0.5,12,b\n"
PLAIN = "x,y,kind\n" + ROWS
SPACED = ROWS.replace(",", " ")

EQUIVALENT_FILES = {
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "blank rows": PLAIN.replace("\n", "\n\n,,\n  \n"),
    "titles": "Exam results\nSpring term, 2024\n\n" + PLAIN,
    "padded titles": "Exam results,,\nRows:,4,\n,,\n" + PLAIN,
    "group headings": "Inputs,,Output\n" + PLAIN,
    "units": "x,y,kind\ncm,kg,\n" + ROWS,
    "bracketed units": "x,y,kind\n[lux],[ppm],[type]\n" + ROWS,
    "comments": '# a 5" disk, new\n' + PLAIN.replace("3,47", '% note,"open\n// more\n3,47'),
    "commented header": "# made today\n# x,y,kind\n" + ROWS,
    "commented header, spaced": "# x y kind\n" + SPACED,
    "commented names over commas": "# x y kind\n" + ROWS,
    "title over spaces": "My exam data\nx y kind\n" + SPACED,
    "footer": PLAIN + "\nSource: the registry\n",
    "totals": PLAIN + "2.75,110,Total\n",
    "joined files": PLAIN.replace("3,47", "\ufeffx,y,kind\n3,47"),
    "Excel's hint": "sep=:\n" + PLAIN.replace(",", ":"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": PLAIN.replace(",", "   ").replace(".", ","),
    "quoted decimal commas": 'x,y,kind\n"1,5",20,a\n"-2,25",31,b\n3,47,a\n"0,5",12,b\n',
    "trailing delimiters": "x,y,kind\n" + ROWS.replace("\n", ",\n"),
    "aligning tabs": "x\ty\tkind\n1.5\t\t20\ta\n-2.25\t31\tb\n3\t\t47\ta\n0.5\t12\t\tb\n",
    "single quotes": "'x','y','kind'\n" + ROWS.replace("a", "'a'").replace("b", "'b'"),
    "Markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in ["x,y,kind", "---,---,---", *ROWS.split()]
    ),
    "row names from R": 'x y kind\n"1" 1.5 20 a\n"2" -2.25 31 b\n"5" 3 47 a\n"9" 0.5 12 b\n',
    "an optional note": "x,y,kind,note\n" + ROWS.replace("31,b", '31,b,"late,\nagain"'),
    "a missing value in an unused column": "x,y,kind,z\n"
    + ROWS.replace("a", "a,NA").replace("b", "b,1"),
    "ARFF": "% c\n@relation r\n@attribute 'x' real\n@ATTRIBUTE\ty real\n@attribute kind{a,b}\n"
    + "@data\n% it's here\n"
    + ROWS.replace("a", "'a'"),
}


@pytest.mark.parametrize("text", EQUIVALENT_FILES.values(), ids=EQUIVALENT_FILES)
def test_equivalent_files_give_the_same_rows(text):
    data = read(text.encode(), label="kind")
    assert (data.columns, data.X.tolist(), data.y.tolist()) == (("x", "y"), POINTS, LABELS)


@pytest.mark.parametrize("title", ["", "Exam results\n", "Exam results,,\n", "# a comment\n"])
def test_without_a_header_the_first_row_is_data(title):
    data = read((title + ROWS).encode())
    assert (data.columns, data.label) == (("column 1", "column 2"), "column 3")
    assert (data.X.tolist(), data.skipped) == (POINTS, ())


@pytest.mark.parametrize("header", ["0,1,2", "0,1,kind", "2023,2024,kind"])
def test_columns_named_by_numbers(header):
    rows = "".join(f"{n}.5,{n}.25,{n % 3}\n" for n in range(12))
    table = open_table(f"{header}\n{rows}".encode())
    assert (table.names, table.row_count) == (tuple(header.split(",")), 12)


def test_header_decides_between_comma_and_space_delimiters():
    assert read(b"kind,age\nType 1,34\nType 2,51\nType 1,8\n").X.tolist() == [[34], [51], [8]]


def test_aligned_cells_may_hold_single_spaces():
    data = read(b"Exam 1   Exam 2   Result\n1.5  20  top set\n2  31  b\n3  47  b\n4  9  b\n")
    assert (data.columns, data.classes) == (("Exam 1", "Exam 2"), ["b", "top set"])


@pytest.mark.parametrize(
    ("encoding", "names", "labels"),
    [
        ("utf-16", "x,y,kind", ["α", "β"]),
        ("utf-16-le", "x,y,kind", ["a", "b"]),
        ("gbk", "密度,含糖率,好瓜", ["否", "是"]),
        ("cp1252", "Größe,Gewicht,Klasse", ["männlich", "weiblich"]),
        ("cp1252", "x,y,kind", ["café", "thé"]),
        ("cp1251", "рост,вес,пол", ["да", "нет"]),
        ("shift_jis", "身長,体重,性別", ["女", "男"]),
    ],
)
def test_encodings(encoding, names, labels, monkeypatch):
    monkeypatch.setenv("LC_ALL", {"cp1251": "ru_RU", "shift_jis": "ja_JP"}.get(encoding, "C"))
    rows = "".join(f"{n}.5,{n * n},{labels[n % 2]}\n" for n in range(20))
    data = read(f"{names}\n{rows}".encode(encoding))
    assert ([*data.columns, data.label], data.classes) == (names.split(","), labels)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_after_60000_plain_rows(encoding):
    data = read(("x,y,kind\n" + ROWS * 15_000 + "1,2,café\n").encode(encoding))
    assert (len(data.y), data.y[-1]) == (60_001, "café")


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (",5,a", '"x" is missing'),
        ("1,?,a", '"y" is missing'),
        ("1,5,NA", '"kind" is missing'),
        ("1,5", '"kind" is missing'),
        ("1,about 5,a", '"y" is "about 5", not a finite number'),
        ("1e999,5,a", '"x" is "1e999", not a finite number'),
        ("1_0,5,a", '"x" is "1_0", not a finite number'),
        ("1,5,5,a", "it has 4 cells where the table has 3"),
        ("#1,5,a", "it is commented out"),
        ("x,y,kind", "it repeats the header"),
    ],
)
def test_invalid_row_is_reported_with_its_line_number(row, reason):
    data = read(("Title\n\n" + PLAIN.replace("3,47", f"{row}\n3,47")).encode())
    assert (data.X.tolist(), data.skipped) == (POINTS, ((6, reason),))


def test_invalid_first_row_is_not_a_header():
    data = read(("oops,5,a\n" + ROWS).encode())
    assert (data.label, [row for row, _ in data.skipped]) == ("column 3", [1])


def test_absent_cell_does_not_shift_the_other_cells():
    data = read(b"kind x y z\na 1 2 3\nb 5 6\nb 7 8 9\na 3 1 2\n", x=["x", "y"])
    assert data.skipped == ((3, "it has 3 cells where the table has 4"),)


def test_a_commented_row_makes_no_class():
    data = read(b"kind,x,y\na,1,2\n# b,5,6\nb,7,8\na,3,1\n")
    assert (data.classes, data.skipped) == (["a", "b"], ((3, "it is commented out"),))


def test_rows_keep_their_line_numbers_after_a_cell_of_two_lines_and_in_arff():
    assert read(b'x,kind\n1,"a\nb"\n2,c\n?,c\n3,c\n').skipped[0].row == 5
    assert read((EQUIVALENT_FILES["ARFF"] + "?,1,a\n").encode()).skipped[0].row == 12


def read_column(*cells, other_cell="7", delimiter="\t"):
    rows = [(f'"{cell}"', other_cell, "ab"[n % 2]) for n, cell in enumerate(cells)]
    text = "\n".join(map(delimiter.join, [("x", "other", "kind"), *rows]))
    return read(text.encode(), x="x", label="kind").X[:, 0].tolist()


@pytest.mark.parametrize(
    "values_by_text",
    [
        {"−1.5": -1.5, "–2": -2, "+.5": 0.5, "3.": 3},
        {"1,234.5": 1234.5, "2,000": 2000, "12,34,567": 1234567},
        {"1.234,5": 1234.5, "2.000": 2000, "1.000.000": 1e6},
        {"1 234,5": 1234.5, "2\u202f000": 2000, "3'000": 3000},
        {"0,697": 0.697, "1,234": 1.234},
        {"1.234": 1.234, "2.345": 2.345},
        {"$1,200.50": 1200.5, "-$3.00": -3, "($4.00)": -4, "5": 5},
        {"12,50 €": 12.5, "3,00 €": 3},
        {"45%": 45, "2.5 %": 2.5},
        {"1.5-": -1.5, "(2.5)": -2.5, "１２．５": 12.5},
        {"1.5E−3": 0.0015, "2×10⁻³": 0.002, "3 × 10^2": 300, "1.0D+02": 100},
        {"0.1234567890123456789": 0.12345678901234568, "5e-324": 5e-324},
    ],
    ids=lambda values_by_text: next(iter(values_by_text)),
)
def test_number_formats(values_by_text):
    assert read_column(*values_by_text) == list(values_by_text.values())


def test_other_columns_determine_the_decimal_separator():
    assert read_column("1,234", "2,345", other_cell="0,5") == [1.234, 2.345]
    assert read_column("1,234", "2,345", other_cell="0.5") == [1234, 2345]
    assert read_column("1.234", "2.345", other_cell="0,5") == [1234, 2345]
    assert read_column("19,000", "20,500", delimiter=",") == [19000, 20500]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1,234", "2,345"], '"1,234" in row 2 of "x" could mean 1.234 or 1234'),
        (["1.234", "2.345", "3.456", "1,5"], "could mean"),
        (["0.5", "50%"], "mixes units"),
        (["$5", "€5"], "mixes units"),
    ],
)
def test_an_ambiguous_number_is_refused(cells, message):
    with pytest.raises(DataError, match=message):
        read_column(*cells)


def encode_labels(*labels):
    quoted = ['"' + label.replace('"', '""') + '"' for label in labels]
    return "".join(["kind;x\n", *(f"{label};{n}.5\n" for n, label in enumerate(quoted))]).encode()


def test_spellings_of_a_label_make_one_class():
    labels = ["1", "1.0", "1.000000e+00", "+1", "1,0", "−1", "-1.0", "-0.0", "0"]
    labels += [" Yes", "YES ", "Yes", "caf\u00e9", "cafe\u0301", "None", "NA", "?", ""]
    counts = count_classes(open_table(encode_labels(*labels)), "kind")
    assert list(counts.items()) == [
        *{"-1": 2, "0": 2, "1": 5, "café": 2, "None": 1, "Yes": 3}.items()
    ]


@pytest.mark.parametrize(
    "label", ["<b>x</b>", "![a](b)", "=1+1", '"); quit()', "#1", "-", "None", "it's", "10%"]
)
def test_markup_labels_stay_text(label):
    assert read(encode_labels(label, "Mild", label, "Mild")).y.tolist() == [label, "Mild"] * 2


def test_only_the_apostrophe_before_a_formula_is_dropped():
    assert read(encode_labels("'=1+1", "'tis", "'@a")).y.tolist() == ["=1+1", "'tis", "@a"]


def test_one_long_label_does_not_widen_every_row():
    data = read(encode_labels("a" * 200_000, *["b"] * 1000))
    assert (len(data.y[0]), data.y.nbytes < 100_000) == (200_000, True)


def test_classes_are_kept_by_the_same_rules():
    data = read(encode_labels("1.0", "Yes", "other", "1.0"), classes=[1, " yes"])
    assert (data.y.tolist(), data.X.tolist()) == (["1", "Yes", "1"], [[0.5], [1.5], [3.5]])
    assert data.skipped == ()


def test_table_attributes_after_pickling():
    table = pickle.loads(pickle.dumps(open_table(b"x,x,,kind\n1.50,2,p,a\n3,4,q,b\n5,6,r,a\n")))
    assert table.names == ("x", "x (2)", "column 3", "kind")
    assert (table.row_count, table.sheets, get_numeric_columns(table)) == (3, (), [0, 1])
    assert table.get_preview(1).to_numpy().tolist() == [["1.50", "2", "p", "a"]]
