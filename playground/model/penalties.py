"""The penalties that a user can choose."""

from dataclasses import dataclass

from playground.optimizers.penalty import L1Penalty, L2Penalty, Penalty
from playground.utils.messages import Message


@dataclass(frozen=True)
class PenaltyKind:
    title: Message
    implementation: type[Penalty]
    formula: str  # LaTeX, with LAMBDA and ROWS as placeholders for λ and m
    l1_ratio: int  # scikit-learn's parameter

    @property
    def smooth(self) -> bool:
        return self.implementation.is_smooth


PENALTIES = {
    "l2": PenaltyKind(Message("L2"), L2Penalty, r"\frac{LAMBDA}{2 \cdot ROWS} \sum_j w_j^2", 0),
    "l1": PenaltyKind(Message("L1"), L1Penalty, r"\frac{LAMBDA}{ROWS} \sum_j |w_j|", 1),
}
