"""Newton's method: θ ← θ − H⁻¹·∇J, with a line search. Under L1 the step is proximal."""

from playground.optimizers.line_search import run_line_search
from playground.optimizers.newton_step import HessianCache, NewtonSolver
from playground.optimizers.state import OptimizerState


def run_newton(state: OptimizerState, cache: HessianCache | None = None) -> None:
    solver = NewtonSolver(state, cache)
    while state.is_running:
        step = solver.compute_step()
        decrement = state.iterate.compute_predicted_decrease(step)
        full_step = state.take_step(step)
        iterate = run_line_search(state, full_step, step, decrement)
        state.accept_iterate(iterate, solver.check_convergence(full_step, decrement, iterate))
