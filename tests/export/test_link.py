import base64
import json
import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import playground as pg
from playground.data.split_dataset import PointEdits
from playground.export import link
from tests.export.helpers import create_labeled_blobs

NO_EDITS = {"drawn": [], "erased": []}
TABLE = {"names": ["size", "kind"], "inputs": [[1.5, 2]], "classes": ["a", "b"], "targets": [1, 0]}


def encode_version_1(content):
    """Encode as docs/sharing.md specifies, independently of the package."""
    text = content if isinstance(content, bytes) else json.dumps(content).encode()
    return "1." + base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")


def test_table_round_trips_exactly():
    data = replace(create_labeled_blobs(), split=np.resize(["training", "test", ""], 200))
    edits = PointEdits(((0.1, -2e-7, "=1+1"),), frozenset({3, -1}))
    payload = link.decode_payload(link.encode_payload(link.LinkPayload(data, edits)))
    for name in ("X", "y", "split", "columns", "label"):
        assert np.array_equal(getattr(payload.table, name), getattr(data, name))
    assert payload.edits == edits


def test_file_reference_round_trips():
    payload = link.LinkPayload(
        columns=link.ColumnSelection(1, (2, 0), 4, (0, 3)),
        options=link.ReadOptions("cp932", case_sensitive=True),
        file_fingerprint="0123",
        rows_fingerprint="4567",
    )
    assert link.decode_payload(link.encode_payload(payload)) == payload


def test_version_1_opens():
    content = {"drawn": [[1, 0, "a"]], "erased": [0], "table": TABLE}
    payload = link.decode_payload(encode_version_1(content))
    assert (payload.table.X.tolist(), payload.table.y.tolist()) == ([[1.5], [2]], ["b", "a"])
    assert payload.edits == PointEdits(((1, 0, "a"),), frozenset({0}))


@pytest.mark.parametrize(
    "parameter",
    [
        "",
        "2.abc",
        "1.!",
        encode_version_1(NO_EDITS)[:-3],
        encode_version_1(b" " * 600_000 + json.dumps(NO_EDITS).encode()),
        encode_version_1(b"[" * 100_000),
        encode_version_1({"drawn": [[float("nan"), 0, "a"]], "erased": []}),
        encode_version_1({"drawn": [[0, 0, "\ud800"]], "erased": []}),
        encode_version_1({"drawn": [], "erased": [1e30]}),
        encode_version_1({**NO_EDITS, "table": {**TABLE, "targets": [0, 2]}}),
        encode_version_1({**NO_EDITS, "table": TABLE, "split": [0]}),
        encode_version_1(
            {**NO_EDITS, "columns": {"sheet": 0, "x": [], "label": 1, "classes": None}}
        ),
    ],
    ids=lambda parameter: parameter[:12],
)
def test_invalid_parameter_is_rejected(parameter):
    with pytest.raises(pg.DataError):
        link.decode_payload(parameter)


KEYS = st.sampled_from([*TABLE, "table", "columns", "options", "split", "file", "rows", "drawn"])
JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(KEYS, values, max_size=4),
    max_leaves=8,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.dictionaries(KEYS, JSON_VALUES, max_size=3))
def test_arbitrary_json_decodes_or_raises_data_error(content):
    with suppress(pg.DataError):
        payload = link.decode_payload(encode_version_1(NO_EDITS | content))
        assert link.encode_payload(payload)
