"""Seeded walks over extreme settings, links, files and views, in each language."""

import json
import os
import random
import re

import pytest

import playground as pg
from playground.i18n import LANGUAGES
from playground.ui.components.controls import ACTIONS
from playground.ui.pages.tabs import VIEWS
from playground.ui.state.app_state import ChangeSettings, EnterValue
from playground.ui.state.parameters import ChoiceParameter, NumberParameter
from playground.ui.state.settings import DEFAULT_SETTINGS, PARAMETERS, parse_query
from tests.ui.helpers import (
    encode_csv,
    get_component_data,
    get_current_snapshot,
    get_plain_text,
    get_query,
    get_settings,
    get_viewer_spec,
    open_page,
    run_app,
    upload_file,
)

WALK_COUNT = int(os.environ.get("WALKS", "4"))
SPIRALS = pg.generate("spirals", rows=40)
FILES = [
    encode_csv(SPIRALS.X * [1e5, 1e-4] + [1e7, 0], SPIRALS.y),
    encode_csv(SPIRALS.X[:, :1].round(), ["p", "q", "r", "s"] * 10, "x,kind"),
    encode_csv(SPIRALS.X * [1, 0], ["lone", *SPIRALS.y[1:]]),
    b"1,2,a\n3,4,b\n",
    b"1,1,a\n1,1,b\n1,1,a\n1,1,b\n1,1,a\n",
    b"no table here",
]
# Sizes stay small, so that the walk is quick.
VALUES = {
    "rows": [10, 11, 40, 150],
    "classes": [3, 4],
    "degree": [1, 1, 2, 3, 5, 12],
    "lam": [0, 0, 1e-9, 1e-3, 1, 50, 1e12],
    "max_iter": [1, 7, 200],
    "learning_rate": ["", 1e-12, 0.5, 30, 1e6],
    "balance": ["", 0.05, 0.95],
    "terms": ["", "", "1", "x2", "x1^2,x2^2", "x1^12"],
    "class_weight": ["", "balanced"],
    "view": list(VIEWS),
    "panel_lams": ["", "0,1,100", "1e12,0,0"],
    "probe": ["", "0", "45,85", "1e300,-1e300"],
    "hide": ["", "", "verdict,readouts", "lam,degree,threshold,loss,replay,status"],
    "present": [False],
    "pin": ["", "data:tumours", "data:upload", "data:draw", "data:iris;degree:2"],
}


def choose_value(rng, name):
    parameter = PARAMETERS[name]
    if name in VALUES:
        return str(rng.choice(VALUES[name]))
    if isinstance(parameter, NumberParameter):
        return str(
            rng.choice([parameter.minimum, getattr(DEFAULT_SETTINGS, name), parameter.maximum])
        )
    is_choice = isinstance(parameter, ChoiceParameter)
    return rng.choice(list(parameter.options) if is_choice else ["true", "false"])


def check_page(app):
    snapshot = get_current_snapshot(app)
    assert (snapshot["frame"] and snapshot["frame"]["image"] is not None) or snapshot[
        "overlay_text"
    ]
    assert json.loads(get_viewer_spec(app)["figure"])["layout"]["xaxis"]["range"]
    assert parse_query(get_query(app))[0].config.data == get_settings(app).config.data
    texts = [snapshot["status_text"], snapshot["equation"], str(snapshot["readouts"])]
    texts += map(get_plain_text, (app.markdown, app.metric, app.latex))
    texts += re.findall(r'"text":"(.*?)"', str(get_component_data(app)))
    assert not re.search(r"\b(nan|inf)\b", " ".join(texts).replace("np.inf", ""), re.IGNORECASE)


@pytest.mark.parametrize("seed", range(WALK_COUNT))
def test_random_walk(seed):
    rng = random.Random(seed)
    query = {name: choose_value(rng, name) for name in PARAMETERS} | {"view": "rows"}
    query[rng.choice(list(PARAMETERS))] = rng.choice(["", "∞", "-1", "<b>"])
    app = open_page(**query, lang=LANGUAGES[seed % len(LANGUAGES)])
    store = app.session_state["store"]
    for _ in range(30):
        step = rng.random()
        if step < 0.1 and app.file_uploader:
            store.dispatch(EnterValue("view", "rows"))
            upload_file(app, rng.choice(FILES))
        elif step < 0.2:
            store.dispatch(
                ACTIONS[rng.choice([name for name in ACTIONS if name != "start-presenting"])]
            )
        elif step < 0.25 and (buttons := [button for button in app.button if not button.disabled]):
            rng.choice(buttons).click()
        else:
            name = rng.choice([*PARAMETERS, *["data", "data", "lam", "degree"] * 2])
            store.dispatch(EnterValue(name, choose_value(rng, name)))
        settings, view = store.state.settings, choose_value(rng, "view")
        if settings.data == "digits" or settings.multiclass == "softmax":
            store.dispatch(ChangeSettings({"degree": min(settings.degree, 3)}))
            view = view.replace("degree-map", "variance")  # the map always goes to degree 12
        store.dispatch(EnterValue("view", view))
        app.session_state[rng.choice(["share", "download"])] = rng.random() < 0.5
        check_page(run_app(app))
