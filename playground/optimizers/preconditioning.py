"""Newton's step and a lower bound on J* for one problem, in coordinates that whiten its features.

Forming the Hessian squares the features' condition number, and a computed dual point is feasible
only up to rounding. Neither matters for most fits. At λ = 0, or on raw features of high degree,
this slower method takes over: it proves that the exact dual point is feasible without forming it.
"""

import numpy as np
from scipy.linalg import block_diag
from scipy.linalg.lapack import dpotrf, dtrtri

from playground.optimizers.objective import UNIT_ROUNDOFF, Iterate, get_diagonals
from playground.optimizers.quadratic import project_onto_null_space, scale_to_unit_diagonal
from playground.utils.typing import Floats

MIN_SINGULAR_VALUE = 1e-14  # relative to the largest; a direction below it is rounding noise
MAX_INVERSE_NORM = 1e13  # above this, the whitened features have too few correct digits


class PreconditionedModel:
    """The quadratic model of J at `iterate`, a batch of one. Weights are basis · φ per vector."""

    def __init__(self, iterate: Iterate) -> None:
        self.iterate = iterate
        loss, penalty = iterate.objective.loss, iterate.objective.penalty
        count = self.vector_count = loss.vector_count
        slope, curvature = (
            each.reshape(count, -1)
            for each in penalty.linearize(
                iterate.theta, iterate.loss.compute_gradient(), iterate.cost
            )
        )
        self.basis, self.is_reliable = _compute_whitening_basis(iterate, curvature.min(axis=0))
        self.features = self.basis.T @ loss.features[0]
        self.gradient = (iterate.loss.residuals[0] @ self.features.T + slope @ self.basis).ravel()
        self.slope = slope

        hessian = iterate.loss.compute_hessian_of(self.features)
        hessian += block_diag(*((self.basis.T * each) @ self.basis for each in curvature))
        if count > 1:
            # Adding one vector to every class leaves the loss unchanged. Under L1, J is unchanged
            # only if that vector is an intercept.
            intercept = self.basis[:1] / np.linalg.norm(self.basis[0])
            shift = np.eye(self.basis.shape[1]) if penalty.is_smooth else intercept.T @ intercept
            hessian += np.kron(np.full((count, count), 1 / count**2), shift)
        self.root = self._invert_cholesky_factor(hessian)  # H⁻¹ = rootᵀ·root

    def compute_step(self) -> Floats:
        """Return Newton's step, −H⁻¹·∇J, for a differentiable J."""
        direction = (self.root @ self.gradient) @ self.root
        step = -(direction.reshape(self.vector_count, -1) @ self.basis.T).reshape(1, -1)
        return (step - project_onto_null_space(self.iterate.theta + step, self.vector_count))[0]

    def compute_lower_bound(self) -> float:
        """Return a lower bound on J*, which is 0 if there is no proof of a better one.

        Let ν = ‖∇J‖ in the norm of H⁻¹. A row's curvature falls by at most a factor exp(−t) when
        its scores spread by t (generalized self-concordance). Call a row unstable if a step of
        length ν can spread its scores by more than ¼. If the unstable rows supply a share h ≤ ½ of
        H, the other rows' curvature alone proves J − J* ≤ ν² / (1 − h).
        """
        if not self.is_reliable:
            return 0.0
        iterate, count = self.iterate, self.vector_count
        loss, penalty = iterate.objective.loss, iterate.objective.penalty
        residuals, variances = np.abs(iterate.loss.residuals[0]), iterate.loss.variances[0]
        magnitudes = np.abs(loss.features[0])
        roots = np.split(self.root, count, axis=1)
        covariances = [root.T @ root for root in roots]

        dot_error = (len(magnitudes) + 8) * UNIT_ROUNDOFF
        sum_error = (magnitudes.shape[1] + loss.size + 8) * UNIT_ROUNDOFF
        score_errors = dot_error * np.abs(iterate.theta.reshape(count, -1)) @ magnitudes
        gradient_errors = (
            dot_error * (residuals @ magnitudes.T + np.abs(self.slope)) @ np.abs(self.basis)
        )
        gradient_errors += sum_error * residuals @ np.abs(self.features).T
        gradient_norm = (
            np.linalg.norm(self.root @ self.gradient)
            + gradient_errors.ravel() @ np.linalg.norm(self.root, axis=0)
            + np.sqrt(2 * np.sum(variances * score_errors**2))
        )

        squared_norms = np.array(
            [(each @ self.features * self.features).sum(axis=0) for each in covariances]
        )
        is_stable = 2 * np.sqrt(np.abs(squared_norms).max(axis=0)) * gradient_norm <= 0.25
        unstable_share = 2 * np.sum((variances * squared_norms)[:, ~is_stable])
        if not unstable_share <= 0.5:
            return 0.0
        # The factor 2 covers the rounding of H, which `is_reliable` limits to a small fraction.
        gap = 2 * gradient_norm**2 / (1 - unstable_share)
        gap += 4 * sum_error * iterate.cost[0]
        gap += self._bound_loss_error(float(np.sum(residuals * score_errors)))
        if penalty.is_smooth:
            gap += np.sum(penalty.compute_value(project_onto_null_space(iterate.theta, count)))
        return float(iterate.cost[0] - gap)

    def _bound_loss_error(self, worst_case: float) -> float:
        """Bound the loss's rounding error. Measure it in extended precision if it may be large."""
        if worst_case < 1e-8:
            return worst_case
        iterate = self.iterate
        precise = iterate.objective.evaluate(iterate.theta.astype(np.longdouble))
        precision_ratio = np.finfo(np.longdouble).eps / np.finfo(float).eps
        return float(abs(precise.loss_value - iterate.loss_value)[0] + precision_ratio * worst_case)

    def _invert_cholesky_factor(self, hessian: Floats) -> Floats:
        scale = scale_to_unit_diagonal(hessian)
        damping = 1e-15
        while (result := dpotrf(hessian, lower=True))[1] and damping < 1e3:
            self.is_reliable = False
            damping *= 10
            get_diagonals(hessian)[...] += damping
        root = dtrtri(result[0], lower=True)[0]
        # The trace of H⁻¹ bounds the reciprocal of H's least eigenvalue.
        entry_error = (len(hessian) + self.features.shape[1]) * UNIT_ROUNDOFF
        self.is_reliable &= bool(np.sum(root**2) * entry_error < 0.01)
        return root * scale


