"""The viewer for the Python API: shown in a notebook cell, or saved as an HTML file."""

import html
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playground.data.dataset import Dataset, sort_classes
from playground.data.split_dataset import SplitDataset
from playground.experiment.cache import Cache
from playground.experiment.config import ExperimentConfig
from playground.experiment.experiment import Experiment
from playground.export.html import create_interactive_html, plan_html
from playground.i18n import LANGUAGES, use_language
from playground.model.checks import validate_training_data
from playground.model.problem import Problem, validate_model_config
from playground.plotting.formatting import get_input_symbols
from playground.utils import validation as checks
from playground.utils.exceptions import DataError
from playground.utils.progress import show_progress_bar
from playground.viewer.options import ViewerOptions

HIDEABLE_PARTS = ("verdict", "readouts", "status", "loss", "degree", "lam")
CELL_PLOT_HEIGHT = "440px"
CELL_HEIGHT_PIXELS = 560  # until the document in the frame has measured itself
MAX_VALIDATION_SHARE = 0.5


class Viewer:
    """An interactive plot with degree and λ sliders. Create one with `create_viewer`."""

    def __init__(
        self, experiment: Experiment, options: ViewerOptions, language: str, progress: bool
    ) -> None:
        self._experiment, self._options = experiment, options
        self._language, self._progress = language, progress

    def to_html(self) -> str:
        """Return a complete HTML document, which contains the points and makes no requests."""
        return self._render(self._options)

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write the result of `to_html` to the file `path`."""
        if not isinstance(path, str | os.PathLike):
            raise DataError("path must be a file path; got {value!r}.", value=path)
        Path(path).expanduser().write_text(self.to_html(), encoding="utf-8")

    def _repr_html_(self) -> str:
        # An iframe keeps each viewer's scripts and styles apart, and needs no kernel.
        document = html.escape(self._render(replace(self._options, height=CELL_PLOT_HEIGHT)))
        style = f"width: 100%; height: {CELL_HEIGHT_PIXELS}px; border: 0"
        return f'<iframe title="Logistic Playground" style="{style}" srcdoc="{document}"></iframe>'

    def __repr__(self) -> str:
        config = self._experiment.config
        return f"<Viewer: degree {config.model.degree}, λ = {config.lam:g}>"

    def _render(self, options: ViewerOptions) -> str:
        with use_language(self._language), show_progress_bar(self._progress):
            return create_interactive_html(self._experiment, options)


def create_viewer(
    X: ArrayLike,
    y: ArrayLike,
    degree: int = 6,
    lam: float = 1.0,
    penalty: str = "l2",
    multiclass: str = "ovr",
    standardize: bool = True,
    positive: Any = None,
    terms: Iterable[str] | None = None,
    class_weight: str | Mapping[Any, float] | None = None,
    threshold: float = 0.5,
    validation: float = 0.0,
    seed: int = 0,
    hide: Iterable[str] | str = (),
    lang: str = "en",
    progress: bool = False,
) -> Viewer:
    """Create the viewer of the optimum at every degree and λ.

    Parameters
    ----------
    X, y, penalty, multiclass, standardize, positive, terms, class_weight, progress
        As for `fit`. A DataFrame's column names label the axes.
    degree : int, default=6
    lam : float, default=1.0
        Where the two sliders start.
    threshold : float, default=0.5
        Of two classes, the least probability at which `positive` is predicted.
    validation : float, default=0.0
        The share of each class's rows to hold out, up to 0.5.
    seed : int, default=0
        Selects the validation rows.
    hide : iterable of str, default=()
        Any of "verdict", "readouts", "status", "loss", "degree" and "lam".
    lang : {"en", "zh"}, default="en"

    Returns
    -------
    Viewer
        It is computed when it is displayed or saved. A `UserWarning` states any reduction.
    """
    data = validate_training_data(X, y)
    model_config = validate_model_config(
        data, degree, penalty, multiclass, standardize, positive, terms, class_weight
    )
    positive_index = Problem(data, model_config).structure.positive
    threshold = checks.validate_probability("threshold", threshold)
    if len(data.classes) > 2 and threshold != 0.5:
        raise DataError(
            "{name} applies to two classes, and there are {count}. Leave it out.",
            name="threshold",
            count=len(data.classes),
        )
    validation = checks.validate_nonnegative("validation", validation)
    if validation > MAX_VALIDATION_SHARE:
        raise DataError(
            "validation must be a share from 0 to 0.5; got {value!r}.", value=validation
        )

    labels = np.array([str(label) for label in data.classes.tolist()], dtype=object)
    if isinstance(model_config.class_weight, tuple):
        # The viewer sorts the labels as text, and `data.classes` may have another order.
        weight_by_label = dict(zip(labels, model_config.class_weight, strict=True))
        weights = tuple(weight_by_label[label] for label in sort_classes(labels))
        model_config = replace(model_config, class_weight=weights)
    columns = data.input_names or tuple(get_input_symbols(data.inputs.shape[1]))
    dataset = SplitDataset.from_dataset(
        Dataset(data.inputs.copy(), labels[data.targets], columns),
        validation,
        checks.validate_seed(seed),
    )
    config = ExperimentConfig(
        model=model_config,
        lam=checks.validate_nonnegative("lam", lam),
        threshold=threshold,
        positive_index=dataset.class_order.index(labels[positive_index]),
    )
    experiment = Experiment(dataset, config, Cache())
    options = ViewerOptions(hidden_parts=_validate_hidden_parts(hide))
    if reduction := plan_html(experiment, options).reduction:
        warnings.warn(reduction, stacklevel=2)
    language = checks.validate_choice("lang", lang, LANGUAGES)
    return Viewer(experiment, options, language, checks.validate_boolean("progress", progress))


def _validate_hidden_parts(hide: Any) -> frozenset[str]:
    if isinstance(hide, str):
        hide = filter(None, map(str.strip, hide.split(",")))
    names = hide if np.iterable(hide) else [hide]
    return frozenset(checks.validate_choice("hide", name, HIDEABLE_PARTS) for name in names)
