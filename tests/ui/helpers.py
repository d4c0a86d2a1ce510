"""Helpers that run the playground page without a browser and read what it sends to the viewer."""

import json

import numpy as np
from streamlit.testing.v1 import AppTest

from playground.ui.state.app_state import EnterValue


def _run_site():
    from playground.ui import site

    site.main()


def open_page(**query):
    app = AppTest.from_function(_run_site, default_timeout=60)
    app.query_params.update({name: str(value) for name, value in query.items()})
    return run_app(app)


def run_app(app):
    """Rerun and require no exception. `app` may be a widget: `run_app(slider.set_value(3))`."""
    app = app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def change_query(app, **parameters):
    """Rerun with `parameters` added to the query string, as after an edit of the address bar."""
    app.query_params.update({name: str(value) for name, value in parameters.items()})
    return run_app(app)


def dispatch_event(app, event):
    app.session_state["store"].dispatch(event)
    return run_app(app)


def enter_value(app, name, text):
    """Rerun after the event that the control of parameter `name` sends."""
    return dispatch_event(app, EnterValue(name, str(text)))


def get_settings(app):
    return app.session_state["store"].state.settings


def get_query(app):
    return {name: str(np.ravel(value)[0]) for name, value in app.query_params.items()}


def get_controls(app):
    """Return the description of every control, by id."""
    specs = [spec for data in get_component_data(app).values() for spec in data.get("controls", [])]
    return {spec["id"]: spec for parent in specs for spec in (parent, *parent.get("children", []))}


def get_component_data(app):
    """Return the data of each of our components, by key."""
    return {
        proto.id.split("-", 2)[2]: json.loads(proto.json or proto.bytes or proto.mixed.json)
        for proto in (element.proto for element in app.get("bidi_component"))
    }


def get_viewer_spec(app):
    return json.loads(get_component_data(app)["viewer"]["spec"])


def get_current_snapshot(app):
    """Return the snapshot that the main viewer shows while no slider is dragged."""
    return json.loads(get_viewer_spec(app)["snapshot"])["snapshots"][0]


def get_readout(app, name):
    readouts = get_current_snapshot(app)["readouts"]
    return next(value for label, value, *_ in readouts if label == name)


def upload_file(app, content, name="points.csv"):
    return run_app(app.file_uploader[0].set_value((name, content, "text/csv")))


def get_plain_text(elements):
    """Return the text of Markdown `elements` without our escapes."""
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def encode_csv(X, y, header="a,b,kind"):
    rows = (
        ",".join([*map(repr, point), str(label)])
        for point, label in zip(X.tolist(), y, strict=True)
    )
    return "\n".join([header, *rows]).encode()
