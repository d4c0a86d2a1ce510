"""Test rows take part in no fit, scaling, verdict or view."""

import re
from dataclasses import replace

import pytest

import playground as pg
from playground.data.dataset import Rows
from playground.data.split_dataset import SplitDataset
from playground.experiment.cache import Cache
from playground.plotting.curves import create_loss_figure
from playground.plotting.serialization import to_json
from playground.ui.pages.tabs import VIEWS
from tests.ui.view_runner import RenderedView, create_experiment

DATA = replace(pg.generate("blobs", rows=60), distribution=None)
DATASET = SplitDataset.from_dataset(DATA, 0.3, seed=0, test_share=0.3)


def capture_output(view_id, dataset):
    """Use an empty cache, whose keys ignore the test rows and could conceal a leak."""
    experiment = replace(create_experiment(dataset, degree=2), cache=Cache())
    if view_id is None:
        return to_json(create_loss_figure(experiment.path, experiment.diagnosis))
    view = RenderedView(view_id, experiment)
    tables = [
        each.value.drop(columns="ms", errors="ignore").to_csv()
        for each in [*view.app.table, *view.app.dataframe]
    ]
    figures = [
        re.sub(r'"url":"[^"]+"', "", str(each.get("spec") or each.get("figure")))
        for each in view.components.values()
    ]
    return view.text, view.metrics, tables, figures


@pytest.mark.parametrize("view_id", [None, *VIEWS])
def test_corrupting_the_test_rows_changes_nothing(view_id):
    corrupted = replace(DATASET, test=Rows(50 - 9 * DATASET.test.X, DATASET.test.y[::-1]))
    assert len(DATASET.test.y) == 18
    assert capture_output(view_id, corrupted) == capture_output(view_id, DATASET)


def test_corrupting_the_validation_rows_is_detected():
    X = DATASET.data.X + DATASET.validation_mask[:, None]
    corrupted = replace(DATASET, data=replace(DATASET.data, X=X))
    assert capture_output("cross-validation", corrupted) != capture_output(
        "cross-validation", DATASET
    )
