"""The visitor's own data, driven through the page's state without Streamlit."""

import gc
import json
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

import playground as pg
from playground.analysis.metrics import compute_metrics
from playground.experiment.cache import SHARED_CACHE
from playground.experiment.experiment import Experiment
from playground.export import link
from playground.ui.components.export_menus import describe_audience
from playground.ui.state import data_file
from playground.ui.state import user_data_events as events
from playground.ui.state.app_state import AppState, ChangeSettings, OpenQuery, PinModel, apply_event
from playground.ui.state.data_file import DataFile
from playground.ui.state.settings import format_query
from playground.ui.state.share_points import PointsMode, create_shared_points
from playground.ui.state.user_data import get_split_dataset
from playground.ui.state.user_data_storage import compress, decode_manifest, encode_manifest
from tests.export.helpers import download_csv

RELEASED_LINKS = json.loads((Path(__file__).parents[1] / "export/released/links.json").read_text())


def encode_rows(data, header="a,b,c,kind"):
    rows = (f"{a},{b},{a * b},{y}" for (a, b), y in zip(data.X.tolist(), data.y, strict=True))
    return "\n".join([header, *rows]).encode()


SMALL = encode_rows(pg.generate("blobs", 60))
LARGE = encode_rows(pg.generate("moons", 900))


def apply_events(state, *sequence):
    for event in sequence:
        state = apply_event(state, event)
    return state


def start_session(*sequence):
    return apply_events(AppState(), events.RestoreUserData(None), *sequence)


def open_file(content, name="data.csv"):
    return events.OpenFile(DataFile(name, content), "en")


def configure(state, **changes):
    upload = state.user_data.candidate or state.user_data.upload
    return apply_event(state, events.ConfigureUpload(replace(upload.config, **changes)))


def get_dataset(state):
    return get_split_dataset(state.user_data, state.settings.config.data)


def get_experiment(state):
    return Experiment(get_dataset(state), state.settings.config, SHARED_CACHE)


def get_rows(state):
    return link.compute_rows_fingerprint(get_dataset(state))


def store_in_browser(state):
    files = state.user_data.upload.config.files if state.user_data.upload else []
    return encode_manifest(state.user_data), {file.digest: compress(file.content) for file in files}


def reload_page(state, *early_events):
    restore = events.RestoreUserData(decode_manifest(*store_in_browser(state)))
    return apply_events(AppState(), OpenQuery(state.query), *early_events, restore)


def share(state):
    mode, points = create_shared_points(state.user_data, state.settings.config.data, 7500)
    return mode, OpenQuery(format_query(state.settings, True) | {"points": points})


@pytest.mark.parametrize("case", RELEASED_LINKS, ids=lambda case: case["name"])
def test_released_link(case):
    state = start_session(OpenQuery(dict(parse_qsl(case["query"]))))
    experiment = get_experiment(state)
    fit, dataset = experiment.fit, experiment.dataset
    losses = [
        f"{compute_metrics(fit.structure, [fit.weights], *rows).loss[0]:.3f}"
        if len(rows.y)
        else "–"
        for rows in (dataset.training, dataset.validation)
    ]
    assert (state.notices, f"{fit.cost:.4f}") == ((), case["cost"])
    assert losses[0] == case["training_loss"]
    assert losses[1] == case["validation_loss"]


def test_reload_restores_the_file_its_choices_and_its_edits():
    state = start_session(open_file(SMALL))
    state = configure(state, x=(2, 0), classes=(0, 2), column_names=((2, "product"),))
    state = configure(state, test_file=DataFile("test.csv", SMALL[: SMALL.index(b"\n", 600)]))
    state = apply_events(state, events.DrawPoint(1, 1, "2"), events.EraseRegion(((0, 0),), (1, 1)))
    restored = reload_page(state)
    assert get_dataset(restored).digest == get_dataset(state).digest
    assert get_dataset(restored).data.columns == ("product", "a")
    assert len(get_dataset(restored).test.y) > 0


def test_events_before_the_restore_are_replayed_on_the_stored_data():
    state = start_session(open_file(SMALL), events.DrawPoint(1, 1, "2"))
    restored = reload_page(state, events.DrawPoint(2, 2, "0"))
    assert get_dataset(restored).data.X[-2:].tolist() == [[1, 1], [2, 2]]


def test_edited_link_survives_a_reload():
    _, query = share(start_session(open_file(SMALL)))
    state = start_session(query, events.DrawPoint(0, 0, "1"))
    assert "points" not in state.query
    assert len(get_dataset(reload_page(state)).row_ids) == 61


