"""The status line: how a fit ended and, where a remedy is certain to help, what to try."""

from collections.abc import Sequence

from playground.analysis.learning_rates import RateAdvice, advise_learning_rate, count_rises
from playground.analysis.regularization_path import RegularizationPath
from playground.experiment.config import MAX_ITER_LIMIT
from playground.experiment.experiment import Experiment
from playground.i18n import translate, translate_plural
from playground.optimizers import OPTIMIZERS
from playground.optimizers.state import Status, StopReason
from playground.plotting.formatting import format_name_list, format_number

MIN_LEARNING_RATE = 1e-12  # the least that the page accepts


def format_fit_status(experiment: Experiment) -> str:
    """Describe how the configured optimizer ended, as plain text."""
    fit, name = experiment.fit, translate(OPTIMIZERS[experiment.config.optimizer.name].title)
    if fit.status == Status.CONVERGED:
        return translate_plural(
            "{optimizer} converged in {count:,} step: this is the optimum.",
            "{optimizer} converged in {count:,} steps: this is the optimum.",
            fit.iterations,
            optimizer=name,
        )
    if fit.status == Status.SEPARABLE:
        sentences = [_format_separation(fit.separated)]
        if not fit.ends_at_last_step:
            sentences.append(
                translate("{optimizer} has not yet found such a boundary (dashed).", optimizer=name)
            )
        sentences.append(translate("Any λ above 0 has an optimum."))
    elif fit.status == Status.DIVERGED:
        outcome = translate_plural(
            "{optimizer} diverged after {count:,} step.",
            "{optimizer} diverged after {count:,} steps.",
            fit.iterations,
            optimizer=name,
        )
        sentences = [outcome, _format_advice(experiment)]
    elif experiment.optimal_cost is None:
        outcome = translate_plural(
            "{optimizer} stopped after {count:,} step, and this may not be the optimum.",
            "{optimizer} stopped after {count:,} steps, and this may not be the optimum.",
            fit.iterations,
            optimizer=name,
        )
        sentences = [outcome]
        if fit.stop_reason == StopReason.WORK_LIMIT:
            sentences.append(translate("It reached the page's limit on computation."))
        elif fit.stop_reason == StopReason.PRECISION:
            sentences.append(translate("Rounding error prevents a proof."))
        if not experiment.model_config.standardize:
            sentences.append(translate("Standardized features are easier to optimize."))
    else:
        outcome = translate_plural(
            "{optimizer} stopped after {count:,} step, with J still {gap} above the optimum "
            "(dashed).",
            "{optimizer} stopped after {count:,} steps, with J still {gap} above the optimum "
            "(dashed).",
            fit.iterations,
            optimizer=name,
            gap=format_number(max(fit.cost - experiment.optimal_cost, 0), 2),
        )
        sentences = [outcome, _format_advice(experiment)]
    return " ".join(filter(None, sentences))


def _format_advice(experiment: Experiment) -> str:
    fit, config = experiment.fit, experiment.config.optimizer
    if OPTIMIZERS[config.name].has_learning_rate:
        advice = advise_learning_rate(
            experiment.problem,
            fit,
            experiment.optimum,
            config.learning_rate,
            OPTIMIZERS[config.name].has_batch_size,
        )
        if advice:
            return _format_rate_advice(advice)
        if rise_count := count_rises(fit):
            return translate_plural(
                "J rose in {count:,} of those steps.",
                "J rose in {count:,} of those steps.",
                rise_count,
            )
    if fit.stop_reason == StopReason.MAX_ITER and config.max_iter < MAX_ITER_LIMIT:
        return translate("Raise the iteration limit.")
    if config.name != "newton" and experiment.optimal_cost is not None:
        return translate("Newton's method reaches the optimum here.")
    return ""


def _format_rate_advice(advice: RateAdvice) -> str:
    if advice.safe_rate is None:
        if advice.is_too_high:
            return translate("Lower the learning rate α.")
        return translate("Raise the learning rate α.")
    rate = format_number(advice.safe_rate)
    if advice.safe_rate < MIN_LEARNING_RATE:
        return translate("Standardized features are easier to optimize.")
    if advice.is_too_high:
        return translate("Lower the learning rate α: {rate} is safe.", rate=rate)
    return translate("Raise the learning rate α: up to {rate} is safe.", rate=rate)


def format_path_status(path: RegularizationPath, index: int) -> str:
    """Describe the fit at `path.lams[index]`, as plain text."""
    if path.statuses[index] == Status.SEPARABLE:
        return _format_separation(path.separated)
    if path.statuses[index] == Status.CONVERGED:
        return translate("The optimum at this λ.")
    return translate("The best model found at this λ, which may not be the optimum.")


def _format_separation(classes: Sequence[object]) -> str:
    return translate_plural(
        "A boundary separates class {names}, so at λ = 0 the weights grow without limit and there "
        "is no optimum.",
        "Boundaries separate classes {names}, so at λ = 0 the weights grow without limit and there "
        "is no optimum.",
        len(classes),
        names=format_name_list(classes),
    )
