"""Infer which column is the label and which are the inputs."""

import math
import re
from collections.abc import Sequence, Set
from itertools import islice
from typing import Any

import numpy as np

from playground.data.limits import MAX_CLASSES
from playground.readers.labels import MISSING_NUMBERS
from playground.readers.table import Column, Key, Keys, Table, quote_text
from playground.utils.exceptions import DataError

LABEL_NAME = re.compile(
    r"(.* )?(class|label|target|outcome|response)(es|s)?( name| id)?|(is|has) .*"
    r"|y|species|variety|diagnosis|result|survived|admit(ted)?|pass(ed)?|default|churn|purchased"
    r"|klasse|classe|clase|类别|标签"
)
# Columns that often have few values, but describe a row and are not its outcome.
ATTRIBUTE_NAME = re.compile(r"sex|gender|year|month|day|split|fold|set|train|batch|unit|notes?")
ID_NAME = re.compile(
    r"(.* )?(id|index|idx)|(id|serial|row|case|sample|patient|subject|sl|s)( ?(code )?"
    r"(no|nr|num|number|names?))?|no|nr|number|obs|unnamed \d+|编号|序号"
)
# Inputs whose values may well be 1, 2, 3, ...
QUANTITY_NAME = re.compile(
    r"\b(x\d?|[xy][₁₂]|hours?|minutes|days|weeks|months|years|time|age|dose|size|score|experience)\b"
)
COUNT_NAME = re.compile(
    r"((n|num|number|no)( of)? ?)?(trials|tested|exposed|attempts|total|success(es)?|fail(ures|ed)"
    r"|events|cases|controls|killed|dead|died|alive|survived|admitted|rejected|passed|yes|no)|n"
)
FREQUENCY_NAME = re.compile(r"counts?|freq(uency)?|n|频数")
DATE_NAME = re.compile(r"(.* )?(date|timestamp)")
MAX_CODE_COUNT = 10  # a numeric column with more distinct values is a measurement
MIN_DENSE_COUNTER_LENGTH = 20  # fewer measurements may all differ by chance
MAX_COLUMNS_TRIED = 50  # bounds the time for a very wide file


def infer_columns(
    table: Table, x: Keys | None = None, label: Key | None = None
) -> tuple[tuple[int, ...], int]:
    """Return the indices of the inputs and of the label, inferring whichever is None."""
    inputs = () if x is None else _resolve_inputs(table, x)
    label_index = infer_label(table, inputs) if label is None else table.get_index(label)
    if label_index in inputs or len(set(inputs)) < len(inputs):
        raise DataError("The same column is chosen twice. Choose a different one for each role.")
    return inputs or _infer_inputs(table, label_index), label_index


def get_numeric_columns(table: Table) -> list[int]:
    """Return the indices of the columns that can be inputs."""
    return [index for index, column in enumerate(table.columns) if column.is_numeric]


def infer_label(table: Table, excluded: Sequence[int]) -> int:
    """Return the most plausible label outside `excluded`, even if it is unusable."""
    candidates = [index for index in range(len(table.columns)) if index not in excluded]
    if not candidates:
        raise DataError("No column is left to be the label. Choose fewer inputs.")
    if table.declared_label is not None and table.declared_label in candidates:
        return table.declared_label
    if len(candidates) > 2 * (limit := MAX_COLUMNS_TRIED):
        named = [i for i in candidates if LABEL_NAME.fullmatch(_get_words(table.columns[i]))]
        candidates = candidates[:limit] + named[:limit] + candidates[-limit:]
    first_index = 1 if _is_id(table, 0) else 0
    return max(candidates, key=lambda i: (_score_label_column(table, i, first_index), i))


def has_grouped_counts(table: Table, label: Column) -> bool:
    """Whether each row counts the outcomes of a group, as in (dose, trials, successes)."""
    if _is_frequency_table(table):
        return True
    name, class_count = _get_words(label), len(label.class_counts)
    is_categorical = class_count <= 2 or not label.is_numeric or LABEL_NAME.fullmatch(name)
    is_count_name = COUNT_NAME.fullmatch(name) and _is_count(label)
    if is_categorical and not (is_count_name or ATTRIBUTE_NAME.fullmatch(name) or name == "y"):
        return False
    counts = list(filter(_is_count, table.columns[_is_row_number(table) : MAX_COLUMNS_TRIED]))
    named_count = sum(bool(COUNT_NAME.fullmatch(_get_words(column))) for column in counts)
    if named_count > 1 or not label.is_numeric:
        return named_count > 1 and (class_count > 2 or label in counts or not label.is_numeric)
    # Without such names, the evidence is a label that neither repeats nor is a run of codes.
    values = label.numbers[np.isfinite(label.numbers)]
    is_code = label in counts and np.ptp(values) == class_count - 1
    is_rate = bool(((values >= 0) & (values <= 1)).all())
    is_varied = class_count > max(2, table.row_count / 2) and not is_code
    is_plausible = named_count > 0 or class_count <= MAX_CLASSES
    return is_varied and is_plausible and (label in counts or is_rate) and len(counts) + is_rate > 1


def _is_frequency_table(table: Table) -> bool:
    """Whether a column such as "Freq" counts each combination of the other columns' values."""
    *factors, last = table.columns[_is_row_number(table) :]
    if len(factors) < 2 or not (FREQUENCY_NAME.fullmatch(_get_words(last)) and _is_count(last)):
        return False
    combination_count = len(set(zip(*(column.cells for column in factors), strict=True)))
    return combination_count == table.row_count == math.prod(x.unique_count for x in factors)


