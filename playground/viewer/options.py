"""How the main viewer shows an experiment."""

from dataclasses import dataclass
from typing import Literal

from playground.experiment.experiment import Experiment
from playground.plotting.viewport import Viewport


@dataclass(frozen=True)
class ViewerOptions:
    """
    Attributes
    ----------
    viewport : Viewport or None
        None for the default, which holds all the rows.
    show_true_boundary : bool
        Has no effect unless the data is generated.
    hidden_parts : frozenset of str
        Any of "verdict", "readouts", "status", "tools", the sliders "lam", "degree" and
        "threshold", "loss" (the chart against λ) and "replay" (the cost chart and its slider).
        Other names are ignored.
    is_presentation : bool
        Large type, with no replay, and no threshold slider at the default threshold.
    pinned : Experiment or None
        A second model to compare with.
    pin_layout : {"overlay", "side"}
        A pinned model of other input columns is always shown side by side.
    pin_differences : str
        Translated text that names what differs in `pinned`, besides λ and the degree.
    show_test : bool
        Whether the test rows and their score are revealed.
    show_tools : bool
        Whether to offer the tools that add and erase points.
    is_editing : bool
        Whether the pointer starts with the tool that adds points.
    can_undo, can_clear : bool
        Whether there are edits to undo, and to clear.
    height : str or None
        The CSS height of the plot. By default the viewer fills the window.
    """

    viewport: Viewport | None = None
    show_true_boundary: bool = False
    hidden_parts: frozenset[str] = frozenset()
    is_presentation: bool = False
    pinned: Experiment | None = None
    pin_layout: Literal["overlay", "side"] = "overlay"
    pin_differences: str = ""
    show_test: bool = False
    show_tools: bool = False
    is_editing: bool = False
    can_undo: bool = False
    can_clear: bool = False
    height: str | None = None

    @property
    def has_tools(self) -> bool:
        is_hidden = self.is_presentation or self.hidden_parts & {"tools", "controls"}
        return self.show_tools and not is_hidden
