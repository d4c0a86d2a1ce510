"""The views' controls, and the reported faults. test_view_claims.py checks every sentence."""

import re

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils import compute_sample_weight

import playground as pg
from playground.data.dataset import Dataset
from playground.data.split_dataset import SplitDataset
from playground.ui.pages.tabs import VIEWS, resolve_view_id
from tests import oracles
from tests.shared_files import shared_file
from tests.ui.view_runner import RenderedView, create_experiment, get_trace, parse_number


def read_dataset(name, **options):
    return SplitDataset.from_dataset(pg.read(shared_file(name), **options))


def get_panel_titles(view):
    return [view.get_figure(f"panel-{index}")["layout"]["title"]["text"] for index in range(3)]


def test_a_view_that_does_not_apply_resolves_to_the_first_of_its_tab():
    assert resolve_view_id("one-vs-all", 2) == "confusion"
    assert resolve_view_id("one-vs-all", 3) == "one-vs-all"


@pytest.mark.parametrize(
    ("settings", "finding"),
    [
        ({}, "Too small a λ overfits"),
        ({"data": "line", "degree": 1, "rows": 2000}, "No λ overfits here"),
        ({"data": "xor", "degree": 1}, "The degree is too low for any λ"),
    ],
)
def test_three_fits_summary(settings, finding):
    assert finding in RenderedView("three-fits", create_experiment(**settings)).text


def test_panels_show_the_textbook_lambdas():
    experiment = create_experiment(read_dataset("ex2data2.txt"), standardize=False)
    titles = get_panel_titles(RenderedView("three-fits", experiment, panel_lams=(0.0, 1.0, 100.0)))
    expected = [
        ("0 · overfit", "0.2193"),
        ("1 · slightly underfit", "0.5290"),
        ("100 · underfit", "0.6865"),
    ]
    for title, (heading, cost) in zip(titles, expected, strict=True):
        assert f"λ = {heading}<" in title
        assert f"J = {cost}" in title


def test_panels_fit_a_lambda_between_the_stops():
    experiment = create_experiment()
    view = RenderedView("three-fits", experiment, panel_lams=(0.0123, 1.0, 1e6))
    assert view.get_field_numbers("panel-lams") == [0.0123, 1.0, 1e6]
    expected = oracles.compute_optimal_cost(*experiment.dataset.training, 6, 0.0123)
    assert f"J = {expected:.4f}" in get_panel_titles(view)[0]


def test_cross_validation_button_sets_the_lambda_of_least_loss():
    experiment = create_experiment()
    view = RenderedView("cross-validation", experiment)
    view.app.button("use-least").click()
    view.run()
    lam = view.changes["lam"]
    lams = [lam / 3, lam, lam * 3]
    assert pg.cross_validate(*experiment.dataset.non_test, lams, degree=6).best == lam


@pytest.mark.parametrize("view_id", [each for each in VIEWS if VIEWS[each].tab_id == "overfitting"])
def test_hidden_verdict_reveals_no_best_lambda(view_id):
    experiment = create_experiment(degree=4, rows=80, lam=7.0)
    view = RenderedView(view_id, experiment, show_verdict=False)
    labels = " ".join(each.label for each in view.app.button)
    assert not re.search(r"λ(,| is| =) \d", f"{view.text} {labels}")
    assert not re.search(r"overfit\b|underfit|good|least loss|best λ", str(view.components))
    if view_id == "three-fits":
        assert view.get_field_numbers("panel-lams") == [1e-6, 0.1, 1000]


def test_truth_marks_an_unconverged_model_apart_from_the_optimum():
    view = RenderedView("truth", create_experiment(optimizer="gd", learning_rate=1e-4))
    figure = view.get_figure("expected-loss")
    curve = get_trace(figure, "optimum at each λ")
    assert get_trace(figure, "current model")["y"][0] == pytest.approx(0.647, abs=0.005)
    assert curve["y"][curve["text"].index("1")] == pytest.approx(0.26, abs=0.01)


def test_coefficients_and_prediction_of_ex2data1():
    view = RenderedView("coefficients", create_experiment(read_dataset("ex2data1.txt")))
    view.app.button("textbook-fit").click()
    view.run()
    view = RenderedView(
        "coefficients",
        create_experiment(read_dataset("ex2data1.txt"), **view.changes),
        probe=(45, 85),
    )
    assert view.app.table[0].value["θ"].tolist() == ["−25.1613", "0.2062", "0.2015"]
    assert view.metrics["P(1)"] == "0.776"
    assert not view.app.button


@pytest.mark.parametrize("standardize", [False, True])
def test_displayed_products_add_up_to_the_score(standardize):
    view = RenderedView(
        "coefficients", create_experiment(data="cancer", standardize=standardize), probe=(15, 20)
    )
    table = view.app.table[0].value.set_index("term")
    total = table["θ × value"].map(parse_number).sum()
    assert total == pytest.approx(parse_number(view.metrics["θᵀx"]), abs=2e-3)
    assert table.loc["x₁²", "value"] == "225"


