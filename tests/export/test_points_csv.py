import csv
import io
from pathlib import Path

import numpy as np
import pytest

import playground as pg
from playground.data.split_dataset import SplitDataset
from playground.export.link import compute_rows_fingerprint
from tests.export.helpers import create_experiment, create_labeled_blobs, download_csv


@pytest.mark.parametrize(
    "data",
    [
        create_labeled_blobs(),
        create_labeled_blobs(["RR", "Rr", "NA", "Total", "#1"]),
        pg.generate("tumours"),
        pg.generate("xor"),
    ],
)
def test_csv_reopens_with_the_same_rows_and_split_and_has_no_formula(data):
    experiment = create_experiment(data, test_share=0.1)
    content = download_csv(experiment)
    reopened = pg.read(content)
    assert (reopened.columns, reopened.label) == (data.columns, data.label)
    dataset = SplitDataset.from_dataset(reopened, 0.5, seed=9, test_share=0.4)
    for name in ("training", "validation", "test"):
        actual, expected = getattr(dataset, name), getattr(experiment.dataset, name)
        assert np.array_equal(actual.X, expected.X)
        assert actual.y.tolist() == expected.y.tolist()
    assert compute_rows_fingerprint(dataset) == compute_rows_fingerprint(experiment.dataset)
    for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))):
        for cell in row:
            if cell.startswith(("=", "+", "-", "@")):
                assert np.isfinite(float(cell))


@pytest.mark.parametrize(
    ("filename", "cost"), [("points_drawn.csv", 0.0889), ("points_edited_moons.csv", 0.2745)]
)
def test_released_downloads_give_their_original_cost(filename, cost):
    data = pg.read(Path(__file__).with_name("released") / filename)
    assert create_experiment(data).fit.cost == pytest.approx(cost, abs=5e-5)
