"""The state, its events and its synchronization with the URL, without Streamlit."""

import random
from dataclasses import fields, replace
from urllib.parse import parse_qsl

import pytest

from playground.experiment.config import ExperimentConfig
from playground.ui.state.app_state import (
    AppState,
    EnterValue,
    OpenQuery,
    PinModel,
    SetZoom,
    apply_event,
)
from playground.ui.state.query_sync import QuerySync
from playground.ui.state.settings import PARAMETERS, Settings, format_query, parse_query
from playground.ui.state.user_data import get_split_dataset
from playground.ui.state.user_data_events import DrawPoint

NON_DEFAULT_QUERY = (
    "data=xor&rows=77&noise=0.45&classes=4&seed=9&validation=10&test=20&balance=0.2&flip=0.1"
    "&edits=true&degree=2&lam=1.234e-05&penalty=l1&multiclass=softmax&standardize=false"
    "&terms=x1,x1*x2&class_weight=balanced&positive=0&optimizer=gd&learning_rate=0.0001"
    "&max_iter=30&batch_size=8&threshold=0.7&truth=true&reveal=true&view=race&panel_lams=0,1,100"
    "&probe=45,85&race_axis=time&hide=tabs,verdict&present=true&compare=side"
    "&pin=data:line;seed:1;degree:2;lam:0;terms:x1^2,x2^2;optimizer:cg"
)


def open_query(query, state=None):
    return apply_event(state or AppState(), OpenQuery(dict(parse_qsl(query))))


def enter_values(state, **values):
    for name, text in values.items():
        state = apply_event(state, EnterValue(name, str(text)))
    return state


def count_rows(state):
    return len(get_split_dataset(state.user_data, state.settings.config.data).data.y)


def test_every_setting_round_trips_through_the_url():
    query = dict(parse_qsl(NON_DEFAULT_QUERY))
    settings, notices = parse_query(query)
    assert not notices
    assert set(PARAMETERS) == {field.name for field in fields(Settings)}
    assert not any(map(settings.is_default, PARAMETERS))
    assert format_query(settings) == query


def test_settings_and_config_convert_both_ways():
    assert Settings().config == ExperimentConfig()
    settings = open_query(NON_DEFAULT_QUERY).settings
    assert Settings.from_config(settings.config) == settings.effective


@pytest.mark.parametrize(
    "query",
    [
        *["degree=13", "degree=2.5", "lam=nan", "lam=-1", "data=x", "rows=1e99", "terms=x3"],
        *["hide=all", "pin=degree:99", "pin=pin:lam:1", "panel_lams=1,2", "probe=a"],
    ],
)
def test_invalid_value_falls_back_with_a_notice(query):
    state = open_query(f"{query}&seed=4")
    assert state.settings == Settings(seed=4)
    assert "{} = “{}”".format(*query.split("=")) in state.notices[0]


def test_invalid_typed_value_changes_nothing():
    state = enter_values(AppState(), rows="１５０", lam="abc")
    assert state.settings == Settings(rows=150)
    assert "“abc” was not accepted" in state.notices[0]


@pytest.mark.parametrize(
    ("base", "inapplicable"),
    [
        ("optimizer=newton", "learning_rate=500&batch_size=2"),
        ("optimizer=gd", "batch_size=2"),
        ("data=iris", "rows=10&noise=1&flip=0.5&balance=0.1&classes=9"),
        ("data=blobs", "balance=0.1"),
        ("data=moons", "classes=9"),
    ],
)
def test_setting_without_a_control_has_no_effect(base, inapplicable):
    assert open_query(f"{base}&{inapplicable}").settings.config == open_query(base).settings.config


def test_setting_without_a_control_is_remembered():
    state = enter_values(open_query("optimizer=gd"), learning_rate=0.37, optimizer="newton")
    assert enter_values(state, optimizer="gd").settings.config.optimizer.learning_rate == 0.37


def test_optimizer_notice_lasts_only_while_it_is_true():
    state = open_query("optimizer=cg&penalty=l1")
    assert state.settings.optimizer == "newton"
    assert "Using Newton instead" in state.notices[0]
    assert not open_query("optimizer=cg", state).notices
    assert not enter_values(state, optimizer="lbfgs").notices


def test_drawn_points_do_not_change_another_link():
    state = apply_event(AppState(), DrawPoint(0.0, 0.0, "1"))
    other = open_query("data=moons&degree=2", state)
    assert (count_rows(state), count_rows(other)) == (201, 200)
    assert count_rows(apply_event(other, OpenQuery(state.query))) == 201


def test_pin_keeps_the_model_and_travels_in_the_url():
    state = apply_event(open_query("data=xor&degree=2&lam=0&view=race"), PinModel())
    state = enter_values(state, lam=100, penalty="l1")
    assert state.settings.pin == Settings(data="xor", degree=2, lam=0)
    assert apply_event(AppState(), OpenQuery(state.query)).settings == state.settings
    assert apply_event(state, PinModel()).settings.pin == replace(
        state.settings.pin, lam=100, penalty="l1"
    )


def test_zoom_belongs_to_one_data_set():
    state = apply_event(AppState(), SetZoom((0, 1, 0, 1)))
    assert enter_values(state, lam=3).zoom == (0, 1, 0, 1)
    assert enter_values(state, data="iris").zoom is None
    assert apply_event(state, SetZoom((0, 0, 0, float("inf")))).zoom is None


def simulate_protocol(seed):
    """Requests and writes are ordered but late, and writes can be lost.

    Returns the final state, the final URL, and the result of the user's last action.
    """
    rng = random.Random(seed)
    url = state = expected = {"seed": "0"}
    sync, history, requests, writes = QuerySync(), [url], [(url, False, None)], []

    popped_url = None

    def deliver_write():
        nonlocal url
        query, is_repair = writes.pop(0)
        if not is_repair or query == popped_url:
            history.append(url := query)

    def run_script():
        nonlocal sync, state
        query, is_history, change = requests.pop(0)
        sync, is_navigation = sync.receive(query, is_history)
        state = change or (query if is_navigation else state)
        sync = sync.record(state)
        is_interrupted = requests and rng.random() < 0.5
        if not is_interrupted and (is_history or not sync.is_confirmed(state)):
            writes.append((state, is_history))

    for _ in range(40):
        action = rng.choice(["change", "rerun", "history", "run", "run", "write", "write"])
        if action == "change":
            expected = {"seed": str(rng.randrange(4))}
            requests.append((url, False, expected))
        elif action == "rerun":
            requests.append((url, False, None))
        elif action == "history":
            url = popped_url = expected = rng.choice(history)
            requests.append((url, True, None))
        elif action == "run" and requests:
            run_script()
        elif action == "write" and writes:
            deliver_write()
    while requests:
        run_script()
    while writes:
        deliver_write()
    return state, url, expected


def test_state_and_url_follow_the_last_action_whatever_is_delayed_or_dropped():
    for seed in range(5000):
        state, url, expected = simulate_protocol(seed)
        assert state == url == expected, seed
