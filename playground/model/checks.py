"""Validation of the array arguments X and y."""

from collections.abc import Sequence
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from playground.data.dataset import sort_classes
from playground.data.limits import MAX_CLASSES, MAX_ROWS
from playground.utils.exceptions import DataError
from playground.utils.typing import Floats, Integers, Labels


class TrainingData(NamedTuple):
    inputs: Floats  # (row_count, 1 or 2)
    targets: Integers  # (row_count,): each row's index in `classes`
    classes: Labels
    input_names: tuple[str, ...] | None
    label_name: str | None
    column_keys: tuple[str, ...] | None  # `input_names`, or a DataFrame's numeric labels

    def select_rows(self, rows: Any) -> "TrainingData":
        return self._replace(inputs=self.inputs[rows], targets=self.targets[rows])


def validate_training_data(X: ArrayLike, y: ArrayLike) -> TrainingData:
    inputs = validate_inputs(X)
    if len(inputs) > MAX_ROWS:
        raise DataError(
            "X has {row_count:,} rows, and the limit is {limit:,}.",
            row_count=len(inputs),
            limit=MAX_ROWS,
        )
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    classes, targets = validate_labels(y, len(inputs))
    check_indexes_match(X, y, "y")
    (label_name,) = (isinstance(y, pd.Series) and _get_column_names(y)) or (None,)
    return TrainingData(
        inputs, targets, classes, _get_column_names(X), label_name, _get_column_keys(X)
    )


def validate_inputs(
    X: Any, input_count: int | None = None, input_names: Sequence[str] | None = None
) -> Floats:
    """Return `X` as floats of shape (row_count, 1 or 2).

    Parameters
    ----------
    X : array-like
        A scalar is one row of one input. A flat sequence is one row if `input_count` is 2, and
        otherwise one input.
    input_count : int or None
        The required number of columns.
    input_names : sequence of str or None
        The required column names. If `X` has names, its columns are put in this order.
    """
    inputs = _convert_to_floats(_order_columns(X, input_names) if input_names else X)
    shape = inputs.shape
    if inputs.ndim < 2:
        is_one_row = input_count == 2 and inputs.size
        inputs = inputs.reshape(1, -1) if is_one_row else inputs.reshape(-1, input_count or 1)
    if input_count and inputs.shape[1:] != (input_count,):
        raise DataError(
            "X must have shape (row_count, {input_count}); got {shape}.",
            input_count=input_count,
            shape=shape,
        )
    if inputs.shape[1:] not in ((1,), (2,)):
        raise DataError(
            "X must have shape (row_count, 1) or (row_count, 2); got {shape}.", shape=shape
        )
    if not np.isfinite(inputs).all():
        raise DataError(
            "X[{row}] is missing (NaN) or infinite. Remove that row, or fill it in.",
            row=int(np.isfinite(inputs).all(axis=1).argmin()),
        )
    return inputs


def validate_labels(y: Any, row_count: int) -> tuple[Labels, Integers]:
    """Return the classes in order, and each row's index among them."""
    codes, distinct = factorize_column("y", y, row_count)
    labels = distinct.tolist()
    if len({_get_label_type(label) for label in labels}) > 1:
        first = labels[0]
        other = next(each for each in labels if _get_label_type(each) != _get_label_type(first))
        raise DataError(
            "y mixes types of label, such as {first!r} and {other!r}. Convert them to one type.",
            first=first,
            other=other,
        )
    # Any two values can name two classes. More, with fractions, are proportions or measurements.
    fractions = [each for each in labels if isinstance(each, Number) and _is_fractional(each)]
    if fractions and (len(labels) > 2 or np.abs(np.array(fractions)).min() < 1):
        raise DataError(
            "y must hold class labels, not continuous values or proportions such as {value!r}. "
            "Give one row per observation, or convert the labels to text.",
            value=fractions[0],
        )
    if not 2 <= len(labels) <= MAX_CLASSES:
        raise DataError(
            "Training needs 2 to {limit} classes, and y has {count} class(es).",
            limit=MAX_CLASSES,
            count=len(labels),
        )
    dtype = getattr(y, "dtype", None)
    if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        order = np.argsort(dtype.categories.get_indexer(pd.Index(distinct)))
    else:
        order = np.array([labels.index(label) for label in sort_classes(labels)])
    return distinct[order], np.argsort(order)[codes]


