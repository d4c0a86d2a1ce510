"""The displayed names of the settings and of their values."""

from playground.data.examples import EXAMPLES
from playground.data.generators import GENERATORS
from playground.i18n import translate
from playground.model.kinds import MULTICLASS_KINDS
from playground.model.penalties import PENALTIES
from playground.optimizers import OPTIMIZERS
from playground.ui.components.text import format_term_label
from playground.ui.state.settings import Settings
from playground.ui.state.user_data import DRAWING, UPLOAD
from playground.utils.messages import Message

MAX_LISTED_TERMS = 6
# The viewer labels `lam` and `degree`.
SETTING_LABELS = {
    "data": Message("Data set"),
    "rows": Message("Rows"),
    "noise": Message("Noise"),
    "classes": Message("Classes"),
    "seed": Message("Seed"),
    "validation": Message("Validation set"),
    "test": Message("Test set"),
    "balance": Message("Class balance"),
    "flip": Message("Label flips"),
    "edits": Message("Edited points"),
    "penalty": Message("Penalty"),
    "multiclass": Message("Multiclass"),
    "standardize": Message("Features"),
    "terms": Message("Terms"),
    "class_weight": Message("Class weights"),
    "positive": Message("Positive class"),
    "optimizer": Message("Optimizer"),
    "learning_rate": Message("Learning rate α"),
    "max_iter": Message("Max iterations"),
    "batch_size": Message("Batch size"),
    "threshold": Message("Threshold"),
}
# The label of a value, by its text in the URL. Any other value is displayed as that text.
VALUE_LABELS: dict[str, dict[str, str]] = {
    "data": {
        **{name: source.title for name, source in (GENERATORS | EXAMPLES).items()},
        DRAWING: Message("Draw"),
        UPLOAD: Message("Your data"),
    },
    "balance": {"": Message("default")},
    "edits": {"false": Message("no"), "true": Message("yes")},
    "penalty": {name: penalty.title for name, penalty in PENALTIES.items()},
    "multiclass": {name: kind.title for name, kind in MULTICLASS_KINDS.items()},
    "standardize": {"true": Message("Standardized"), "false": Message("Raw")},
    "terms": {"": Message("all")},
    "class_weight": {"": Message("None"), "balanced": Message("Balanced")},
    "positive": {"0": Message("first"), "1": Message("second")},
    "optimizer": {name: optimizer.title for name, optimizer in OPTIMIZERS.items()},
    "learning_rate": {"": Message("automatic")},
}


def describe_differences(pinned: Settings, current: Settings) -> str:
    """List the settings that differ, with both values. The viewer itself names λ and degree."""
    pinned, current = pinned.effective, current.effective
    return " · ".join(
        translate(
            "{setting}: {pinned} (now {current})",
            setting=label,
            pinned=_format_setting(pinned, name),
            current=_format_setting(current, name),
        )
        for name, label in SETTING_LABELS.items()
        if getattr(pinned, name) != getattr(current, name)
    )


def _format_setting(settings: Settings, name: str) -> str:
    text, value = settings.format_value(name), getattr(settings, name)
    if label := VALUE_LABELS.get(name, {}).get(text):
        return translate(label)
    if name == "terms":
        labels = [format_term_label(term) for term in text.split(",")]
        return ", ".join(labels[:MAX_LISTED_TERMS] + ["…"] * (len(labels) > MAX_LISTED_TERMS))
    if name in ("balance", "flip"):
        return f"{100 * value:g}%"
    return f"{text}%" if name in ("validation", "test") else text
