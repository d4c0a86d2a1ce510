"""Files from courses and textbooks, against counts and fits computed independently."""

from collections import Counter

import pytest

import playground as pg
from playground.readers import count_classes, infer_columns, open_table, read
from playground.utils.exceptions import DataError
from tests.shared_files import cases, shared_file

CASES = cases("files.json")


def parametrize_cases(selected):
    return pytest.mark.parametrize("case", selected, ids=[case["file"] for case in selected])


parametrize_readable = parametrize_cases([case for case in CASES if not case.get("refuse")])


def read_case(case):
    path = shared_file(case["file"])
    kept = list(case["classes"]) if "drop_classes" in case else None
    return read(path, x=case["x"], label=case["label"], classes=kept)


@parametrize_readable
def test_class_counts(case):
    data = read_case(case)
    assert data.X.shape == (case["rows"], len(case["x"]))
    assert Counter(data.y.tolist()) == case["classes"]


@parametrize_cases([case for case in CASES if "cost" in case or "separable" in case])
def test_fit(case):
    data = read_case(case)
    fit = pg.fit(data.X, data.y, degree=1, lam=0, standardize=False, positive=case.get("positive"))
    if case.get("separable"):
        assert fit.status == "separable"
    else:
        assert fit.cost == pytest.approx(case["cost"], abs=1e-9)
        assert fit.theta == pytest.approx(case["theta"], rel=1e-5)


@parametrize_readable
def test_label_is_inferred_and_no_id_is_an_input(case):
    table = open_table(shared_file(case["file"]))
    inputs, label = infer_columns(table)
    assert label == table.get_index(case["label"])
    assert set(count_classes(table, label)) == {*case["classes"], *case.get("drop_classes", [])}
    for index in inputs:
        assert table.names[index] not in ("编号", "User ID", "PassengerId")
        assert table.columns[index].cells.head(3).tolist() != ["1", "2", "3"]


@parametrize_cases([case for case in CASES if case.get("refuse")])
def test_refusal(case):
    with pytest.raises(DataError, match="Save the data as CSV"):
        read(shared_file(case["file"]))