def factorize_column(name: str, values: Any, row_count: int) -> tuple[Integers, Labels]:
    """Return each row's index among the distinct `values`, and those. Refuse a missing value."""
    # NumPy would convert a list that mixes text with numbers or NaN to text.
    array = np.asarray(values) if hasattr(values, "__array__") else np.array(values, dtype=object)
    if array.shape not in ((row_count,), (row_count, 1)):
        raise DataError(
            "{name} must have one value for each of X's {row_count} rows; got shape {shape}.",
            name=name,
            row_count=row_count,
            shape=array.shape,
        )
    try:
        codes, distinct = pd.factorize(array.ravel())
    except (TypeError, ValueError, NotImplementedError) as error:
        raise DataError("{name} must hold numbers or text.", name=name) from error
    is_missing = np.array([*map(_is_blank, distinct.tolist()), True])[codes]
    if np.ma.isMaskedArray(values):
        is_missing |= np.ma.getmaskarray(values).ravel()
    if is_missing.any():
        raise DataError(
            "{name}[{row}] is missing or infinite. Remove that row, or fill it in.",
            name=name,
            row=int(is_missing.argmax()),
        )
    if distinct.dtype == object:
        types = {_get_label_type(each) for each in distinct}
        if types == {Number} or (types == {str} and not hasattr(values, "__array__")):
            distinct = np.array(distinct.tolist())
    return codes, distinct


def check_indexes_match(X: Any, other: Any, name: str) -> None:
    """Refuse pandas objects whose indexes hold the same labels in different orders."""
    if not all(isinstance(each, pd.Series | pd.DataFrame) for each in (X, other)):
        return
    if not X.index.equals(other.index) and set(X.index) == set(other.index):
        raise DataError(
            "X and {name} have the same index labels in different orders. Use {name}.loc[X.index] "
            "to pair the rows by label, or {name}.to_numpy() to pair them by position.",
            name=name,
        )


def _get_column_names(X: Any) -> tuple[str, ...] | None:
    """Return the names of a table's columns, unless they are absent, positional or repeated."""
    names = [X.name] if isinstance(X, pd.Series) else list(getattr(X, "columns", ()))
    if not any(isinstance(name, str) for name in names):
        return None
    text = tuple(map(str, names))
    return text if len(set(text)) == len(text) else None


def _get_column_keys(X: Any) -> tuple[str, ...] | None:
    """Return a table's column labels as text, numbers included."""
    return tuple(map(str, X.columns)) if isinstance(X, pd.DataFrame) else _get_column_names(X)


def _order_columns(X: Any, input_names: Sequence[str]) -> Any:
    if (
        isinstance(X, pd.Series)
        and len(X) == len(input_names)
        and X.index.inferred_type == "string"
    ):
        is_row = len(input_names) == 2 or X.index[0] == input_names[0]
        X = X.to_frame().T if is_row else X
    names, positions = _get_column_keys(X), tuple(map(str, range(len(input_names))))
    if names is None or names == tuple(input_names):
        return X
    # A default RangeIndex holds positions, not names.
    if sorted(names) != sorted(input_names) and positions in (names, tuple(input_names)):
        return X
    if sorted(names) != sorted(input_names):
        raise DataError(
            "X must have the columns {expected}; got {actual}.",
            expected=list(input_names),
            actual=list(names),
        )
    return _convert_to_floats(X)[:, [names.index(name) for name in input_names]]


def _convert_to_floats(X: Any) -> Floats:
    """Return `X` as floats, so that powers of integers cannot wrap. Missing values become NaN."""
    try:
        array = np.asarray(X)
        if array.dtype == object:
            array = np.where(pd.isna(array), np.nan, array)
            if any(isinstance(each, _NON_REAL_TYPES) for each in array.flat):
                raise TypeError("it has dates, durations or complex numbers")
        elif array.dtype.kind in "cmMV":
            raise TypeError(f"its dtype is {array.dtype}")
        inputs = array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(
            "X must be a dense rectangular array of real numbers ({reason}).", reason=str(error)
        ) from error
    return np.where(np.ma.getmaskarray(X), np.nan, inputs) if np.ma.isMaskedArray(X) else inputs


_NON_REAL_TYPES = (np.datetime64, np.timedelta64, np.complexfloating)


def _is_blank(label: Any) -> bool:
    if isinstance(label, str | bytes):
        return not label.strip()
    return isinstance(label, float | np.floating) and not np.isfinite(label)


def _is_fractional(number: Any) -> bool:
    return isinstance(number, complex) or number % 1 != 0


def _get_label_type(label: Any) -> type:
    if isinstance(label, Number | np.bool_):
        return Number
    return str if isinstance(label, str) else type(label)
