"""The page's limits on problem size, checked before any fitting starts.

The measure is the size of one Newton step: training rows × weights², summed over the losses.
"""

from playground.data.split_dataset import SplitDataset
from playground.model.kinds import MULTICLASS_KINDS, Binary
from playground.model.problem import ModelConfig
from playground.model.terms import get_exponents
from playground.utils.messages import Message

MAX_FIT_SIZE = 1e10  # only softmax can reach this
MAX_SWEEP_SIZE = 1.2e9


def get_fit_limit_error(dataset: SplitDataset, model_config: ModelConfig) -> Message | None:
    limit = _compute_max_row_count(dataset, model_config, MAX_FIT_SIZE)
    if len(dataset.training.y) <= limit:
        return None
    return Message(
        "Softmax with {class_count} classes at degree {degree} is limited to {limit:,} training "
        "rows. Use one-vs-all, a lower degree or fewer rows.",
        class_count=len(dataset.class_counts),
        degree=model_config.degree,
        limit=limit,
    )


def get_sweep_limit_error(dataset: SplitDataset, model_config: ModelConfig) -> Message | None:
    limit = _compute_max_row_count(dataset, model_config, MAX_SWEEP_SIZE)
    if len(dataset.training.y) <= limit:
        return None
    return Message(
        "With {class_count} classes at degree {degree}, fitting every λ at once is limited to "
        "{limit:,} training rows. The main plot still fits all the rows, one λ at a time.",
        class_count=len(dataset.class_counts),
        degree=model_config.degree,
        limit=limit,
    )


def _compute_max_row_count(dataset: SplitDataset, model_config: ModelConfig, size: float) -> int:
    feature_count = len(get_exponents(dataset.data.X.shape[1], model_config.degree))
    class_count = len(dataset.class_counts)
    kind = MULTICLASS_KINDS[model_config.multiclass](class_count) if class_count > 2 else Binary()
    weight_count = len(kind.modeled_class_indices) * feature_count
    return int(size * kind.loss_count / weight_count**2)
