"""The figure of a step, and the controls under it."""

from secrets import token_hex

import streamlit as st

from playground.lessons.steps import ButtonControl, ChoiceControl, RangeControl, StepContext
from playground.ui.components import bridge
from playground.ui.components.viewer_host import render_viewer
from playground.ui.pages.lesson.progress import StepProgress
from playground.viewer.specs import ViewerSpec

HEIGHT = "var(--lesson-plot-height)"  # defined in lessons.css


def render_figure_and_controls(context: StepContext, progress: StepProgress) -> None:
    with st.container(key="lesson-figure"):
        if context.snapshot:
            sliders = [context.slider] if context.slider else []
            spec = ViewerSpec(context.figure, context.snapshot, sliders, height=HEIGHT)
            render_viewer(f"{progress.key}-viewer", spec)
        else:
            bridge.render_chart(f"{progress.key}-chart", context.figure, HEIGHT)
    if context.controls:
        with st.container(
            key="lesson-controls", horizontal=True, gap="large", vertical_alignment="bottom"
        ):
            for control in context.controls:
                _render_control(control, progress)


def _render_control(
    control: RangeControl | ChoiceControl | ButtonControl, progress: StepProgress
) -> None:
    key = f"{progress.key}-{control.key}"

    def store_value() -> None:
        progress.control_values[control.key] = st.session_state[key]

    match control:
        case RangeControl(_, label, value, minimum, maximum, increment):
            st.slider(label, minimum, maximum, value, increment, "%g", key, on_change=store_value)
        case ChoiceControl(_, label, option, option_labels):
            st.segmented_control(
                label,
                list(option_labels),
                default=option,
                format_func=option_labels.__getitem__,
                required=True,
                key=key,
                on_change=store_value,
            )
        case ButtonControl(control_key, label):
            st.button(
                label,
                key,
                on_click=lambda: progress.control_values.update({control_key: token_hex()}),
            )
