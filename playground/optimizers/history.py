"""The record of a run: θ, J and the elapsed time, at the start and after each iteration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.utils.typing import Floats

THINNING_BIT_COUNT = 7  # keeps iterations 0 to 127, and then 64 in each doubling


@dataclass(eq=False)
class History:
    steps: dict[int, Floats]  # θ by iteration, each (batch, size); always includes the last
    costs: list[Floats]  # each (batch,)
    seconds: list[float]
    is_thinned: bool

    @classmethod
    def start(cls, theta: Floats, costs: Floats, is_thinned: bool) -> "History":
        return cls({0: theta}, [costs], [0.0], is_thinned)

    @property
    def iteration_count(self) -> int:
        return len(self.costs) - 1

    def append(self, theta: Floats, costs: Floats, seconds: float) -> None:
        """Record an iteration, unless it left θ unchanged."""
        last = self.iteration_count
        if theta.tobytes() == self.steps[last].tobytes():
            return
        if self.is_thinned and last % 2 ** max(last.bit_length() - THINNING_BIT_COUNT, 0):
            del self.steps[last]
        self.steps[last + 1] = theta
        self.costs.append(costs)
        self.seconds.append(seconds)

    def select(self, part: slice) -> "History":
        """Return the record of a part of the batch, at the iterations whose θ was kept."""
        selected = History.start(self.steps[0][part], self.costs[0][part], self.is_thinned)
        for i, theta in list(self.steps.items())[1:]:
            selected.append(theta[part], self.costs[i][part], self.seconds[i])
        return selected


def stack_histories(histories: Sequence[History]) -> History:
    """Join runs along the batch axis. A run that ends early keeps its last values."""
    longest = max(histories, key=lambda history: history.iteration_count)
    if len(histories) == 1:
        return longest
    iterations = np.arange(longest.iteration_count + 1)
    clamped = [(each, np.minimum(iterations, each.iteration_count)) for each in histories]
    return History(
        {i: np.concatenate([each.steps[at[i]] for each, at in clamped]) for i in longest.steps},
        list(np.hstack([np.array(each.costs)[at] for each, at in clamped])),
        np.sum([np.array(each.seconds)[at] for each, at in clamped], axis=0).tolist(),
        longest.is_thinned,
    )
