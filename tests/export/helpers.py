from dataclasses import replace

import numpy as np

import playground as pg
from playground.data.split_dataset import SplitDataset
from playground.experiment.cache import Cache
from playground.experiment.config import ExperimentConfig
from playground.experiment.experiment import Experiment
from playground.export import points_csv

MARKUP_LABELS = ["<b>x</b>", "![a](b)", "=1+1", '"); quit()']


def create_labeled_blobs(labels=MARKUP_LABELS):
    data = pg.generate("blobs", classes=len(labels), noise=0.5)
    y = np.array(labels)[data.y.astype(int)]
    return replace(data, y=y, columns=("@x", '"""\\'), label="-label", distribution=None)


def create_experiment(data, test_share=0.0, **config):
    dataset = SplitDataset.from_dataset(data, 0.3, test_share=test_share)
    return Experiment(dataset, ExperimentConfig(**config), Cache())


def download_csv(experiment):
    return points_csv.encode_csv(
        points_csv.create_prediction_table(experiment.dataset, experiment.fit)
    )
