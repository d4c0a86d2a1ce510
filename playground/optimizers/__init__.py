"""The optimizers. To add one, write a function of an `OptimizerState` and list it here."""

from dataclasses import dataclass

from playground.optimizers.coordinate_descent import run_coordinate_descent
from playground.optimizers.gradient_descent import run_gradient_descent, run_mini_batch_descent
from playground.optimizers.lars import run_lars
from playground.optimizers.newton import run_newton
from playground.optimizers.scipy_methods import run_bfgs, run_conjugate_gradient, run_lbfgs
from playground.optimizers.state import CONVERGED_GAP, Algorithm
from playground.utils.messages import Message


@dataclass(frozen=True)
class Optimizer:
    title: Message
    algorithm: Algorithm
    max_iter: int  # the default in the API
    tolerance: float = CONVERGED_GAP / 2  # the optimality gap at which it stops
    is_batched: bool = True  # False if `algorithm` takes one problem at a time
    requires_smooth: bool = False
    requires_l1: bool = False
    has_learning_rate: bool = False
    has_batch_size: bool = False

    def get_incompatibility_reason(self, smooth: bool) -> Message | None:
        """Return why this optimizer does not support a penalty that is `smooth` or not, if so."""
        if self.requires_smooth and not smooth:
            return Message(
                "{optimizer} requires a smooth cost, and L1 is not differentiable at 0.",
                optimizer=self.title,
            )
        if self.requires_l1 and smooth:
            return Message(
                "{optimizer} follows the L1 path, so it needs the L1 penalty.", optimizer=self.title
            )
        return None


OPTIMIZERS = {
    "gd": Optimizer(
        Message("Gradient descent"), run_gradient_descent, 10_000, has_learning_rate=True
    ),
    "cg": Optimizer(
        Message("Conjugate gradient"),
        run_conjugate_gradient,
        5_000,
        is_batched=False,
        requires_smooth=True,
    ),
    "bfgs": Optimizer(Message("BFGS"), run_bfgs, 2_000, is_batched=False, requires_smooth=True),
    "lbfgs": Optimizer(Message("L-BFGS"), run_lbfgs, 5_000, is_batched=False),
    "newton": Optimizer(Message("Newton"), run_newton, 300, tolerance=1e-14),
    "cd": Optimizer(Message("Coordinate descent"), run_coordinate_descent, 5_000),
    "lars": Optimizer(Message("LARS"), run_lars, 100, requires_l1=True),
    "sgd": Optimizer(
        Message("Mini-batch descent"),
        run_mini_batch_descent,
        10_000,
        has_learning_rate=True,
        has_batch_size=True,
    ),
}
