"""Synthetic data sets. Each can both sample rows and compute their true class probabilities.

A share link holds only the seed, so the order of the random draws is part of the link format.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

import numpy as np
from numpy.random import RandomState
from scipy.special import expit, softmax

from playground.data.dataset import Dataset, Rows
from playground.data.limits import MAX_CLASSES, MAX_ROWS
from playground.data.split import create_random_state
from playground.utils.exceptions import DataError
from playground.utils.messages import Message
from playground.utils.typing import Floats, Integers
from playground.utils.validation import (
    validate_choice,
    validate_integer,
    validate_nonnegative,
    validate_seed,
)

MIN_NOISE = 1e-9  # replaces noise=0, so that the log-odds stay finite
MAX_NOISE = 1e100  # its square must not overflow
MAX_FLIP_RATE = 0.5
MIN_CLASS_SHARE = 0.001
QUADRATURE_NODE_COUNT = 400  # per axis


class Shape(Protocol):
    """A family of distributions, before any change of class balance or label flips."""

    def sample(
        self, random: RandomState, row_count: int, noise: float, class_count: int
    ) -> tuple[Floats, Integers]:
        """Return the inputs and the class indices of `row_count` rows."""

    def compute_scores(self, X: Floats, noise: float, class_count: int) -> Floats:
        """Return log P(class | x) up to a constant per row, with shape (row_count, class_count)."""

    def compute_positive_share(self, noise: float) -> float:
        """Return P(class 1), for two classes."""


@dataclass(frozen=True)
class Region:
    """x is uniform in a box, and the label is Bernoulli with log-odds `margin(x) / noise`."""

    margin: Callable[..., Floats]
    low: float
    high: float
    input_count: int = 2

    def sample(
        self, random: RandomState, row_count: int, noise: float, class_count: int
    ) -> tuple[Floats, Integers]:
        uniform = random.uniform(size=(row_count, self.input_count + 1))
        X = self.low + (self.high - self.low) * uniform[:, 1:]
        return X, (uniform[:, 0] < expit(self.margin(*X.T) / noise)).astype(int)

    def compute_scores(self, X: Floats, noise: float, class_count: int) -> Floats:
        return np.column_stack([np.zeros(len(X)), self.margin(*X.T) / noise])

    def compute_positive_share(self, noise: float) -> float:
        axis = self.low + (self.high - self.low) * _get_midpoints(QUADRATURE_NODE_COUNT)
        return float(expit(self.margin(*np.meshgrid(*[axis] * self.input_count)) / noise).mean())


@dataclass(frozen=True)
class Curves:
    """Class k is `curve(t, k, class_count)` plus Gaussian noise, with t uniform in [0, 1]."""

    curve: Callable[[Floats, Integers, int], tuple[Floats, Floats]]
    noise_scale: float = 1.0
    node_count: int = 100  # of the midpoint rule that integrates over t

    def sample(
        self, random: RandomState, row_count: int, noise: float, class_count: int
    ) -> tuple[Floats, Integers]:
        y = np.arange(row_count) % class_count
        centers = np.column_stack(self.curve(random.uniform(size=row_count), y, class_count))
        return centers + self.noise_scale * noise * random.normal(size=(row_count, 2)), y

    def compute_scores(self, X: Floats, noise: float, class_count: int) -> Floats:
        t, variance = _get_midpoints(self.node_count), (self.noise_scale * noise) ** 2
        scores = np.empty((len(X), class_count))
        for k in range(class_count):
            centers = np.array(self.curve(t, np.full(self.node_count, k), class_count))
            # −‖x − c‖²/2σ² without its ‖x‖² term, which is the same for every class.
            exponents = X @ (centers / variance) - (centers**2).sum(axis=0) / (2 * variance)
            largest = exponents.max(axis=1, keepdims=True)
            scores[:, k] = largest[:, 0] + np.log(np.exp(exponents - largest).sum(axis=1))
        return scores

    def compute_positive_share(self, noise: float) -> float:
        return 0.5


def _get_midpoints(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def _trace_moons(t: Floats, k: Integers, class_count: int) -> tuple[Floats, Floats]:
    sign = 1 - 2 * k
    return k + sign * np.cos(np.pi * t), k / 2 + sign * np.sin(np.pi * t)


def _trace_spirals(t: Floats, k: Integers, class_count: int) -> tuple[Floats, Floats]:
    radius = np.sqrt(0.02 + 0.98 * t)  # the root makes the density uniform in arc length
    angle = np.pi * (2.5 * radius + k)
    return 2 * radius * np.cos(angle), 2 * radius * np.sin(angle)


def _trace_blobs(t: Floats, k: Integers, class_count: int) -> tuple[Floats, Floats]:
    angle = np.pi / 2 + 2 * np.pi * k / class_count
    radius = 1 / np.sin(np.pi / class_count)  # adjacent centers are 2 apart for any class_count
    return radius * np.cos(angle), radius * np.sin(angle)


@dataclass(frozen=True)
class Generator:
    title: str  # a `Message`
    shape: Shape
    columns: tuple[str, ...] = ("x₁", "x₂")
    labels: tuple[str, ...] = ("0", "1")

    @property
    def is_multiclass(self) -> bool:
        return len(self.labels) > 2


GENERATORS = {
    "line": Generator(Message("Line"), Region(lambda x1, x2: x1 + x2 - 3, 0, 3)),
    "circle": Generator(
        Message("Circle"), Region(lambda x1, x2: 1.5 * (x1**2 + x2**2 - 1), -1.3, 1.3)
    ),
    "moons": Generator(Message("Moons"), Curves(_trace_moons)),
    "xor": Generator(Message("XOR"), Region(lambda x1, x2: -2 * x1 * x2, -1.5, 1.5)),
    "spirals": Generator(Message("Spirals"), Curves(_trace_spirals, noise_scale=0.6)),
    "blobs": Generator(
        Message("Blobs"),
        Curves(_trace_blobs, noise_scale=2, node_count=1),
        labels=tuple(map(str, range(MAX_CLASSES))),
    ),
    "tumours": Generator(
        Message("Tumors"),
        Region(lambda size: (size - 5.5) / 2.5, 1, 10, input_count=1),
        columns=(Message("tumor size (cm)"),),
        labels=(Message("benign"), Message("malignant")),
    ),
}


@dataclass(frozen=True)
class GeneratorDistribution:
    """A generator with its parameters. It is hashable, so it can be part of a cache key."""

    name: str
    noise: float
    class_count: int
    positive_share: float | None = None
    flip_rate: float = 0.0

    @property
    def classes(self) -> tuple[str, ...]:
        return GENERATORS[self.name].labels[: self.class_count]

    def sample(self, row_count: int, seed: int) -> Rows:
        random = create_random_state(seed)
        if self.positive_share is None:
            X, targets = self._shape.sample(random, row_count, self.noise, self.class_count)
        else:
            positive_count = min(max(round(self.positive_share * row_count), 1), row_count - 1)
            X, targets = self._sample_by_class(random, [row_count - positive_count, positive_count])
        if self.flip_rate:
            is_flipped = random.uniform(size=row_count) < self.flip_rate
            offsets = random.randint(1, self.class_count, size=row_count)
            targets = (targets + is_flipped * offsets) % self.class_count
        return Rows(X, np.array(self.classes)[targets])

    def compute_scores(self, X: Floats) -> Floats:
        scores = self._shape.compute_scores(X, self.noise, self.class_count)
        if self.positive_share is not None:
            # p(x | class) is unchanged, so by Bayes' rule the log-odds shift by a constant.
            prior_odds = self.positive_share / (1 - self.positive_share)
            scores[:, 1] += np.log(prior_odds / _compute_prior_odds(self.name, self.noise))
        if self.flip_rate:
            unflipped = softmax(scores, axis=1)
            flipped = (1 - unflipped) / (self.class_count - 1)
            scores = np.log((1 - self.flip_rate) * unflipped + self.flip_rate * flipped)
        return scores

    def compute_probabilities(self, X: Floats) -> Floats:
        return softmax(self.compute_scores(X), axis=1)

    @property
    def _shape(self) -> Shape:
        return GENERATORS[self.name].shape

    def _sample_by_class(self, random: RandomState, counts: list[int]) -> tuple[Floats, Integers]:
        """Draw `counts[k]` rows of class k by rejection sampling, in random order."""
        X, targets = self._shape.sample(random, sum(counts), self.noise, 2)
        while (np.bincount(targets, minlength=2) < counts).any():
            extra_X, extra_targets = self._shape.sample(random, sum(counts), self.noise, 2)
            X, targets = np.vstack([X, extra_X]), np.append(targets, extra_targets)
        accepted = [np.flatnonzero(targets == k)[:count] for k, count in enumerate(counts)]
        order = random.permutation(np.concatenate(accepted))
        return X[order], targets[order]


@lru_cache(maxsize=64)
def _compute_prior_odds(name: str, noise: float) -> float:
    share = GENERATORS[name].shape.compute_positive_share(noise)
    return share / (1 - share)


def generate(
    name: str,
    rows: int = 200,
    noise: float = 0.3,
    seed: int = 0,
    classes: int | None = None,
    positive_share: float | None = None,
    flip_rate: float = 0.0,
) -> Dataset:
    """Sample a synthetic data set.

    Parameters
    ----------
    name : {"line", "circle", "moons", "xor", "spirals", "blobs", "tumours"}
    rows : int
        The number of rows, at most 100,000.
    noise : float
        The overlap of the classes. At 0 the inputs determine the label.
    seed : int
        From 0 to 2³² − 1.
    classes : int, optional
        The number of classes: 2 to 10 for "blobs" (default 3), and 2 for the others.
    positive_share : float, optional
        The fraction of rows in the second of two classes, before any flips. By default, the
        generator's own, which is about one half.
    flip_rate : float
        The probability, at most 0.5, that a label is replaced by a different, random class.

    Returns
    -------
    Dataset
        Its `true_probability` accounts for `positive_share` and `flip_rate`.
    """
    generator = GENERATORS[validate_choice("name", name, GENERATORS)]
    if classes is None:
        classes = 3 if generator.is_multiclass else 2
    classes = validate_integer("classes", classes, 2, MAX_CLASSES)
    if classes > len(generator.labels):
        raise DataError(
            "name={name!r} has two classes. For classes={classes}, use name='blobs'.",
            name=name,
            classes=classes,
        )
    if positive_share is not None:
        if classes > 2:
            raise DataError("positive_share requires two classes; got {count}.", count=classes)
        positive_share = _validate_range(
            "positive_share", positive_share, MIN_CLASS_SHARE, 1 - MIN_CLASS_SHARE
        )
    distribution = GeneratorDistribution(
        name,
        max(_validate_range("noise", noise, 0, MAX_NOISE), MIN_NOISE),
        classes,
        positive_share,
        _validate_range("flip_rate", flip_rate, 0, MAX_FLIP_RATE),
    )
    X, y = distribution.sample(
        validate_integer("rows", rows, classes, MAX_ROWS),
        validate_seed(seed),
    )
    return Dataset(
        X, y, generator.columns, distribution=distribution, class_titles=generator.labels
    )


def _validate_range(name: str, value: Any, minimum: float, maximum: float) -> float:
    number = validate_nonnegative(name, value)
    if not minimum <= number <= maximum:
        raise DataError(
            "{name} must be a number from {minimum:g} to {maximum:g}; got {value!r}.",
            name=name,
            minimum=minimum,
            maximum=maximum,
            value=value,
        )
    return number