def test_coefficient_table_matches_the_textbook():
    dataset = read_dataset("Default.xlsx", x=["balance"], label="default")
    table = (
        RenderedView("coefficients", create_experiment(dataset, degree=1, lam=0.0))
        .app.table[0]
        .value
    )
    assert table.iloc[:, :5].to_numpy().tolist() == [
        ["intercept", "−10.6513", "0.3612", "−29.49", "\\<0.0001"],
        ["x: balance", "0.005499", "0.0002204", "24.95", "\\<0.0001"],
    ]


def test_probe_marker_lies_on_the_curve_of_one_input():
    view = RenderedView("coefficients", create_experiment(data="tumours"), probe=(7,))
    marker = view.get_figure("probe-plot")["data"][-1]
    assert marker["y"] == pytest.approx([float(view.metrics["P(malignant)"])], abs=6e-4)


def test_precision_and_recall_follow_the_threshold():
    experiment = create_experiment(threshold=0.8)
    X, y = experiment.dataset.validation
    is_predicted = experiment.fit.predict_proba(X)[:, 1] >= 0.8
    metrics = RenderedView("confusion", experiment).metrics
    assert metrics["Precision for “1”"] == f"{np.mean(y[is_predicted] == '1'):.1%}"
    assert metrics["Recall for “1”"] == f"{np.mean(is_predicted[y == '1']):.1%}"


@pytest.mark.parametrize(
    "settings",
    [
        {"penalty": "l1"},
        {"lam": 0.0, "class_weight": "balanced"},
        {"data": "iris", "penalty": "l1", "class_weight": "balanced"},
        {"data": "iris", "multiclass": "softmax"},
    ],
)
def test_scikit_learn_hint_fits_the_same_model(settings):
    experiment = create_experiment(**{"degree": 2, "lam": 4.0} | settings)
    code = re.search("`(.+)`", RenderedView("weights", experiment).text)[1]
    names = {
        "np": np,
        "LogisticRegression": LogisticRegression,
        "OneVsRestClassifier": OneVsRestClassifier,
    }
    X, y = experiment.dataset.training
    features = oracles.create_expansion(2).fit_transform(X)
    probabilities = eval(code, names).fit(features, y).predict_proba(features)
    assert probabilities == pytest.approx(experiment.fit.predict_proba(X), abs=2e-3)


def test_formula_includes_the_class_weights():
    dataset = SplitDataset.from_dataset(pg.generate("line", positive_share=0.1))
    experiment = create_experiment(dataset, degree=1, class_weight="balanced")
    formula = " ".join(each.value for each in RenderedView("weights", experiment).app.latex)
    X, y = dataset.training
    row_weights = compute_sample_weight("balanced", y)
    expected = log_loss(y, experiment.fit.predict_proba(X), sample_weight=row_weights)
    assert "c_i" in formula
    assert re.findall(r"\d\.\d{4}", formula)[0] == f"{expected:.4f}"


def test_views_list_only_the_selected_terms():
    experiment = create_experiment(data="circle", degree=2, terms=("x1^2", "x2^2"))
    terms = RenderedView("coefficients", experiment).app.table[0].value["term"]
    assert terms.tolist() == ["intercept", "x₁²", "x₂²"]
    assert RenderedView("weights", experiment).get_figure("weight-bars")["data"][0]["x"] == [
        "x₁²",
        "x₂²",
    ]
    assert "has 3 parameters" in RenderedView("landscape", experiment).text
    assert (
        "terms are too few" in RenderedView("three-fits", experiment.with_model(terms=("x1",))).text
    )


def create_dataset(X, y):
    X = np.array(X, dtype=float)
    data = Dataset(X, np.array(y, dtype=object), ("[a](b)", "<i>c")[: X.shape[1]])
    return SplitDataset.from_dataset(data, 0.3)


EDGE_CASES = {
    "two rows": (create_dataset([[0, 0], [1, 1]], ["*a*", "b"]), {"lam": 0.0}),
    "singleton class": (
        create_dataset([[0], [1], [2], [3], [9]], list("ababc")),
        {"penalty": "l1"},
    ),
    "constant inputs": (create_dataset([[1, 1]] * 6, list("ababab")), {}),
    "diverged": (None, {"rows": 20, "optimizer": "gd", "learning_rate": 1e6, "lam": 1e12}),
}


@pytest.mark.parametrize("name", EDGE_CASES)
def test_every_view_handles_degenerate_input(name):
    dataset, settings = EDGE_CASES[name]
    experiment = create_experiment(dataset, degree=2, **settings)
    for view_id in VIEWS:
        view = RenderedView(resolve_view_id(view_id, len(experiment.classes)), experiment)
        assert view.text or view.components or view.app.dataframe, view_id
        assert not re.search(r"\b(nan|(?<!np\.)inf)\b", f"{view.text} {view.metrics}"), view_id
