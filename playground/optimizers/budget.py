"""A deterministic limit on computation, so that a result does not depend on the machine's load."""

import math
from dataclasses import dataclass

from playground.utils import progress

# Work is counted in floating-point operations of a matrix product, about 3e10 a second.
CALL_WORK = 1e6  # the interpreter's overhead in one pass of an inner loop


@dataclass(eq=False)
class WorkBudget:
    limit: float = math.inf
    spent: float = 0.0

    @property
    def is_exhausted(self) -> bool:
        return self.spent >= self.limit

    def spend(self, work: float) -> bool:
        """Count `work`, report progress, and return whether any budget remains."""
        self.spent += work + CALL_WORK
        progress.tick(self.spent / self.limit)
        return self.spent < self.limit
