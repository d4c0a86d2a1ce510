"""The coefficient table, with Wald statistics where they are valid."""

import math

import numpy as np
import pandas as pd

from playground.model.classifier import Classifier
from playground.model.problem import Problem
from playground.model.terms import INPUT_NAMES, format_term
from playground.utils.typing import Floats


def create_coefficient_table(model: Classifier, standard_errors: Floats | None) -> pd.DataFrame:
    structure = model.structure
    is_kept = structure.features.term_mask
    input_names = structure.input_names or INPUT_NAMES
    terms = [format_term(each, input_names) for each in structure.features.exponents[is_kept]]
    theta = np.atleast_2d(model.theta)[:, is_kept]
    table = pd.DataFrame({"term": terms * len(theta), "coefficient": theta.ravel()})
    if not structure.kind.is_binary:
        table.insert(0, "class", np.repeat(structure.classes, len(terms)))
    if standard_errors is not None:
        table["standard_error"] = standard_errors[is_kept]
        table["z"] = table["coefficient"] / table["standard_error"]
        table["p_value"] = [math.erfc(abs(z) / math.sqrt(2)) for z in table["z"]]
    return table


def compute_standard_errors(problem: Problem, weights: Floats) -> Floats | None:
    """Return the standard errors of θ at a binary model's unpenalized optimum `weights`.

    They come from the inverse of the Fisher information, Σ p(1 − p)·x·xᵀ. Return None if the terms
    are linearly dependent, since the coefficients are then not identified.
    """
    transform, basis = problem.structure.features, problem.design_matrix.row_space.basis
    if basis.shape[1] < transform.term_mask.sum():
        return None
    optimum = problem.batch.create_objective(0).evaluate(weights[None])
    variances = optimum.loss.variances[0, 0] * len(problem.targets)
    triangle = np.linalg.qr((basis.T @ problem.features * np.sqrt(variances)).T, mode="r")
    covariance_root = np.linalg.solve(np.asarray(triangle).T, basis.T)
    with np.errstate(over="ignore", invalid="ignore"):
        return np.linalg.norm(transform.unscale_coefficients(covariance_root), axis=0)
