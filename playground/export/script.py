"""fit.py: a scikit-learn script that finds the same optimum.

It reads the CSV download by column index, so none of the user's text enters the code.
"""

from pathlib import Path

import numpy as np

from playground.experiment.experiment import Experiment
from playground.export.points_csv import CSV_FILENAME
from playground.model.features import PolynomialTransform
from playground.model.terms import get_term_names
from playground.optimizers.state import Status

SCRIPT_FILENAME = "fit.py"
MAX_CONDITION_NUMBER = 1e9  # beyond it, scikit-learn's Newton solver warns or stops early

TEMPLATE = '''\
"""From Logistic Playground: degree {degree}, {penalty} penalty, lambda = {lam:g}.

Put {csv_filename}, from the same Download menu, beside this file. It needs pandas and
scikit-learn 1.8 or later.
"""

{imports}

VERSION = tuple(int(part) for part in sklearn.__version__.split(".")[:2])
if VERSION < (1, 8):
    raise SystemExit(f"This script needs scikit-learn 1.8 or later, not {{sklearn.__version__}}.")

table = pd.read_csv(Path(__file__).with_name("{csv_filename}"), dtype=str, keep_default_na=False)
X = table.iloc[:, :{input_count}].astype(float).to_numpy()
y = table.iloc[:, {input_count}].to_numpy()
split = table.iloc[:, {split_index}].to_numpy()
training = split == "training"

{classifier}
model = make_pipeline(
{steps}
)
model.fit(X[training], y[training])

probabilities = model.predict_proba(X)
{prediction}
for name in ("training", "validation", "test"):
    if (split == name).any():
        print(f"{{name.capitalize()}} accuracy: {{(predicted == y)[split == name].mean():.1%}}")
{note}'''

STANDARD_CLASSIFIER = """\
# alpha is lambda. Before scikit-learn 1.10 the parameter was C, which is 1 / lambda.
strength = {{"alpha": {lam!r}}} if VERSION >= (1, 10) else {{"C": {inverse}}}
# The default tolerance stops early, which acts as an additional penalty.
classifier = LogisticRegression(
    **strength, solver="newton-cholesky", tol=1e-10, max_iter=1000{class_weight}
)"""

THRESHOLD_PREDICTION = """\
positive = list(model.classes_).index(y[{row}])  # this row is of the positive class
is_positive = probabilities[:, positive] >= {threshold!r}
predicted = model.classes_[np.where(is_positive, positive, 1 - positive)]"""

# Each import is included if the rest of the script uses its name.
IMPORTS = {
    "Path": "from pathlib import Path",
    "Any": "from typing import Any",
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "sklearn.": "import sklearn",
    "log_softmax": "from scipy.special import log_softmax",
    "BaseEstimator": "from sklearn.base import BaseEstimator, ClassifierMixin",
    "LogisticRegression": "from sklearn.linear_model import LogisticRegression",
    "OneVsRestClassifier": "from sklearn.multiclass import OneVsRestClassifier",
    "make_pipeline": "from sklearn.pipeline import make_pipeline",
    "FunctionTransformer": "from sklearn.preprocessing import FunctionTransformer",
    "PolynomialFeatures": "from sklearn.preprocessing import PolynomialFeatures",
    "StandardScaler": "from sklearn.preprocessing import StandardScaler",
    "compute_sample_weight": "from sklearn.utils.class_weight import compute_sample_weight",
    "threadpool_limits": "from threadpoolctl import threadpool_limits",
}


