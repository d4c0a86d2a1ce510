"""What the reader has done in each step. It lasts for the session, and is never recorded."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st


@dataclass
class StepProgress:
    key: str  # the prefix of the step's widget keys
    choice_index: int | None = None
    typed_answer: str = ""
    shows_solution: bool = False
    control_values: dict[str, Any] = field(default_factory=dict)

    @property
    def is_answered(self) -> bool:
        return self.choice_index is not None or self.shows_solution


def get_step_progress(lesson_id: str, step_id: str) -> StepProgress:
    key = f"lesson-{lesson_id}-{step_id}"
    progress: StepProgress = st.session_state.setdefault(f"{key}-progress", StepProgress(key))
    return progress
