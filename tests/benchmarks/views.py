"""The CPU time of each view at 200 rows: python -m tests.benchmarks.views [view_id ...]

Each view starts from a cache that holds only the main plot's fit and regularization path.
"""

import sys
from time import process_time

from streamlit.components.v2.component_manager import BidiComponentManager
from threadpoolctl import threadpool_limits

from playground.experiment.cache import Cache
from playground.experiment.experiment import Experiment
from playground.ui.pages.tabs import VIEWS
from playground.ui.state.settings import Settings
from tests.benchmarks.timing import print_header, print_row
from tests.ui.view_runner import RenderedView

TEN_CLASSES = {"data": "blobs", "classes": 10}
SCENARIOS = {
    "Moons": {},
    "Moons, L1": {"penalty": "l1"},
    "Iris": {"data": "iris"},
    "10 classes": TEN_CLASSES,
    "10, L1": TEN_CLASSES | {"penalty": "l1"},
    "10, softmax": TEN_CLASSES | {"multiclass": "softmax"},
    "10, softmax, L1": TEN_CLASSES | {"multiclass": "softmax", "penalty": "l1"},
}


def time_view(view_id, settings):
    experiment = Experiment.from_config(Settings(**settings).config, Cache())
    if len(experiment.classes) < VIEWS[view_id].min_class_count:
        return "–"
    experiment.fit, experiment.path  # noqa: B018
    start_time = process_time()
    RenderedView(view_id, experiment)
    return 1000 * (process_time() - start_time)


def main(view_ids):
    # AppTest would otherwise read the metadata of every installed package in each run.
    BidiComponentManager.discover_and_register_components = lambda *_, **__: None
    time_view("rows", {})  # imports
    print_header("View, ms", *SCENARIOS)
    for view_id in view_ids:
        print_row(view_id, *(time_view(view_id, settings) for settings in SCENARIOS.values()))


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:] or VIEWS)
