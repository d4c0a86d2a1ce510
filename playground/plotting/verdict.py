"""The overfitting verdict as text."""

import numpy as np

from playground.analysis.diagnosis import Diagnosis, LossSource, Verdict
from playground.i18n import translate
from playground.plotting.formatting import format_loss, format_number
from playground.utils.messages import Message

CURVE_NAMES = {
    LossSource.EXPECTED: Message("expected"),
    LossSource.CROSS_VALIDATION: Message("cross-validation"),
}
LOSS_NAMES = {
    LossSource.EXPECTED: Message("expected loss"),
    LossSource.CROSS_VALIDATION: Message("cross-validation loss"),
}
SOURCE_DESCRIPTIONS = {
    LossSource.EXPECTED: Message(
        "The expected loss is the mean log-loss over unlimited new rows from the same generator."
    ),
    LossSource.CROSS_VALIDATION: Message(
        "The cross-validation loss is the mean over 5 folds of the training and validation rows."
    ),
}
VERDICT_NAMES = {
    Verdict.OVERFIT: Message("overfit"),
    Verdict.SLIGHTLY_OVERFIT: Message("slightly overfit"),
    Verdict.GOOD: Message("good"),
    Verdict.SLIGHTLY_UNDERFIT: Message("slightly underfit"),
    Verdict.UNDERFIT: Message("underfit"),
    Verdict.DEGREE_TOO_LOW: Message("degree too low"),
    Verdict.TOO_FEW_TERMS: Message("too few terms"),
    Verdict.FLAT: Message("λ hardly matters"),
    Verdict.NEAR_BASELINE: Message("near guessing"),
}


def format_verdict(diagnosis: Diagnosis | None, lam: float) -> str:
    """Return the verdict on the optimum at `lam` in a word or two, or "" if there is none."""
    verdict = diagnosis and diagnosis.get_verdict(lam)
    return translate(VERDICT_NAMES[verdict]) if verdict else ""


def format_diagnosis(diagnosis: Diagnosis) -> str:
    """Return a plain-text summary of the whole curve."""
    least = format_loss(diagnosis.least_loss)
    if diagnosis.better_degree and not diagnosis.has_all_terms:
        return translate(
            "These terms are too few for any λ: the least loss on new rows is {least}, and all the "
            "terms of degree {degree} do clearly better.",
            least=least,
            degree=diagnosis.better_degree,
        )
    if diagnosis.better_degree:
        return translate(
            "The degree is too low for any λ: the least loss on new rows is {least}, and degree "
            "{degree} does clearly better.",
            least=least,
            degree=diagnosis.better_degree,
        )
    if diagnosis.is_near_baseline:
        return translate(
            "No λ does clearly better than guessing: the least loss on new rows is {least}, "
            "against {baseline} for a model that ignores the inputs.",
            least=least,
            baseline=format_loss(diagnosis.baseline_loss),
        )
    if diagnosis.is_flat:
        return translate(
            "λ hardly matters here: over the slider's range, it changes the loss on new rows by "
            "at most {range}.",
            range=format_number(np.ptp(diagnosis.loss), 2),
        )
    values = {
        "lam": format_number(diagnosis.best_lam),
        "best": format_loss(diagnosis.best_loss),
        "first": format_loss(diagnosis.loss[1]),
    }
    if not diagnosis.can_overfit:
        return translate(
            "No λ overfits here: the loss on new rows is {first} at λ = 1e−6, and {best} at the "
            "best λ, {lam}.",
            **values,
        )
    return translate(
        "The best λ is {lam}, with a loss of {best} on new rows. Too small a λ overfits.", **values
    )
