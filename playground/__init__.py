"""Logistic regression on one or two inputs, solved exactly. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playground.analysis.cross_validation import cross_validate as cross_validate
    from playground.analysis.sweep import sweep as sweep
    from playground.data.dataset import Dataset as Dataset
    from playground.data.generators import generate as generate
    from playground.estimator import PolynomialLogisticRegression as PolynomialLogisticRegression
    from playground.export.notebook import Viewer as Viewer
    from playground.export.notebook import create_viewer as create_viewer
    from playground.model.fit import fit as fit
    from playground.model.result import Fit as Fit
    from playground.plotting.api import plot_boundary as plot_boundary
    from playground.plotting.api import plot_cost as plot_cost
    from playground.plotting.api import plot_validation_curve as plot_validation_curve
    from playground.readers import read as read
    from playground.utils.exceptions import ConvergenceWarning as ConvergenceWarning
    from playground.utils.exceptions import DataError as DataError

# Each name is imported on first use, so a program loads only the libraries that it needs.
_MODULE_BY_NAME = {
    "ConvergenceWarning": "utils.exceptions",
    "DataError": "utils.exceptions",
    "Dataset": "data.dataset",
    "Fit": "model.result",
    "PolynomialLogisticRegression": "estimator",
    "Viewer": "export.notebook",
    "create_viewer": "export.notebook",
    "cross_validate": "analysis.cross_validation",
    "fit": "model.fit",
    "generate": "data.generators",
    "plot_boundary": "plotting.api",
    "plot_cost": "plotting.api",
    "plot_validation_curve": "plotting.api",
    "read": "readers",
    "sweep": "analysis.sweep",
}
__all__ = list(_MODULE_BY_NAME)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_BY_NAME[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