def test_link_does_not_destroy_the_upload_or_the_drawing():
    _, query = share(start_session(open_file(SMALL)))
    state = start_session(open_file(LARGE))
    assert get_rows(
        apply_events(reload_page(apply_event(state, query)), events.CloseLink())
    ) == get_rows(state)
    drawing = start_session(events.SelectSource("draw"), events.DrawPoint(1, 1, "0"))
    _, query = share(start_session(events.SelectSource("draw"), events.DrawPoint(2, 2, "1")))
    state = apply_events(reload_page(apply_event(drawing, query)), events.UndoEdit())
    assert get_rows(state) == get_rows(drawing)


def test_unusable_file_does_not_replace_the_upload_until_corrected():
    state = start_session(open_file(SMALL, "good.csv"))
    content = b"x,kind,class\n" + b"".join(b"%d.5,%d,%d\n" % (n, n % 2, n // 2) for n in range(24))
    rejected = apply_event(state, open_file(content, "bad.csv"))
    assert "12 different values" in rejected.user_data.candidate.error
    assert rejected.user_data.upload is state.user_data.upload
    corrected = configure(rejected, x=(0,), label=1).user_data
    assert (corrected.upload.config.file.name, corrected.candidate) == ("bad.csv", None)


def test_edits_survive_removing_a_class_and_putting_it_back():
    state = start_session(
        open_file(SMALL), events.DrawPoint(9, 9, "2"), events.DrawPoint(8, 8, "0")
    )
    state = apply_event(state, events.EraseRegion(((0, 1),), (0.5, 0.5)))
    reduced = configure(state, classes=(0, 1))
    full = get_dataset(state).data
    assert np.array_equal(get_dataset(reduced).data.X, full.X[full.y != "2"])
    assert get_rows(configure(reduced, classes=(0, 1, 2))) == get_rows(state)
    assert get_rows(start_session(share(reduced)[1])) == get_rows(reduced)


def test_positive_class_returns_with_the_upload():
    state = start_session(open_file(LARGE), ChangeSettings({"positive": 0}))
    state = apply_event(state, events.SelectSource("xor"))
    assert state.settings.positive == 1
    assert apply_event(state, events.SelectSource("upload")).settings.positive == 0


def test_download_is_uploaded_with_the_positive_class_that_was_shown():
    state = start_session(ChangeSettings({"positive": 0, "threshold": 0.8}))
    reopened = apply_event(state, open_file(download_csv(get_experiment(state))))
    assert (reopened.settings.data, reopened.settings.positive) == ("upload", 0)
    assert apply_event(state, open_file(LARGE)).settings.positive == 1


@pytest.mark.parametrize(
    ("setup", "change"),
    [
        (events.DrawPoint(0, 0, "1"), lambda s: apply_event(s, events.DrawPoint(1, 1, "0"))),
        (events.DrawPoint(0, 0, "1"), lambda s: apply_event(s, events.ClearEdits())),
        (open_file(SMALL), lambda s: apply_event(s, open_file(LARGE))),
        (open_file(SMALL), lambda s: configure(s, x=(0, 2))),
    ],
)
def test_pin_keeps_its_rows_when_the_user_data_changes(setup, change):
    pinned = start_session(setup, PinModel())
    state = apply_events(change(pinned), events.DrawPoint(2, 2, "1"), ChangeSettings({"lam": 3.0}))
    assert link.compute_rows_fingerprint(state.pinned_dataset) == get_rows(pinned)
    assert apply_event(state, OpenQuery(state.query)).pinned_dataset is state.pinned_dataset
    assert apply_event(state, PinModel()).pinned_dataset is None

    reloaded = apply_event(AppState(), OpenQuery(state.query))
    assert reloaded.settings.pin is None
    assert "pinned model was removed" in reloaded.notices[0]
    forgotten = apply_event(state, events.ForgetUserData())
    assert (forgotten.settings.pin, forgotten.pinned_rows) == (None, None)


def test_pin_survives_a_reload_while_its_rows_are_current():
    state = start_session(
        events.DrawPoint(0, 0, "1"), PinModel(), events.DrawPoint(1, 1, "0"), events.UndoEdit()
    )
    reloaded = apply_events(
        AppState(), OpenQuery(state.query), events.RestoreUserData(state.user_data)
    )
    assert (reloaded.settings.pin, reloaded.pinned_dataset) == (state.settings.pin, None)
    assert get_rows(reloaded) == get_rows(state)


def test_earlier_drawing_does_not_change_the_scene_of_a_link():
    state = start_session(events.DrawPoint(0, 0, "1"))
    opened = apply_event(state, OpenQuery({"data": "moons"}))
    assert len(get_dataset(opened).row_ids) == 200
    assert get_rows(apply_event(opened, OpenQuery(state.query))) == get_rows(state)
    assert get_rows(apply_event(opened, events.SelectSource("moons"))) == get_rows(state)


def test_erase_removes_every_row_along_the_path():
    state = start_session(ChangeSettings({"data": "line", "rows": 20_000}))
    X = get_dataset(state).data.X
    erased = apply_event(state, events.EraseRegion(((-1, 1), (4, 1)), (0.1, 0.25)))
    assert np.array_equal(get_dataset(erased).data.X, X[np.abs(X[:, 1] - 1) > 0.25])
    assert len(get_dataset(apply_event(erased, ChangeSettings({"seed": 1}))).row_ids) == 20_000
    assert get_rows(apply_event(erased, events.UndoEdit())) == get_rows(state)


def test_link_to_a_large_file_recognizes_the_file_and_the_download():
    sharer = configure(start_session(open_file(LARGE)), x=(0, 2))
    sharer = apply_events(sharer, events.DrawPoint(0, 0, "1"), ChangeSettings({"positive": 0}))
    mode, query = share(sharer)
    assert mode == PointsMode.FILE
    other_file = open_file(LARGE[: LARGE.rindex(b"\n")])
    waiting = start_session(open_file(SMALL), query, other_file)
    assert "differs" in waiting.user_data.candidate.error
    waiting = reload_page(waiting)
    assert len(get_dataset(waiting).row_ids) == 0
    for content in (LARGE, download_csv(get_experiment(sharer))):
        opened = apply_event(waiting, open_file(content))
        assert (get_rows(opened), opened.settings.positive) == (get_rows(sharer), 0)
        assert get_rows(apply_event(opened, query)) == get_rows(sharer)


def test_link_without_fingerprints_keeps_its_columns_after_another_file():
    points = link.encode_payload(link.LinkPayload(columns=link.ColumnSelection(0, (1, 2), 3, None)))
    state = start_session(OpenQuery({"data": "upload", "points": points}), open_file(SMALL))
    assert get_dataset(apply_event(state, open_file(LARGE))).data.columns == ("b", "c")


def test_test_file_is_matched_by_column_name_and_changes_no_other_row():
    state = start_session(open_file(SMALL))
    tested = configure(state, test_file=DataFile("t.csv", b"kind,b,a\n1,2.5,7\n1,3.5,8\n9,1,1\n"))
    assert get_dataset(tested).test.X.tolist() == [[7, 2.5], [8, 3.5]]
    assert get_dataset(tested).without_test_rows.digest == get_dataset(state).digest
    assert "skipped" in tested.user_data.upload.data.notices[0]
    assert get_rows(start_session(share(tested)[1])) == get_rows(tested)
    rejected = configure(state, test_file=DataFile("t.csv", b"u,v\n1,2\n3,4\n"))
    assert "no column 'a'" in rejected.user_data.candidate.error


def test_replaced_files_are_freed_and_evicted_files_return_from_the_browser(monkeypatch):
    gc.collect()
    baseline = data_file.get_resident_bytes()
    state = start_session(open_file(LARGE + b"\n"))
    large_size = data_file.get_resident_bytes() - baseline
    state = apply_event(state, open_file(SMALL + b"\n"))
    assert data_file.get_resident_bytes() - baseline < large_size / 5
    stored = store_in_browser(state)
    monkeypatch.setattr(data_file, "MAX_RESIDENT_BYTES", len(LARGE))
    other_file = DataFile("other.csv", LARGE)
    assert data_file.get_resident_bytes() == len(other_file.content)
    state = configure(state, x=(2,))
    assert not state.user_data.is_restored
    state = apply_event(state, events.RestoreUserData(decode_manifest(*stored)))
    assert get_dataset(state).data.columns == ("c",)


def test_forget_leaves_nothing():
    state = start_session(events.DrawPoint(0, 0, "1"), open_file(SMALL), events.ForgetUserData())
    assert state.user_data.is_empty
    assert state.query == AppState().query


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("127.0.0.1", "Only this computer"),
        ("localhost", "Only this computer"),
        ("[::1]", "Only this computer"),
        ("192.168.1.5", "same network"),
        ("laptop.local", "same network"),
        ("example.org", "Anyone"),
    ],
)
def test_share_says_who_can_open_the_link(host, expected):
    assert expected in describe_audience(f"http://{host}:8501/?data=xor")
