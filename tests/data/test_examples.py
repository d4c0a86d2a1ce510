from collections import Counter

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from playground.data.dataset import Dataset
from playground.data.examples import EXAMPLES
from playground.data.split_dataset import SplitDataset
from playground.utils.messages import Message


@pytest.mark.parametrize(
    ("name", "load", "columns"),
    [("iris", load_iris, [2, 3]), ("cancer", load_breast_cancer, [0, 1])],
)
def test_examples_match_scikit_learn(name, load, columns):
    data, source = EXAMPLES[name].load(), load()
    assert np.array_equal(data.X, source.data[:, columns])
    assert np.array_equal(data.y, source.target_names[source.target])


def test_penguins_match_the_published_counts_and_means():
    data = EXAMPLES["penguins"].load()
    assert Counter(data.y.tolist()) == {"Adelie": 151, "Chinstrap": 68, "Gentoo": 123}
    assert data.X.mean(axis=0) == pytest.approx([43.92, 17.15], abs=0.005)


def test_digits_are_a_linear_projection_with_some_overlap():
    data, source = EXAMPLES["digits"].load(), load_digits()
    assert np.array_equal(data.y, source.target.astype(str))
    pixels = np.column_stack([np.ones(len(source.data)), source.data])
    assert pixels @ np.linalg.lstsq(pixels, data.X)[0] == pytest.approx(data.X, abs=1e-3)
    assert 0.75 < QuadraticDiscriminantAnalysis().fit(data.X, data.y).score(data.X, data.y) < 0.95


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_shared_copy_is_complete_and_read_only(example):
    data = example.load()
    assert data is example.load()
    assert data.skipped == ()
    with pytest.raises(ValueError, match="read-only"):
        data.X[0, 0] = 0


def test_only_built_in_names_are_translatable():
    for example in EXAMPLES.values():
        data = example.load()
        assert all(isinstance(name, Message) for name in (*data.columns, data.label))
    cancer = EXAMPLES["cancer"].load()
    assert isinstance(SplitDataset.from_dataset(cancer).class_order[0], Message)
    own_copy = Dataset(cancer.X, cancer.y, ("a", "b"))
    assert not isinstance(SplitDataset.from_dataset(own_copy).class_order[0], Message)