def _compute_whitening_basis(iterate: Iterate, curvature: Floats) -> tuple[Floats, bool]:
    """Return a basis in which H is near the identity, and whether it omits no direction."""
    loss = iterate.objective.loss
    rows = (loss.features[0] * np.sqrt(iterate.loss.variances[0].mean(axis=0))).T
    if iterate.objective.penalty.is_zero:
        span, is_rank_certain = loss.row_space
        rows = rows @ span
    else:
        span, is_rank_certain = np.eye(len(curvature)), True
        rows = np.vstack([rows, np.diag(np.sqrt(curvature))])
    triangle = np.linalg.qr(rows, mode="r")
    norms = np.linalg.norm(triangle, axis=0)
    norms[norms < 1e-150] = 1
    inverse, is_singular = dtrtri(triangle / norms)
    if not is_singular and np.linalg.norm(inverse) < MAX_INVERSE_NORM:
        return (span / norms) @ inverse, is_rank_certain
    _, singular_values, directions = np.linalg.svd(triangle / norms)
    largest = max(singular_values[0], 1.0)
    is_kept = singular_values > MIN_SINGULAR_VALUE * largest
    is_kept[0] = True
    basis = (span / norms) @ (directions[is_kept].T / np.maximum(singular_values[is_kept], 1e-150))
    return basis, False
