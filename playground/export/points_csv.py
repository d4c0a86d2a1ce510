"""The points with their split and predictions, as a table and as CSV."""

import re

import numpy as np
import pandas as pd

from playground.data.dataset import TEST, TRAINING, VALIDATION
from playground.data.split_dataset import SplitDataset
from playground.model.classifier import Classifier
from playground.model.design import iterate_row_blocks

CSV_FILENAME = "points.csv"
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


def create_prediction_table(
    dataset: SplitDataset, model: Classifier, threshold: float = 0.5
) -> pd.DataFrame:
    """Return the inputs, label, split, prediction and probabilities. Test rows come last."""
    data, structure = dataset.data, model.structure
    X = np.vstack([data.X, dataset.test.X])
    scores = np.hstack([model.compute_scores(X[block]) for block in iterate_row_blocks(len(X))])
    split = np.where(dataset.validation_mask, VALIDATION, TRAINING)
    columns = [
        *X.T,
        np.append(data.y, dataset.test.y),
        np.append(split, np.full(len(dataset.test.y), TEST)),
        structure.classes[structure.predict_class_indices(scores, threshold)],
        *np.exp(structure.compute_log_probabilities(scores)).round(6),
    ]
    probability_names = (f"P({label})" for label in structure.classes)
    names = [*map(str, data.columns), data.label, "split", "predicted", *probability_names]
    for index, name in enumerate(names):
        while name in names[:index]:  # a reopened download may already have such a column
            name = names[index] = f"{name} (2)"
    return pd.DataFrame(dict(zip(names, columns, strict=True)))


def encode_csv(table: pd.DataFrame) -> bytes:
    """Encode as UTF-8 with a byte-order mark, which Excel requires."""
    escaped = table.rename(columns=_escape_formula)
    for name in escaped.select_dtypes(exclude="number"):
        column = escaped[name]
        escaped[name] = column.map({text: _escape_formula(text) for text in column.unique()})
    return escaped.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _escape_formula(text: str) -> str:
    """Prefix an apostrophe to text that a spreadsheet would evaluate as a formula."""
    is_formula = text.startswith(("=", "+", "-", "@")) and not NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
