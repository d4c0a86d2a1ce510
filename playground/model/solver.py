"""Newton's method as the reference solver: its settings, and the page's limits on work."""

import numpy as np

from playground.optimizers import OPTIMIZERS
from playground.optimizers.budget import WorkBudget
from playground.optimizers.newton import run_newton
from playground.optimizers.objective import Iterate, Objective
from playground.optimizers.state import Options, Run, minimize

# In the operations that `WorkBudget` counts, of which one core does about 3e10 a second.
FIT_WORK_LIMIT = 3e11
PATH_WORK_LIMIT = 6e11

REFERENCE_OPTIONS = Options(
    1000, OPTIMIZERS["newton"].tolerance, thin_history=True, expansion_threshold=np.inf
)


def evaluate_at_zero(objective: Objective) -> Iterate:
    """Return the iterate from which every optimizer starts."""
    return objective.evaluate(np.zeros(objective.penalty.strength.shape))


def solve_to_optimum(objective: Objective, budget: WorkBudget) -> Run:
    """Run Newton from zero until rounding error limits it."""
    return minimize(run_newton, evaluate_at_zero(objective), REFERENCE_OPTIONS, budget)
