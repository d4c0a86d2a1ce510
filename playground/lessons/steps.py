"""A step is a function from the reader's inputs to a figure, controls and template variables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from playground.experiment.cache import SHARED_CACHE
from playground.experiment.config import ExperimentConfig
from playground.lessons.drawing import enlarge_fonts
from playground.lessons.registry import load_steps
from playground.plotting.formatting import format_number
from playground.plotting.style import Figure
from playground.utils.messages import Message
from playground.viewer.snapshots import Snapshot, encode_series
from playground.viewer.specs import SliderSpec

TemplateVariables = dict[str, Any]


class PlaygroundLink(NamedTuple):
    """The state of the playground page that shows the same model as a snapshot."""

    config: ExperimentConfig
    display_settings: Mapping[str, Any] = {}  # further URL parameters, such as "view"
    label: Message = Message("Open in the playground")


class StepSlider(NamedTuple):
    """A slider whose snapshots are all sent to the browser.

    It starts at the stop nearest to `start`, which must not show the answer, and moves to the one
    nearest to `reveal` when the reader answers.
    """

    label: str
    stops: Any  # a sequence of numbers
    start: float
    reveal: float | None = None
    format_stop: Callable[[float], str] = lambda stop: format_number(stop, 4)
    get_coordinate: Callable[[float], float] = float  # on the x axis of the side chart


class RangeControl(NamedTuple):
    key: str
    label: str
    value: float
    minimum: float
    maximum: float
    increment: float


class ChoiceControl(NamedTuple):
    key: str
    label: str
    value: str
    option_labels: dict[str, str]


class ButtonControl(NamedTuple):
    """Each click sets a new random value for `key`, so that the step is built again."""

    key: str
    label: str


@dataclass
class StepContext:
    """What a step shows. The step's function fills it in through the methods.

    Attributes
    ----------
    is_answered : bool
    control_values : mapping from a control's key to the value that the reader gave it
    figure : Figure
    snapshot : Snapshot or None
        What is first painted under `figure`. None for a plain chart.
    slider : SliderSpec or None
    links : list of PlaygroundLink
        One per stop of `slider`, or a single one for all. Empty if the playground cannot show
        the context.
    """

    is_answered: bool
    control_values: Mapping[str, Any]
    controls: list[RangeControl | ChoiceControl | ButtonControl] = field(default_factory=list)
    figure: Figure = field(default_factory=dict)
    snapshot: Snapshot | None = None
    slider: SliderSpec | None = None
    links: list[PlaygroundLink] = field(default_factory=list)
    variables: TemplateVariables = field(default_factory=dict)

    def add_range(
        self,
        key: str,
        label: str,
        limits: tuple[float, float, float],
        start: float,
        reveal: float | None = None,
    ) -> float:
        """Add a slider with `limits` (minimum, maximum, increment), and return its value."""
        key, value = self._resolve_control(key, start, reveal)
        self.controls.append(RangeControl(key, label, *map(float, (value, *limits))))
        return value

    def add_choice(
        self,
        key: str,
        label: str,
        option_labels: dict[str, str],
        start: str,
        reveal: str | None = None,
    ) -> str:
        """Add a choice among the keys of `option_labels`, and return the chosen key."""
        key, value = self._resolve_control(key, start, reveal)
        self.controls.append(ChoiceControl(key, label, value, option_labels))
        return value

    def add_button(self, key: str, label: str) -> None:
        self.controls.append(ButtonControl(key, label))

    def set_figure(self, figure: Figure, snapshot: Snapshot | None = None) -> None:
        self.figure, self.snapshot = enlarge_fonts(figure), snapshot

    def set_animation(
        self,
        figure: Figure,
        slider: StepSlider,
        create_snapshot: Callable[[Any], Snapshot],
        side_chart: Figure | None = None,
    ) -> None:
        """Show `figure` over `create_snapshot(stop)`, for each stop of `slider`."""
        # The browser reads `data-stop` to choose among `links`.
        snapshots = [
            replace(create_snapshot(stop), data_attributes={"stop": str(index)})
            for index, stop in enumerate(slider.stops)
        ]
        slider_id, start = self._resolve_control("slider", slider.start, slider.reveal)
        start_index = int(np.abs(np.subtract(slider.stops, start)).argmin())
        self.set_figure(figure, snapshots[start_index])
        self.slider = SliderSpec(
            slider_id,
            slider.label,
            [float(stop) for stop in slider.stops],
            [slider.format_stop(stop) for stop in slider.stops],
            start_index,
            encode_series(snapshots),
            enlarge_fonts(side_chart) if side_chart else None,
            [slider.get_coordinate(stop) for stop in slider.stops],
        )

    def _resolve_control(self, key: str, start: Any, reveal: Any) -> tuple[str, Any]:
        if self.is_answered and reveal is not None:
            key, start = f"{key}-revealed", reveal  # a new key discards the reader's value
        return key, self.control_values.get(key, start)


class Step(NamedTuple):
    """The code of a step. Its text has the same id in the lesson's Markdown.

    Attributes
    ----------
    build : fills in the context, and returns the variables for the text's placeholders.
    formula : a function of `formulas`, whose source is shown beside the `matrix` part.
    tolerance : for an exercise, the largest accepted error from the variable `solution`.
    """

    build: Callable[[StepContext], TemplateVariables]
    formula: Callable[..., Any] | None = None
    tolerance: float = 0.0


def get_step_context(
    lesson_id: str, step_id: str, is_answered: bool, control_values: Mapping[str, Any]
) -> StepContext:
    """Return the cached context of a step, in the current language."""
    items = tuple(sorted(control_values.items()))
    return SHARED_CACHE.get_or_compute(
        _build_context, lesson_id, step_id, is_answered, items, label=Message("Drawing")
    )


def _build_context(
    lesson_id: str, step_id: str, is_answered: bool, control_items: Sequence[tuple[str, Any]]
) -> StepContext:
    context = StepContext(is_answered, dict(control_items))
    context.variables = load_steps(lesson_id)[step_id].build(context)
    return context


def create_stops(first: float, last: float, increment: float) -> list[float]:
    return np.arange(first, last + increment / 2, increment).round(6).tolist()
