"""Column inference, on synthetic rows in the shapes of well-known data sets."""

import csv
import io
import random

import pytest

from playground.readers import infer_columns, open_table, read

# A letter for each column: its kind of cell.
CELL_GENERATORS = {
    "f": lambda rng, row: round(rng.uniform(0, 100), 2),
    "i": lambda rng, row: rng.randint(18, 90),
    "b": lambda rng, row: rng.randint(0, 1),
    "k": lambda rng, row: rng.randint(1, 4),
    "t": lambda rng, row: rng.choice(["Up", "Down"]),
    "T": lambda rng, row: rng.choice("ABC"),
    "L": lambda rng, row: rng.choice("ABCDEFGHIJKLMNOP"),
    "n": lambda rng, row: row + 1,
    "I": lambda rng, row: rng.randint(10_000, 9_999_999),
    "m": lambda rng, row: rng.choice([f"PC {row}", row * 7, row * 9]),
}
SHAPES = {
    "Pima": ("", "iiiiiffib", (0, 1), 8),
    "wine": ("", "kffffi", (1, 2), 0),
    "wdbc": ("", "Itffff", (2, 3), 1),
    "banknote": ("", "ffffb", (0, 1), 4),
    "haberman": ("", "iiib", (0, 1), 3),
    "Cleveland heart": ("", "ibkiibfk", (0, 3), 7),
    "glass": ("", "nfffk", (1, 2), 4),
    "letters": ("", "Liiii", (1, 2), 0),
    "numbered rows": ("", "nfb", (1,), 2),
    "admissions": ("admit,gre,gpa,rank", "bifk", (1, 2), 0),
    "admissions, unnamed": ("", "bifk", (1, 2), 0),
    "Smarket": (",Year,Lag1,Lag2,Today,Direction", "nkffft", (2, 3), 5),
    "SAheart": ("row.names,sbp,tobacco,famhist,age,chd", "niftib", (1, 2), 5),
    "Titanic": ("PassengerId,Survived,Pclass,Sex,Age,Ticket,Fare,Port", "nbktimfT", (4, 6), 1),
    "penguins": ("breed,island,bill,mass,sex,year", "TTfitk", (2, 3), 0),
    "label between": ("height,smoker,weight", "ftf", (0, 2), 1),
    "a grid": ("x,y,z", "kkb", (0, 1), 2),
    "a counting input": ("hours,sleep,passed", "nfb", (0, 1), 2),
    "an index that is measured": ("heat index,wind,storm", "ffb", (0, 1), 2),
    "a numbered list": ("#,attack,defence,legendary", "niit", (1, 2), 3),
    "very wide": (
        ",".join(["v"] * 70 + ["label"] + ["w"] * 70),
        "f" * 70 + "b" + "f" * 70,
        (0, 1),
        70,
    ),
    "a serial date": ("date,low,high,rain", "Iffb", (1, 2), 3),
}


def create_table(header, kinds):
    rng = random.Random(0)
    rows = [",".join(str(CELL_GENERATORS[kind](rng, row)) for kind in kinds) for row in range(200)]
    return open_table("\n".join([header, *rows]).encode())


@pytest.mark.parametrize(("header", "kinds", "inputs", "label"), SHAPES.values(), ids=SHAPES)
def test_inferred_columns(header, kinds, inputs, label):
    assert infer_columns(create_table(header, kinds)) == (inputs, label)


def test_omitted_argument_is_inferred():
    table = create_table("admit,gre,gpa,rank", "bifk")
    assert infer_columns(table, label="RANK") == ((1, 2), 3)
    assert infer_columns(table, x=["gpa", 0]) == ((2, 0), 3)
    assert infer_columns(table, x="gre") == ((1,), 0)


@pytest.mark.parametrize(
    "names",
    [
        ["x₁", "x₂", "class"],
        ["id", "class", "sex"],
        ["index", "split"],
        ["split", "predicted", "P(a)"],
        ["2023", "7", "1"],
        ["#1", "#2", "=1+1"],
        ["% fat", "a;b", "<b>x</b>"],
    ],
    ids=" ".join,
)
def test_a_download_opens_with_the_same_columns(names):
    file = io.StringIO()
    writer = csv.writer(file)
    escaped = [f"'{name}" if name.startswith("=") else name for name in names]
    writer.writerow([*escaped, "split", "predicted", "P(=1+1)", "P(b)"])
    for row in range(9):
        label = ["'=1+1", "b"][row % 2]
        writer.writerow([*[row, row % 2][: len(names) - 1], label, "training", "b", 0.25, 0.75])
    data = read(file.getvalue().encode("utf-8-sig"))
    assert [*data.columns, data.label] == names
    assert (data.X[:, 0].tolist(), data.classes) == (list(range(9)), ["=1+1", "b"])
