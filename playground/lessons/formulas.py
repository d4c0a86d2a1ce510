"""The formulas in plain NumPy. The lessons display the source of these functions.

X has a row per sample and a first column of ones, and y holds 0 or 1. Theta has a row per class.
Parameters are named as in the displayed formulas. playground/model gives the same results, and
also guards against overflow.
"""

import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit as g

from playground.utils.typing import Floats


def get_display_source(function: Callable[..., Any]) -> str:
    """Return the source of `function` without its type annotations."""
    return re.sub(r": \w+(?=[,)])| -> \w+", "", inspect.getsource(function))


def compute_losses(p: Floats, y: Floats) -> Floats:
    return -y * np.log(p) - (1 - y) * np.log(1 - p)


def compute_cost(theta: Floats, X: Floats, y: Floats) -> float:
    p = g(X @ theta)
    log_L = y @ np.log(p) + (1 - y) @ np.log(1 - p)
    return -log_L / len(y)


def compute_squared_error(theta: Floats, X: Floats, y: Floats) -> float:
    error = g(X @ theta) - y
    return error @ error / len(y)


def compute_gradient(theta: Floats, X: Floats, y: Floats) -> Floats:
    p = g(X @ theta)
    return X.T @ (p - y) / len(y)


def compute_squared_error_gradient(theta: Floats, X: Floats, y: Floats) -> Floats:
    p = g(X @ theta)
    return 2 * X.T @ ((p - y) * p * (1 - p)) / len(y)


def take_step(theta: Floats, X: Floats, y: Floats, alpha: float) -> Floats:
    p = g(X @ theta)
    gradient = X.T @ (p - y) / len(y)
    return theta - alpha * gradient


def take_batch_step(theta: Floats, X: Floats, y: Floats, alpha: float, B: Any) -> Floats:
    error = g(X[B] @ theta) - y[B]
    gradient = X[B].T @ error / len(B)
    return theta - alpha * gradient


def compute_hessian(theta: Floats, X: Floats) -> Floats:
    p = g(X @ theta)
    return X.T * (p * (1 - p)) @ X / len(X)


def update_hessian(H: Floats, s: Floats, d: Floats) -> Floats:
    Hs = H @ s
    H = H - np.outer(Hs, Hs) / (s @ Hs)
    return H + np.outer(d, d) / (s @ d)


def compute_l2_cost(theta: Floats, X: Floats, y: Floats, lam: float) -> float:
    w, m = theta[1:], len(y)
    penalty = lam / (2 * m) * (w @ w)
    return compute_cost(theta, X, y) + penalty


def standardize_inputs(inputs: Floats) -> Floats:
    centered = inputs - inputs.mean(axis=0)
    return centered / inputs.std(axis=0)


def compute_scores(Theta: Floats, X: Floats) -> Floats:
    return g(X @ Theta.T)


def predict_classes(H: Floats) -> Floats:
    return H.argmax(axis=1)


def compute_top_score(Theta: Floats, X: Floats) -> Floats:
    return g(X @ Theta.T).max(axis=1)


def compute_softmax(Theta: Floats, X: Floats) -> Floats:
    Z = X @ Theta.T
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)
