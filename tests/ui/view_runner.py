"""Renders one view without the rest of the page, and reads its text, tables and figures."""

import base64
import json
import re

import numpy as np
from streamlit.testing.v1 import AppTest

from playground.experiment.cache import SHARED_CACHE
from playground.experiment.experiment import Experiment
from playground.ui.pages.tabs import ViewContext
from playground.ui.state.settings import Settings

NUMBER = r"(−?[\d,]*\.?\d+(?:e−?\d+)?)"


def _render(view_id, context):
    from playground.ui.pages import tabs

    tabs.render_view(view_id, context)


def create_experiment(dataset=None, **settings):
    config = Settings(**settings).config
    if dataset is None:
        return Experiment.from_config(config, SHARED_CACHE)
    return Experiment(dataset, config, SHARED_CACHE)


def parse_number(text):
    return float(text.replace("−", "-").replace(",", "").removesuffix("%"))


def _decode_array(value):
    if "bdata" not in value:
        return value
    array = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
    shape = value.get("shape", -1)
    return array.reshape(
        [int(size) for size in shape.split(",")] if isinstance(shape, str) else shape
    )


def parse_figure(text):
    return json.loads(text, object_hook=_decode_array)


def get_trace(figure, name):
    return next(trace for trace in figure["data"] if trace.get("name") == name)


def is_on_chart(figure, value):
    axis = figure["layout"]["yaxis"]
    low, high = 10 ** np.array(axis["range"]) if axis.get("type") == "log" else axis["range"]
    return low - 1e-3 <= value <= high


class RenderedView:
    def __init__(self, view_id, experiment, **options):
        self.changes = {}
        context = ViewContext(experiment, self.changes.update, **options)
        self.app = AppTest.from_function(_render, args=(view_id, context), default_timeout=300)
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, self.app.exception[0].message

    @property
    def text(self):
        """All the prose, without Markdown."""
        elements = [*self.app.markdown, *self.app.caption, *self.app.info, *self.app.warning]
        return re.sub(r"[\\\u2060]|\*\*", "", " ".join(each.value for each in elements))

    @property
    def metrics(self):
        return {re.sub(r"[\\\u2060]", "", each.label): each.value for each in self.app.metric}

    @property
    def components(self):
        protos = (element.proto for element in self.app.get("bidi_component"))
        return {
            proto.id.split("-", 2)[2]: json.loads(proto.json or proto.bytes or proto.mixed.json)
            for proto in protos
        }

    def get_figure(self, key):
        data = self.components[key]
        return parse_figure((json.loads(data["spec"]) if "spec" in data else data)["figure"])

    def get_field_numbers(self, key):
        return [
            parse_number(each) for each in self.components[key]["controls"][0]["text"].split(", ")
        ]

    def find_numbers(self, pattern, text=None):
        """Return the number at each # of `pattern`, or None if the text does not match."""
        text = self.text if text is None else text
        match = re.search(re.escape(pattern).replace(r"\#", NUMBER), text)
        return match and [parse_number(group) for group in match.groups()]