def create_script(experiment: Experiment) -> str:
    """Return the source of a script that fits `experiment`'s model to its CSV download."""
    config, structure = experiment.model_config, experiment.fit.structure
    steps = _format_feature_steps(structure.features, config.standardize)
    is_one_vs_all = structure.kind.averages_binary_costs
    steps.append("OneVsRestClassifier(classifier)," if is_one_vs_all else "classifier,")
    prediction = "predicted = model.predict(X)"
    if experiment.threshold != 0.5:
        row = int((experiment.dataset.data.y == experiment.positive).argmax())
        prediction = THRESHOLD_PREDICTION.format(row=row, threshold=float(experiment.threshold))
    fields = {
        "degree": config.degree,
        "penalty": config.penalty.upper(),
        "lam": experiment.lam,
        "csv_filename": CSV_FILENAME,
        "input_count": structure.features.input_count,
        "split_index": structure.features.input_count + 1,
        "classifier": _format_classifier(experiment),
        "steps": "\n".join(f"    {step}" for step in steps),
        "prediction": prediction,
        "note": _format_note(experiment),
    }
    body = TEMPLATE.format(imports="", **fields)
    imports = "\n".join(statement for name, statement in IMPORTS.items() if name in body)
    return TEMPLATE.format(imports=imports.replace("\nimport", "\n\nimport", 1), **fields)


def _format_feature_steps(features: PolynomialTransform, standardize: bool) -> list[str]:
    steps = [f"PolynomialFeatures({features.degree}, include_bias=False),"]
    indices = np.flatnonzero(features.term_mask[1:]).tolist()
    if not features.term_mask.all():
        names = get_term_names(features.input_count, features.degree)
        steps.append(f"# The terms that are kept: {', '.join(names[i] for i in indices)}")
        columns = f"terms[:, {indices}]" if indices else "0 * terms"
        steps.append(f"FunctionTransformer(lambda terms: {columns}),")
    if not standardize:
        return steps
    if features.centered_inputs.all():
        return ["StandardScaler(),", *steps, "StandardScaler(),"]
    is_centered = features.centered_inputs.tolist()
    return [
        "# An input is centered only if that cannot reintroduce a dropped term.",
        f"FunctionTransformer(lambda x: x - X[training].mean(axis=0) * {is_centered}),",
        "StandardScaler(with_mean=False),",
        *steps,
        "StandardScaler(),",
    ]


def _format_classifier(experiment: Experiment) -> str:
    config, lam = experiment.model_config, float(experiment.lam)
    class_weight = f', class_weight="{config.class_weight}"' if config.class_weight else ""
    is_l1 = config.penalty == "l1" and lam > 0
    if not is_l1 and _is_well_conditioned(experiment):
        inverse = f"1 / {lam!r}" if lam else "1e100"  # scikit-learn 1.8 warns on an infinite C
        return STANDARD_CLASSIFIER.format(lam=lam, inverse=inverse, class_weight=class_weight)
    source = Path(__file__).with_name("script_solver.py").read_text("utf-8")
    definition = source[source.index("\nclass ") :]
    arguments = f"lam={lam!r}, is_l1={is_l1}{class_weight}"
    return f"{definition}\n\nclassifier = NewtonClassifier({arguments})"


def _is_well_conditioned(experiment: Experiment) -> bool:
    """Estimate the condition number of the Hessian from its Gram matrix and λ."""
    features = experiment.fit.structure.features
    design = features.transform(experiment.dataset.training.X)[features.term_mask]
    eigenvalues = np.linalg.eigvalsh(design @ design.T / 4)
    # Near separation, the loss contributes almost no curvature.
    smallest = experiment.lam or 1e-4 * eigenvalues[0]
    # Unpenalized softmax is singular, because a shift of all its weight vectors has no effect.
    is_singular = experiment.lam == 0 and not experiment.fit.structure.kind.scores_are_log_odds
    has_unique_optimum = not is_singular and experiment.optimum.status != Status.SEPARABLE
    return has_unique_optimum and eigenvalues[-1] < MAX_CONDITION_NUMBER * smallest


def _format_note(experiment: Experiment) -> str:
    if experiment.optimum.status == Status.SEPARABLE:
        note = "The classes are separable, so lambda = 0 has no optimum, and results can differ."
    elif experiment.fit.status != Status.CONVERGED:
        note = (
            f"The page showed a fit that had not converged (status: {experiment.fit.status}). "
            f"This script finds the optimum, so its predictions differ from {CSV_FILENAME}."
        )
    else:
        return ""
    return f'print("{note}")\n'
