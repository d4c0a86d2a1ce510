"""The frozen configs that define an experiment. They are also its cache keys."""

from dataclasses import dataclass, field

from playground.model.problem import ModelConfig

MAX_ITER_LIMIT = 20_000


@dataclass(frozen=True)
class DataConfig:
    """Which rows to use and how to split them. The sizes and `noise` apply to generators only."""

    name: str = "moons"
    row_count: int = 200
    noise: float = 0.3
    class_count: int = 3
    seed: int = 0
    validation_percent: int = 30
    test_percent: int = 0
    positive_share: float | None = None  # two-class generators only; None keeps their own balance
    flip_rate: float = 0.0
    use_edits: bool = False  # whether the visitor's edits apply to generated or bundled rows


@dataclass(frozen=True)
class OptimizerConfig:
    name: str = "newton"
    learning_rate: float | None = None
    max_iter: int = 1000
    batch_size: int = 32
    seed: int = 0


@dataclass(frozen=True)
class ExperimentConfig:
    data: DataConfig = field(default_factory=DataConfig)
    model: ModelConfig = field(default_factory=lambda: ModelConfig(degree=6))
    optimizer: OptimizerConfig = field(default_factory=OptimizerConfig)
    lam: float = 1.0
    threshold: float = 0.5
    positive_index: int = 1  # of two classes, in sorted order
