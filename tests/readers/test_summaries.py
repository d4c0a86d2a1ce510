"""Totals and statistics below a table are skipped, and rows that only resemble them are kept."""

import numpy as np
import pytest

from playground.readers import read

POINTS = np.random.default_rng(0).normal([170, 70], 9, (40, 2)).round(1)
LABELS = (POINTS[:, 1] > 70).astype(int)
ROWS = [f"p{i},{a},{b},{y}" for i, ((a, b), y) in enumerate(zip(POINTS, LABELS, strict=True))]
SUMS = "{:.1f},{:.1f},{}".format(*POINTS.sum(axis=0), LABELS.sum())


def read_rows(rows):
    return read("\n".join(["name,height,weight,sick", *rows]).encode())


@pytest.mark.parametrize(
    "footer",
    [
        ["Average,170,70,0.5", "Std Dev,9,9,0.51"],
        ["Mean,170,70,0.5", "SD,9,9,0.51"],
        ["Min,150,50,0", "Max,190,90,1"],
        [f"{name},9,9,1" for name in ("Total", "Mean", "Median", "Min", "Max", "SD", "Count")],
        ["Total (n=40),6800,2800,21"],
        ["合计（40人）：,6800,2800,21"],
        ["Overall mean,170,70,0.5", "Column total,6800,2800,21"],
        [f",{SUMS}"],
        [f"Razem,{SUMS}"],
    ],
)
def test_footer_is_skipped_and_reported(footer):
    data = read_rows(ROWS + footer)
    assert (data.X.tolist(), data.classes) == (POINTS.tolist(), ["0", "1"])
    assert [each.row for each in data.skipped] == list(range(42, 42 + len(footer)))


def test_total_after_each_group_is_skipped():
    data = read_rows([*ROWS[:20], "Total,3400,1400,9", *ROWS[20:], "Total,3400,1400,12"])
    assert (data.X.tolist(), data.classes) == (POINTS.tolist(), ["0", "1"])


@pytest.mark.parametrize(
    ("rows", "row_count"),
    [
        ([*ROWS, "Max,180,80,1"], 41),
        ([*ROWS, "Max,180,80,1", "Total,6980,2880,22"], 41),
        (["Total,180,80,1", *ROWS], 41),
    ],
)
def test_name_that_resembles_a_summary_is_kept(rows, row_count):
    assert len(read_rows(rows).y) == row_count


def test_last_row_of_sparse_columns_is_kept():
    assert len(read(b"0,0,0\n0,0,0\n0,0,0\n0,0,0\n1,1,1\n0,0,0\n1,1,1\n").y) == 7
