import base64
import gzip
import json
import re

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

import playground as pg
from tests.shared_files import ROOT

DATA = pg.generate("moons")


def decode_content(viewer):
    encoded = re.search(r'id="content">([^<]+)', viewer.to_html())[1]
    return json.loads(gzip.decompress(base64.b64decode(encoded)))


def test_example_notebook_runs(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    results = [output["data"] for output in outputs if "data" in output]
    assert sum("srcdoc=" in each.get("text/html", "") for each in results) == 1
    assert sum("application/vnd.plotly.v1+json" in each for each in results) == 3
    assert not [output for output in outputs if output.get("name") == "stderr"]


def test_every_stop_is_optimal_or_says_that_it_is_not():
    data = pg.generate("line", noise=0)
    content = decode_content(pg.create_viewer(data.X, data.y, degree=2, hide="degree, loss"))
    separable, *others = content["lambda_series"][0]["snapshots"]
    assert separable["is_warning"] and "no optimum" in separable["status_text"]
    assert {each["status_text"] for each in others} == {"The optimum at this λ."}


def test_ordered_categories_decide_the_positive_class():
    y = pd.Categorical.from_codes(DATA.y.astype(int), ["low", "high"], ordered=True)
    content = decode_content(pg.create_viewer(DATA.X, y, hide=["degree", "lam", "loss"]))
    assert content["spec"]["colormap"][100][1] == "P(high) = 100%"


@pytest.mark.parametrize("order", [["low", "high"], ["low", "mid", "high"]])
def test_class_weights_follow_their_labels_in_any_class_order(order):
    data = pg.generate("blobs", classes=len(order))
    y = pd.Categorical.from_codes(data.y.astype(int), order, ordered=True)
    options = {"degree": 2, "class_weight": {"low": 5}}
    content = decode_content(pg.create_viewer(data.X, y, hide="degree, lam, loss", **options))
    cost = content["saved_lambda_series"]["snapshots"][0]["readouts"][-1][1]
    assert cost == f"{pg.fit(data.X, y, **options).cost:.4f}"


def test_reduction_is_stated_before_any_fit():
    data = pg.generate("blobs", rows=6000, classes=10)
    with pytest.warns(UserWarning, match=r"stops at degree \d+ and draws 5,000 of the points"):
        pg.create_viewer(data.X, data.y, multiclass="softmax")


@pytest.mark.parametrize(
    "arguments",
    [
        {"degree": 13},
        {"lam": -1},
        {"threshold": 50},
        {"validation": 30},
        {"hide": ["answer"]},
        {"hide": 3},
        {"lang": "xx"},
        {"positive": "2"},
    ],
    ids=str,
)
def test_bad_arguments_are_refused_by_name(arguments):
    with pytest.raises(pg.DataError, match=next(iter(arguments))):
        pg.create_viewer(DATA.X, DATA.y, **arguments)
