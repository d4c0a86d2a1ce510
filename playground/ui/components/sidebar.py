"""The sidebar. The data set and the optimizer are in view, and the rest is in sections."""

from functools import cache

import streamlit as st

from playground.data.examples import EXAMPLES
from playground.data.generators import GENERATORS, generate
from playground.experiment.experiment import Experiment
from playground.i18n import translate
from playground.model.penalties import PENALTIES
from playground.model.terms import get_term_names
from playground.optimizers import OPTIMIZERS
from playground.plotting.thumbnails import create_thumbnail
from playground.ui.components import upload
from playground.ui.components.controls import (
    Button,
    Checkbox,
    CheckboxGroup,
    Control,
    Heading,
    Option,
    RadioGroup,
    RangeField,
    Section,
    Select,
    TextField,
    render_controls,
)
from playground.ui.components.setting_labels import SETTING_LABELS, VALUE_LABELS
from playground.ui.components.text import format_term_label
from playground.ui.state.app_state import AppState
from playground.ui.state.parameters import NumberParameter
from playground.ui.state.settings import PARAMETERS, Settings
from playground.ui.state.user_data import DRAWING, UPLOAD


def render_sidebar(state: AppState, experiment: Experiment) -> None:
    settings = state.settings
    with st.sidebar, st.container(key="sidebar", gap="xsmall"):
        if not settings.is_hidden("data"):
            render_controls("data-controls", _create_source_controls(state))
            upload.render_upload_controls()
        controls = [
            Section(
                "sampling",
                translate("Rows and split"),
                [*_create_generator_controls(settings), *_create_split_controls(experiment)],
            ),
            Heading("model-heading", translate("Model")),
            Section("model", translate("Penalty and features"), _create_model_controls(experiment)),
            *_create_optimizer_controls(settings),
            *_create_comparison_controls(settings, experiment),
        ]
        render_controls("fit-controls", controls)


def _get_label(name: str) -> str:
    return translate(SETTING_LABELS[name])


def _create_radio_group(name: str, help: str) -> RadioGroup:
    options = [Option(value, translate(label)) for value, label in VALUE_LABELS[name].items()]
    return RadioGroup(name, _get_label(name), options, help=help)


def _create_integer_field(name: str, step: int, help: str) -> TextField:
    parameter = PARAMETERS[name]
    assert isinstance(parameter, NumberParameter)
    return TextField(name, _get_label(name), step=step, help=help, **vars(parameter))


def _create_range_field(
    name: str, step: float, help: str, scale: int = 1, empty_value: float | None = None
) -> RangeField:
    parameter = getattr(PARAMETERS[name], "inner", PARAMETERS[name])
    return RangeField(
        name,
        _get_label(name),
        help=help,
        step=step,
        suffix="" if name == "noise" else "%",
        scale=scale,
        empty_value=empty_value,
        **vars(parameter),
    )


@cache
def _get_thumbnails() -> dict[str, str]:
    datasets = {name: generate(name, 180, 0.1) for name in GENERATORS}
    datasets |= {name: example.load() for name, example in EXAMPLES.items()}
    return {name: create_thumbnail(data) for name, data in datasets.items()}


def _create_source_controls(state: AppState) -> list[Control]:
    titles = VALUE_LABELS["data"]
    options = [
        Option(name, translate(titles[name]), image) for name, image in _get_thumbnails().items()
    ]
    options.append(Option(DRAWING, translate(titles[DRAWING]), icon="draw"))
    if state.user_data.source or state.settings.data == UPLOAD:
        options.append(Option(UPLOAD, translate(titles[UPLOAD]), icon="table"))
    return [
        Heading("data-heading", translate("Data")),
        RadioGroup("data", _get_label("data"), options, "tiles", show_label=False),
    ]


def _create_generator_controls(settings: Settings) -> list[Control]:
    if not (generator := GENERATORS.get(settings.data)):
        return []
    return [
        _create_integer_field(
            "rows", 100, translate("The number of points. More data leaves less room to overfit.")
        ),
        _create_range_field(
            "noise", 0.05, translate("How much the classes overlap. At 0 they do not overlap.")
        ),
        _create_integer_field("classes", 1, translate("The number of blobs."))
        if generator.is_multiclass
        else _create_range_field(
            "balance",
            0.05,
            translate("The share of the rows that are generated in the second class."),
            scale=100,
            empty_value=0.5,
        ),
        _create_range_field(
            "flip",
            0.01,
            translate("The probability that a row is given a wrong label."),
            scale=100,
        ),
    ]


