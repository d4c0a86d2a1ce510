"""Random tables in random dialects round-trip, and nothing raises any error but DataError."""

import csv
import io

import numpy as np
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from playground.readers import read
from playground.utils.exceptions import DataError

# Shrinking a failure takes minutes, and these files are small already.
fast_settings = settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
)

WORDS = ["yes", "No", "None", "Iris setosa", "a,b", "a;b", 'say "hi"', "it's", "是", "é", "#1"]
WORDS += ["<b>x</b>", "![a](b)", "=1+1", '"); quit()', "0", "1", "-1"]
NUMBERS = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False),
    st.integers(-(10**6), 10**6),
    st.integers(-9999, 9999).map(lambda hundredths: hundredths / 100),
)


@st.composite
def encoded_tables(draw):
    """A file's bytes, its label's position, and the points and labels that it holds."""
    inputs = draw(st.integers(1, 2))
    classes = draw(st.lists(st.sampled_from(WORDS), min_size=2, max_size=4, unique=True))
    labels = draw(st.permutations(classes * draw(st.integers(2, 4))))
    points = [[draw(NUMBERS) for _ in range(inputs)] for _ in labels]
    label_index = draw(st.integers(0, inputs))
    delimiter = draw(st.sampled_from(",;\t| "))
    decimal = "." if delimiter == "," else draw(st.sampled_from(".,"))

    def format_number(value):
        # A fourth decimal keeps 1,234 from being rightly refused as ambiguous.
        text = repr(value)
        return (text + "0" if text[-4:-3] == "." and "e" not in text else text).replace(
            ".", decimal
        )

    def insert_label(cells, label):
        return [*cells[:label_index], label, *cells[label_index:]]

    file = io.StringIO()
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    writer = csv.writer(file, delimiter=delimiter, lineterminator=end, quoting=quoting)
    file.write(draw(st.sampled_from(["", end, f"# made in 2024{end}", f"Results{end}{end}"])))
    if draw(st.booleans()):
        writer.writerow(insert_label(["width", "height (cm)"][:inputs], "kind"))
    writer.writerows(
        insert_label(list(map(format_number, p)), y) for p, y in zip(points, labels, strict=True)
    )
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    return file.getvalue().encode(encoding), label_index, points, labels


@fast_settings
@given(encoded_tables())
def test_tables_round_trip(table):
    content, label_index, points, labels = table
    inputs = [position for position in range(len(points[0]) + 1) if position != label_index]
    data = read(content, x=inputs, label=label_index)
    assert (data.X.tolist(), data.y.tolist(), data.skipped) == (points, labels, ())


def assert_valid_or_rejected(content):
    try:
        data = read(content)
    except DataError:
        return
    assert np.isfinite(data.X).all()
    assert len(data.X) == len(data.y)
    assert 2 <= len(data.classes) <= 10


@fast_settings
@given(st.binary(max_size=300))
def test_arbitrary_bytes(content):
    assert_valid_or_rejected(content)


TOKENS = [*",;\t| \n\r\"'\\#%.-()$\0²é", "1", "0", "2.5", "1,234", "e9", "×10", "NA", "a", "id"]
TOKENS += ["sep=", "Total", "@data\n", "@attribute x real\n", "9" * 5000]
VALID_TEXT = "x,y,kind\n1.5,2,a\n2.5,3,b\n3.5,5,a\n"


@fast_settings
@given(
    st.sampled_from(
        ["", VALID_TEXT, VALID_TEXT.replace(",", " "), VALID_TEXT[9:].replace(",", "\t")]
    ),
    st.lists(st.tuples(st.integers(0, 40), st.sampled_from(TOKENS)), max_size=25),
)
def test_damaged_tables(text, insertions):
    for index, token in insertions:
        text = text[:index] + token + text[index:]
    assert_valid_or_rejected(text.encode())
