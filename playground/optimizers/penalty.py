"""The penalties. `strength` is (batch, size): λ/m for each weight, and 0 for an intercept."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from playground.utils.lazy import lazy_property
from playground.utils.typing import Floats, Integers


@dataclass(eq=False)
class Penalty:
    """No penalty, as at λ = 0. Subclasses override what differs."""

    strength: Floats

    is_smooth: ClassVar[bool] = True
    is_zero: ClassVar[bool] = True

    def select(self, indices: Integers) -> Self:
        return type(self)(self.strength[indices])

    @lazy_property
    def l2_strength(self) -> Floats:
        return np.zeros(self.strength.shape)

    @lazy_property
    def l1_strength(self) -> Floats:
        return np.zeros(self.strength.shape)

    def compute_value(self, theta: Floats) -> Floats | float:
        return 0.0

    def compute_l1_increase(self, theta: Floats, step: Floats) -> Floats | float:
        return 0.0

    def apply_proximal_step(self, theta: Floats, learning_rate: Floats) -> Floats:
        return theta

    def project_onto_orthant(self, theta: Floats, reference: Floats) -> Floats:
        """Set to 0 each L1-penalized weight whose sign differs from that in `reference`."""
        return theta

    def compute_conjugate(self, magnitudes: Floats) -> tuple[Floats | None, Floats | float]:
        """Return the dual's penalty term, given the absolute correlations of a dual point.

        The first result is the factor that makes the dual point feasible, or None if it is.
        """
        return None, np.inf

    def linearize(self, theta: Floats, gradient: Floats, cost: Floats) -> tuple[Floats, Floats]:
        """Return the slope and curvature of a quadratic that bounds the penalty from below.

        It touches the penalty at `theta` and holds wherever J ≤ `cost`. `gradient` is the loss's.
        """
        return self.l2_strength * theta, self.l2_strength


class L2Penalty(Penalty):
    """½ Σ strength·θ²"""

    is_zero = False

    @lazy_property
    def l2_strength(self) -> Floats:
        return self.strength

    def compute_value(self, theta: Floats) -> Floats:
        return 0.5 * np.vecdot(self.strength * theta, theta)

    def compute_conjugate(self, magnitudes: Floats) -> tuple[None, Floats]:
        return None, np.vecdot(magnitudes, magnitudes) / (2 * self.strength[:, -1])


class L1Penalty(Penalty):
    """Σ strength·|θ|"""

    is_smooth = False
    is_zero = False

    @lazy_property
    def l1_strength(self) -> Floats:
        return self.strength

    def compute_value(self, theta: Floats) -> Floats:
        return np.vecdot(self.strength, np.abs(theta))

    def compute_l1_increase(self, theta: Floats, step: Floats) -> Floats:
        return np.vecdot(self.strength, np.abs(theta + step) - np.abs(theta))

    def apply_proximal_step(self, theta: Floats, learning_rate: Floats) -> Floats:
        threshold = learning_rate * self.strength
        return theta - np.clip(theta, -threshold, threshold)  # soft thresholding

    def project_onto_orthant(self, theta: Floats, reference: Floats) -> Floats:
        return np.where((theta * reference <= 0) & (self.strength > 0), 0.0, theta)

    def compute_conjugate(self, magnitudes: Floats) -> tuple[Floats, float]:
        strength = self.strength[:, -1]
        return strength / np.maximum(magnitudes.max(axis=1), strength), 0.0

    def linearize(self, theta: Floats, gradient: Floats, cost: Floats) -> tuple[Floats, Floats]:
        strength = self.strength
        slope = np.where(theta, strength * np.sign(theta), np.clip(-gradient, -strength, strength))
        # J ≤ cost implies |θⱼ| ≤ cost / strength, so |θⱼ| ≥ θⱼ² · strength / cost.
        return slope, 2 * (strength - np.abs(slope)) * strength / cost[:, None]
