"""A data set with its config, and the fits that follow from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar, TypeVarTuple

from playground.analysis.diagnosis import Diagnosis, diagnose_path
from playground.analysis.optimizer_benchmark import (
    OptimizerBenchmark,
    RunSettings,
    benchmark_optimizers,
)
from playground.analysis.regularization_path import RegularizationPath, compute_regularization_path
from playground.data.dataset import sort_classes
from playground.data.split_dataset import SplitDataset
from playground.experiment.cache import Cache
from playground.experiment.config import ExperimentConfig, OptimizerConfig
from playground.experiment.datasets import load_split_dataset
from playground.experiment.workload import get_fit_limit_error, get_sweep_limit_error
from playground.model.fit import Fit, train_model
from playground.model.problem import ModelConfig, Problem
from playground.optimizers import OPTIMIZERS
from playground.optimizers.state import Status
from playground.utils.exceptions import DataError
from playground.utils.lazy import lazy_property
from playground.utils.messages import Message

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True, eq=False)
class Experiment:
    """Every result is computed on first use and stored in `cache`. Nothing reads a session."""

    dataset: SplitDataset
    config: ExperimentConfig
    cache: Cache

    @classmethod
    def from_config(cls, config: ExperimentConfig, cache: Cache) -> "Experiment":
        """Create an experiment on the generated or bundled rows that `config.data` names."""
        return cls(cache.get_or_compute(load_split_dataset, config.data), config, cache)

    def with_config(self, **changes: Any) -> "Experiment":
        """Return an experiment on the same rows, with these fields of `config` replaced."""
        return replace(self, config=replace(self.config, **changes))

    def with_model(self, **changes: Any) -> "Experiment":
        """Return an experiment on the same rows, with these fields of `config.model` replaced."""
        return self.with_config(model=replace(self.config.model, **changes))

    @lazy_property
    def without_lambda(self) -> "Experiment":
        """A cache argument for results that depend on neither λ, the optimizer nor test rows."""
        config = ExperimentConfig(
            model=self.config.model,
            threshold=self.threshold,
            positive_index=self.config.positive_index,
        )
        return Experiment(self.dataset.without_test_rows, config, self.cache)

    @property
    def cache_key(self) -> Hashable:
        return self.dataset.cache_key, self.config

    @lazy_property
    def classes(self) -> list[str]:
        return sort_classes(self.dataset.class_counts)

    @property
    def positive(self) -> str | None:
        return self.classes[self.config.positive_index] if len(self.classes) == 2 else None

    @property
    def threshold(self) -> float:
        return self.config.threshold if len(self.classes) == 2 else 0.5

    @property
    def lam(self) -> float:
        return self.config.lam

    @lazy_property
    def model_config(self) -> ModelConfig:
        """`config.model`, resolved against the classes of `dataset`."""
        multiclass = self.config.model.multiclass if len(self.classes) > 2 else "ovr"
        return replace(self.config.model, multiclass=multiclass, positive=self.positive)

    @lazy_property
    def problem(self) -> Problem:
        return create_problem(self.dataset, self.model_config)

    @lazy_property
    def fit(self) -> Fit:
        """The result of the configured optimizer."""
        return self._get_fit(self.lam, self.config.optimizer)

    @lazy_property
    def optimum(self) -> Fit:
        optimizer = self.config.optimizer
        if optimizer.name == "newton" and self.fit.iterations < optimizer.max_iter:
            return self.fit
        return self.compute_optimum(self.lam)

    def compute_optimum(self, lam: float) -> Fit:
        return self._get_fit(lam, OptimizerConfig())

    @property
    def is_suboptimal(self) -> bool:
        """Whether the optimum differs from the configured optimizer's last iterate."""
        if self.fit.status == Status.SEPARABLE:
            return not self.fit.ends_at_last_step
        return self.fit.status != Status.CONVERGED and self.optimum.status != Status.STOPPED

    @property
    def optimal_cost(self) -> float | None:
        """J at the optimum, or None if there is no optimum or it could not be proven."""
        return self.optimum.cost if self.optimum.status == Status.CONVERGED else None

    def check_sweep_limit(self, degree: int | None = None) -> None:
        """Raise `DataError` if fitting every λ at `degree` exceeds the workload limit."""
        model_config = replace(self.model_config, degree=degree or self.model_config.degree)
        if error := get_sweep_limit_error(self.dataset, model_config):
            raise DataError(error)

    @lazy_property
    def path(self) -> RegularizationPath:
        self.check_sweep_limit()
        return self.analyze(compute_regularization_path, label=Message("Fitting every λ"))

    @lazy_property
    def diagnosis(self) -> Diagnosis | None:
        """The verdict on each λ of `path`, or None if too few rows can be held out."""
        # The verdict does not depend on the threshold, so the cache key must not either.
        experiment = self.without_lambda.with_config(threshold=0.5)
        return self.cache.get_or_compute(_diagnose, experiment, label=Message("Finding the best λ"))

    @lazy_property
    def benchmark(self) -> OptimizerBenchmark:
        """Every optimizer's run at `lam`. Only the configured one uses the configured settings."""
        config, settings = self.config.optimizer, None
        if OPTIMIZERS[config.name].has_learning_rate:
            settings = RunSettings(
                config.name, config.learning_rate, config.batch_size, config.seed
            )
        label = Message("Running every optimizer")
        return self.analyze(benchmark_optimizers, self.lam, settings, label=label)

    def analyze(
        self,
        function: Callable[[SplitDataset, ModelConfig, *Arguments], T],
        *arguments: *Arguments,
        label: str = "",
    ) -> T:
        """Return the cached `function(dataset, model_config, *arguments)`, without test rows."""
        dataset = self.dataset.without_test_rows
        return self.cache.get_or_compute(
            function, dataset, self.model_config, *arguments, label=label
        )

    def _get_fit(self, lam: float, optimizer: OptimizerConfig) -> Fit:
        return self.analyze(fit_dataset, lam, optimizer, label=Message("Fitting"))


def create_problem(dataset: SplitDataset, model_config: ModelConfig) -> Problem:
    """Raise `DataError` if one fit exceeds the workload limit."""
    if error := get_fit_limit_error(dataset, model_config):
        raise DataError(error)
    return model_config.create_problem(*dataset.training)


def fit_dataset(
    dataset: SplitDataset, model_config: ModelConfig, lam: float, optimizer: OptimizerConfig
) -> Fit:
    problem = create_problem(dataset, model_config)
    return train_model(
        problem,
        lam,
        optimizer.name,
        optimizer.learning_rate,
        optimizer.max_iter,
        batch_size=optimizer.batch_size,
        seed=optimizer.seed,
        thin_history=True,
    )


def _diagnose(experiment: Experiment) -> Diagnosis | None:
    return diagnose_path(experiment.dataset, experiment.model_config, experiment.path)
