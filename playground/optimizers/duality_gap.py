"""A lower bound on the optimal cost J*, from weak duality. J minus the bound is the duality gap.

For any class probabilities qᵢ, a row's log-loss is at least H(qᵢ) + (qᵢ − yᵢ)·scoresᵢ, where H is
the entropy (the Fenchel–Young inequality). Minimizing over θ gives, with c = mean (qᵢ − yᵢ)·xᵢ,

    L2:  J* ≥ mean H(qᵢ) − ‖c‖² / (2·strength)
    L1:  J* ≥ mean H(qᵢ),  if ‖c‖∞ ≤ strength

provided that c is zero for the intercepts. The bound holds for every q, so a poor Newton step can
make it loose but never wrong.
"""

import numpy as np

from playground.optimizers.objective import UNIT_ROUNDOFF, Evaluation, Iterate
from playground.utils.typing import Floats


def compute_dual_bound(iterate: Iterate, full_step: Iterate, hessian_source: Evaluation) -> Floats:
    """Return a lower bound on each problem's J*, with q extrapolated toward `full_step`."""
    loss, penalty = iterate.objective.loss, iterate.objective.penalty
    score_changes = full_step.terms.scores - iterate.terms.scores
    dual_point = iterate.loss.predict_dual_point(score_changes, hessian_source)
    correlations = loss.correlate(dual_point)
    scale, conjugate = penalty.compute_conjugate(correlations.magnitudes)
    if scale is not None:
        dual_point *= scale[:, None, None]
    # Allow for rounding in the scores, and in the sums over rows that give J and the entropy.
    sum_error = 4 * (dual_point.shape[-1] + loss.size + 8) * UNIT_ROUNDOFF
    rounding = np.vecdot(correlations.errors, np.abs(iterate.theta))
    rounding += (sum_error + correlations.intercept_error) * iterate.cost
    return loss.compute_entropy(dual_point) - conjugate - rounding
