"""Numbers, monomials and equations as plain text."""

from collections.abc import Sequence

import numpy as np

from playground.i18n import translate
from playground.model.classifier import Classifier
from playground.model.features import PolynomialTransform
from playground.model.kinds import log_odds
from playground.utils.typing import Floats

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
MAX_EQUATION_TERM_COUNT = 6  # degree 2 in two inputs


def format_number(value: float, digits: int = 3) -> str:
    """Round to `digits` significant digits, with a typographic minus and a short exponent."""
    text = f"{float(f'{value:.{digits}g}') + 0.0:.{max(digits, 6)}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def format_loss(value: float, decimals: int = 3) -> str:
    return f"{value:.{decimals}f}" if value < 100 else format_number(value)


def format_coefficient(value: float) -> str:
    """Show four decimals, or four significant digits if `value` is very small or very large."""
    if 0.1 <= abs(value) < 1e7:
        return f"{value:.4f}".replace("-", "−")
    return format_number(value, 4)


def format_name_list(names: Sequence[object]) -> str:
    """Quote `names`, and join them with commas."""
    # Translators: the separator between the items of a list.
    return translate(", ").join(f"“{name}”" for name in names)


def get_input_symbols(input_count: int) -> list[str]:
    return ["x"] if input_count == 1 else ["x₁", "x₂"]


def format_monomials(features: PolynomialTransform) -> list[str]:
    """Return the name of each feature: 1, x₁, x₂, x₁², and so on."""
    return [
        "".join(
            symbol + (str(power).translate(SUPERSCRIPTS) if power > 1 else "")
            for symbol, power in zip(get_input_symbols(features.input_count), powers, strict=True)
            if power
        )
        or "1"
        for powers in features.exponents.tolist()
    ]


def format_boundary_equation(
    model: Classifier, threshold: float = 0.5, span: Floats | None = None
) -> str:
    """Return the equation of a two-class boundary, or "" if there is none or it is too long.

    `span` is each input's largest absolute value, by which a term is judged to be negligible.
    """
    features = model.structure.features
    if not model.structure.kind.is_binary or np.sum(features.term_mask) > MAX_EQUATION_TERM_COUNT:
        return ""
    if not model.weights[1:].any():
        return ""
    constant, *coefficients = model.theta
    # Divide by the first top-degree term that is not negligible, so that a circle is recognizable.
    span = np.ones(features.input_count) if span is None else span
    sizes = np.abs(coefficients) * np.prod(span ** features.exponents[1:], axis=1)
    order = np.argsort(-features.exponents[1:].sum(axis=1), kind="stable")
    leading = coefficients[next((j for j in order if sizes[j] >= 0.1 * sizes.max()), order[0])]
    if not leading or not np.isfinite(sizes).all():
        return ""
    names, text = format_monomials(features)[1:], ""
    for j in order:
        if ratio := coefficients[j] / leading:
            size = format_number(abs(ratio))
            text += f" {'−' if ratio < 0 else '+'} {'' if size == '1' else size + ' '}{names[j]}"
    right_side = format_number((log_odds(threshold) - constant) / leading)
    return f"{text.removeprefix(' +').strip()} = {right_side}"


def format_missing_boundary(model: Classifier) -> str:
    if not model.weights[..., 1:].any():
        return translate(
            "No boundary: every weight is exactly 0, so every point gets the same prediction."
        )
    return translate("No boundary in view: one class is predicted everywhere here.")
