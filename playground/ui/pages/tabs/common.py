"""What the views share: their context, their summary sentence and their controls."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import streamlit as st

from playground.analysis.diagnosis import can_cross_validate
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.optimizers.state import Status
from playground.plotting.formatting import format_number
from playground.plotting.style import format_label
from playground.ui.components.text import escape_markdown
from playground.utils.exceptions import DataError

CHART_HEIGHT = 440


@dataclass(frozen=True)
class ViewContext:
    """All that a view reads, and its only way to change a setting."""

    experiment: Experiment
    change_settings: Callable[..., None]  # takes URL parameters as keywords; used as a callback
    show_verdict: bool = True
    panel_lams: tuple[float, ...] = ()  # three typed values of λ, or none for automatic ones
    probe: tuple[float, ...] = ()  # the probed point, or none for the median
    race_axis: str = "iteration"
    hidden_parts: frozenset[str] = frozenset()

    def can_change(self, *names: str) -> bool:
        """Whether a view may offer to change these settings. A hidden one keeps its value."""
        return self.hidden_parts.isdisjoint(names)


def render_summary(*sentences: str) -> None:
    """Show a view's leading text. `sentences` are translated Markdown, and may be empty."""
    with st.container(key="summary"):
        st.markdown(" ".join(filter(None, sentences)))


def format_markdown_label(label: str) -> str:
    """Truncate and escape a class or column name that may come from the user's data."""
    return escape_markdown(format_label(label))


def format_number_list(values: Iterable[float]) -> str:
    """Return the text of a field that holds several numbers."""
    return ", ".join(format_number(value, 10) for value in values)


def require_unseen_loss(experiment: Experiment) -> None:
    """Raise `DataError` if the loss on unseen rows can be neither computed nor estimated."""
    if not experiment.dataset.data.distribution and not can_cross_validate(experiment.dataset):
        raise DataError("This view needs two classes with at least two rows each. Add some points.")


def render_convergence_warning(is_converged: bool) -> None:
    if not is_converged:
        st.warning(translate("Some of these fits have no optimum, or stopped before reaching it."))


def describe_unconverged_model(experiment: Experiment) -> str:
    """Return a caveat if the displayed weights are not an optimum, and otherwise ""."""
    if experiment.fit.status == Status.CONVERGED:
        return ""
    return translate("These are the weights at the optimizer's last step, not a proven optimum.")


def select_class_index(experiment: Experiment) -> int:
    """Return the positive one of two classes, or else the one chosen in a select box."""
    classes = experiment.classes
    if len(classes) == 2:
        return experiment.config.positive_index
    return st.selectbox(
        translate("Class"),
        range(len(classes)),
        format_func=[format_label(label) for label in classes].__getitem__,
        key="view-class",
        help=translate("Each class has its own weights. Choose the class to show."),
        width=150,
    )