def _is_row_number(table: Table) -> bool:
    """Whether the first column is 1, 2, 3, … under a blank name or one such as "No"."""
    column = table.columns[0]
    is_named_like_id = not column.has_name or ID_NAME.fullmatch(_get_words(column))
    is_counter = column.cells.head(3).tolist() in (["0", "1", "2"], ["1", "2", "3"])
    return bool(table.has_header and is_named_like_id and is_counter)


def _is_count(column: Column) -> bool:
    """Whether `column` holds nonnegative integers, and not only 0 and 1."""
    return bool(column.cells.str.fullmatch(r"\d+").all() and not column.cells.isin([*"01"]).all())


def _resolve_inputs(table: Table, x: Keys) -> tuple[int, ...]:
    keys: list[Any] = list(x) if np.iterable(x) and not isinstance(x, str | bytes | Set) else [x]
    if len(keys) not in (1, 2):
        raise DataError("x must name one or two input columns; got {count}.", count=len(keys))
    return tuple(map(table.get_index, keys))


def _score_label_column(table: Table, index: int, first_index: int) -> tuple[int, float]:
    """Return a tier (2 for a possible label, 0 for a measurement) and a score within it."""
    column = table.columns[index]
    edge_bonus = {first_index: 2, len(table.columns) - 1: 3}.get(index, 0)
    if column.unique_count > max(5 * MAX_CLASSES, table.row_count / 10):
        return 0, edge_bonus
    name, class_count = _get_words(column), len(column.class_counts)
    is_axis = name == "y" and len(table.columns) > 2 and "x" in map(_get_words, table.columns)
    has_label_name = bool(LABEL_NAME.fullmatch(name)) and not is_axis
    is_text = not column.is_numeric
    labeled_count = sum(column.class_counts.values())
    has_repeats = class_count <= labeled_count / 2
    is_measurement = not is_text and any("." in label for label in column.class_counts)
    score = (
        edge_bonus
        + 6 * has_label_name
        + 1.5 * (class_count == 2)
        + 1.25 * is_text
        - 3 * is_measurement
        - 4 * bool(ATTRIBUTE_NAME.fullmatch(name))
        - 4 * (not has_repeats)
        - 4 * (labeled_count < table.row_count / 2)
        - 2 * (class_count > MAX_CLASSES)
    )
    # A label with too many classes is still possible, because some can be left out.
    is_likely = has_label_name or (is_text and class_count > 1 and edge_bonus > 0)
    is_possible = 2 <= class_count <= MAX_CLASSES or (is_likely and has_repeats > is_measurement)
    return (2 if is_possible else int(class_count == 1 and edge_bonus > 0)), score


def _infer_inputs(table: Table, label_index: int) -> tuple[int, ...]:
    """Return the first two measurements. Codes come next, and an ID is the last resort."""
    if table.declared_inputs and label_index == table.declared_label:
        return table.declared_inputs
    numeric = (
        i for i, column in enumerate(table.columns) if i != label_index and column.is_numeric
    )
    candidates = list(islice(numeric, 2 * MAX_COLUMNS_TRIED))
    if not candidates:
        raise DataError(
            "Apart from the label {label}, no column holds numbers. "
            "Choose another label, or add a column of numbers.",
            label=quote_text(table.names[label_index]),
        )
    varied = [i for i in candidates if table.columns[i].unique_count > 1 and not _is_id(table, i)]
    ranked = sorted(varied, key=lambda i: _score_input_column(table.columns[i]), reverse=True)
    return tuple(sorted(ranked[:2] or candidates[-1:]))


def _score_input_column(column: Column) -> tuple[bool, int]:
    """Return whether `column` is a clean measurement, and its distinct value count, capped."""
    row_count = len(column.cells)
    has_few_words = (1 - column.numeric_share) * row_count < 2.5 + row_count / 10
    is_filled = column.cells.isin(MISSING_NUMBERS).mean() < 0.5
    is_clean = has_few_words and is_filled and not DATE_NAME.fullmatch(_get_words(column))
    return bool(is_clean), min(column.unique_count, min(MAX_CODE_COUNT, row_count // 3) + 1)


def _is_id(table: Table, index: int) -> bool:
    """Whether a column only identifies or counts the rows."""
    column = table.columns[index]
    name = _get_words(column)
    if column.has_name and name != "s" and ID_NAME.fullmatch(name):
        return not column.cells.str.contains(r"\d[.,]\d*[1-9]").any()  # as in "glycemic index"
    if column.unique_count < 0.9 * table.row_count or not column.is_numeric:
        return index == 0 and column.unique_count >= 0.9 * table.row_count
    if not column.cells.str.fullmatch(r"\d+(?:\.0*(?:e\+\d+)?)?|\d\.\d+e\+\d+").all():
        return False
    values, is_wide = column.cells.astype(float).to_numpy(), len(table.columns) > 3
    # A first column of distinct, dense integers is a counter whose rows were sorted or filtered.
    is_distinct = column.unique_count == len(values) >= MIN_DENSE_COUNTER_LENGTH
    is_dense = is_wide and index == 0 and is_distinct and np.ptp(values) < 2 * len(values)
    is_consecutive = is_dense or (len(values) > 2 and np.mean(np.diff(values) == 1) > 0.8)
    if index > 0 or column.has_name:
        is_counter = (values[0] <= 1 and len(values) > 4) or (is_wide and index == 0)
        return bool(is_consecutive and is_counter and not QUANTITY_NAME.search(name))
    # R and pandas write their row names in an unnamed first column.
    return bool(table.columns[-1].has_name or is_consecutive or (is_wide and values.min() >= 1000))


def _get_words(column: Column) -> str:
    """Normalize the name: PassengerId, passenger_id and Passenger.ID all give "passenger id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name)
    return " ".join(re.findall(r"[^\W_]+", spaced)).lower()