def _create_split_controls(experiment: Experiment) -> list[Control]:
    controls: list[Control] = [
        _create_integer_field(
            "seed", 1, translate("Another seed generates another sample and holds out other rows.")
        )
    ]
    if not experiment.dataset.has_fixed_validation:
        help = translate(
            "The share of each class that is held out of training and drawn as hollow points."
        )
        controls.append(_create_range_field("validation", 5, help))
    if not experiment.dataset.has_fixed_test:
        help = translate(
            "The share of each class that takes no part in training or in choosing λ. "
            "Its score stays hidden until you reveal it."
        )
        controls.append(_create_range_field("test", 5, help))
    return controls


def _create_model_controls(experiment: Experiment) -> list[Control]:
    input_count, degree = experiment.dataset.data.X.shape[1], experiment.config.model.degree
    controls: list[Control] = [
        _create_radio_group(
            "penalty",
            translate("L2 shrinks the norm of the weights. L1 sets some to exactly zero."),
        ),
        _create_radio_group(
            "standardize",
            translate(
                "Standardized features have mean 0 and standard deviation 1, so λ means the same "
                "in any unit. Raw features are the powers as they are, as in textbooks."
            ),
        ),
        _create_radio_group(
            "class_weight",
            translate("Balanced weights give each class the same total weight in the cost."),
        ),
    ]
    if len(experiment.classes) > 2:
        help = translate(
            "One-vs-all trains a binary classifier for each class. "
            "Softmax trains all the classes together."
        )
        controls.append(_create_radio_group("multiclass", help))
    elif len(experiment.classes) == 2:
        options = [Option(str(index), name) for index, name in enumerate(experiment.classes)]
        help = translate("The class whose probability the model gives.")
        controls.append(RadioGroup("positive", _get_label("positive"), options, help=help))
    terms = [Option(name, format_term_label(name)) for name in get_term_names(input_count, degree)]
    help = translate("The monomials that the model may use. The intercept is always fitted.")
    return [*controls, CheckboxGroup("terms", _get_label("terms"), terms, "1", help=help)]


def _create_optimizer_controls(settings: Settings) -> list[Control]:
    is_smooth, options = PENALTIES[settings.penalty].smooth, []
    for name, optimizer in OPTIMIZERS.items():
        label = translate(optimizer.title)
        if reason := optimizer.get_incompatibility_reason(is_smooth):
            penalty = "L1" if is_smooth else "L2"
            label = translate("{optimizer} (needs {penalty})", optimizer=label, penalty=penalty)
        options.append(Option(name, label, disabled_reason=translate(reason) if reason else ""))
    help = translate("How the weights are found. All aim at the same optimum, at different speeds.")
    controls: list[Control] = [
        Heading("optimizer-heading", _get_label("optimizer")),
        Select("optimizer", _get_label("optimizer"), options, help=help),
    ]
    if OPTIMIZERS[settings.optimizer].has_learning_rate:
        controls.append(
            TextField(
                "learning_rate",
                _get_label("learning_rate"),
                placeholder=translate("automatic"),
                help=translate("The step size. Leave it empty for one that cannot diverge."),
            )
        )
    if OPTIMIZERS[settings.optimizer].has_batch_size:
        help = translate("The number of rows from which each step estimates the gradient.")
        controls.append(TextField("batch_size", _get_label("batch_size"), help=help))
    max_iter = _create_integer_field(
        "max_iter", 1000, translate("The optimizer stops here even if it has not converged.")
    )
    return [*controls, Section("stopping", translate("Stopping"), [max_iter])]


def _create_comparison_controls(settings: Settings, experiment: Experiment) -> list[Control]:
    controls: list[Control] = [Heading("comparison-heading", translate("Compare"))]
    if settings.pin is None:
        help = translate("Keep this model on screen, and then change any setting.")
        controls.append(Button("pin", translate("Pin this model"), "pin", "keep", help=help))
    else:
        layouts = [
            Option("overlay", translate("Overlay")),
            Option("side", translate("Side by side")),
        ]
        controls += [
            Button("pin", translate("Unpin"), "unpin", "keep_off"),
            RadioGroup("compare", translate("Comparison layout"), layouts, show_label=False),
        ]
    if experiment.dataset.data.distribution:
        help = translate("The best possible (Bayes) boundary, from the rule that made the data.")
        controls.append(Checkbox("truth", translate("Show the true boundary"), help=help))
    if len(experiment.dataset.test.y):
        help = translate("Look only after every choice is made, or the score is optimistic.")
        controls.append(Checkbox("reveal", translate("Reveal the test score"), help=help))
    return controls
