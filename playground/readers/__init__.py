"""Read labeled points from ordinary data files.

`delimited`, `arff` and `workbook` split a file into rows of text, `layout` finds the table in the
rows, `inference` picks its columns, and `selection` converts them to a `Dataset`.
"""

import warnings
from collections.abc import Iterable

from playground.data.dataset import Dataset
from playground.readers.encoding import ENCODING_NAMES
from playground.readers.inference import get_numeric_columns, infer_columns
from playground.readers.opening import Source, open_table
from playground.readers.selection import count_classes, select_dataset
from playground.readers.table import Key, Keys, Table

__all__ = [
    "ENCODING_NAMES",
    "Table",
    "count_classes",
    "get_numeric_columns",
    "infer_columns",
    "open_table",
    "read",
    "select_dataset",
]


def read(
    source: Source,
    x: Keys | None = None,
    label: Key | None = None,
    classes: Iterable[object] | None = None,
    sheet: Key | None = None,
    encoding: str | None = None,
    case_sensitive: bool = False,
) -> Dataset:
    """Read labeled points from delimited text, an ARFF file or a workbook.

    Parameters
    ----------
    source : path, bytes or file object
    x : str, int, or a sequence of one or two, optional
        The input columns, by name or by index from 0. Inferred by default.
    label : str or int, optional
        The label column. Inferred by default.
    classes : iterable, optional
        The labels to keep. By default, all.
    sheet : str or int, optional
        A workbook's sheet. By default, the first visible one that has a table.
    encoding : str, optional
        By default, detected among the Unicode encodings and the system locale's code page.
    case_sensitive : bool
        Whether labels that differ only in case are different classes.

    Returns
    -------
    Dataset

    Warns
    -----
    UserWarning
        If a code page was assumed, labels were merged by case, or row weights were ignored.
    """
    table = open_table(source, sheet, encoding, case_sensitive)
    data = select_dataset(table, x, label, classes)
    if table.is_encoding_assumed:
        warnings.warn(
            f"The file is not Unicode, and was decoded as {table.encoding}. "
            "If its text looks wrong, pass encoding=.",
            stacklevel=2,
        )
    for notice in data.notices:
        remedy = "" if notice in table.notices else " To keep them apart, pass case_sensitive=True."
        warnings.warn(notice + remedy, stacklevel=2)
    return data
