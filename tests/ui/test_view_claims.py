"""Every view, on every data set with both penalties: each claim against independent values.

Each combination gets one λ of `LAMBDAS` in rotation, and the two slowest views get one penalty per
data set, in alternation. Set ALL_COMBINATIONS=1 to run the full product.
"""

import json
import os
import re
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from sklearn import metrics

import playground as pg
from playground.analysis.resampling import draw_samples
from playground.data.examples import EXAMPLES
from playground.data.generators import GENERATORS
from playground.data.split import assign_stratified_folds
from playground.data.split_dataset import SplitDataset
from playground.ui.pages.tabs import VIEWS
from playground.ui.pages.tabs.resampling import encode_variance_series
from tests.analysis.reference import ReferenceModel, cross_validate, generate_new_rows
from tests.ui.view_runner import (
    RenderedView,
    create_experiment,
    get_trace,
    is_on_chart,
    parse_figure,
    parse_number,
)

LAMBDAS = (0.0, 1e-4, 0.01, 0.1, 1.0, 32.0, 3200.0)
DEGREE, ROW_COUNT = 2, 100


@dataclass(frozen=True)
class Case:
    name: str
    penalty: str
    lam: float

    @property
    def experiment(self):
        settings = {"degree": DEGREE, "lam": self.lam, "penalty": self.penalty}
        return create_experiment(load_dataset(self.name), **settings)

    @property
    def has_optimum(self):
        return self.experiment.fit.status == "converged"

    @cache  # noqa: B019
    def fit_reference(self, lam=None, degree=DEGREE):
        lam = self.lam if lam is None else lam
        return ReferenceModel(*load_dataset(self.name).training, degree, lam, self.penalty)

    @cache  # noqa: B019
    def compute_fold_losses(self, lam, degree=DEGREE):
        X, y = load_dataset(self.name).non_test
        return cross_validate(X, y, assign_stratified_folds(y, 5), degree, lam, self.penalty)

    def compute_unseen_loss(self, lam, degree=DEGREE):
        if self.name in GENERATORS:
            return self.fit_reference(lam, degree).compute_loss(*generate_new_rows(self.name))
        return self.compute_fold_losses(lam, degree).mean()


@cache
def load_dataset(name):
    if name in GENERATORS:
        data = pg.generate(name, rows=ROW_COUNT, seed=5)
    else:
        data = EXAMPLES[name].load()
        rows = np.flatnonzero(np.isin(data.y, data.classes[:4]))
        data = data.select_rows(np.random.RandomState(0).permutation(rows)[:ROW_COUNT])
    return SplitDataset.from_dataset(data, 0.3, seed=5)


def approx_loss(value):
    """The tolerance covers the oracle's Monte Carlo error."""
    return pytest.approx(value, abs=0.012, rel=0.06)


def check_three_fits(view, case):
    losses = {lam: case.compute_unseen_loss(lam) for lam in (0.001, 0.1, 1.0, 10.0, 1000.0)}
    least = min(losses.values())
    if numbers := view.find_numbers("is #, and degree # does clearly better"):
        assert numbers[0] <= least + 0.012
        higher = [case.compute_unseen_loss(lam, int(numbers[1])) for lam in (0.01, 0.1, 1.0)]
        assert min(higher) < least - 0.03
    elif numbers := view.find_numbers("guessing: the least loss on new rows is #, against #"):
        assert least > numbers[1] - 0.04
    elif numbers := view.find_numbers("by at most #"):
        assert max(losses.values()) - least <= numbers[0] + 0.005
    else:
        if numbers := view.find_numbers("and # at the best λ, #"):
            loss, lam = numbers
            assert "No λ overfits" in view.text
            assert all(losses[each] < loss + 0.04 for each in losses if each < lam)
        else:
            lam, loss = view.find_numbers("The best λ is #, with a loss of #")
            assert case.experiment.diagnosis.loss[:20].max() > loss - 0.01
        assert loss == approx_loss(case.compute_unseen_loss(lam))
        assert loss < least + 0.03
    for index in range(3):
        title = view.get_figure(f"panel-{index}")["layout"]["title"]["text"]
        (lam,), (training,) = (view.find_numbers(each, title) for each in ("λ = #", "loss #"))
        if lam < 1e-3:
            continue  # the oracle is not accurate there
        reference, rows = case.fit_reference(lam), load_dataset(case.name).training
        assert training == pytest.approx(reference.compute_loss(*rows), abs=3e-3)
        assert view.find_numbers("J = #", title) == pytest.approx([reference.cost], abs=1e-4)
        unseen = parse_number(re.search(r"(?:expected|cross-validation) ([\d.]+)", title)[1])
        assert unseen == approx_loss(case.compute_unseen_loss(lam))
        if "· good" in title:
            assert unseen < least + 0.045
        elif "overfit" in title or "underfit" in title:
            assert unseen > case.experiment.diagnosis.least_loss + 0.009
            assert ("overfit" in title) == (lam < case.experiment.diagnosis.best_lam)


def check_cross_validation(view, case):
    curve = get_trace(view.get_figure("cross-validation"), "mean ± 1 standard error")
    drawn = dict(zip(map(parse_number, curve["text"]), curve["y"], strict=True))
    assert drawn[1.0] == pytest.approx(case.compute_fold_losses(1.0).mean(), abs=2e-3)
    if numbers := view.find_numbers("least at λ = #, and λ = #"):
        least, simplest = numbers
        assert drawn[least] <= min(loss for lam, loss in drawn.items() if lam)
        error = case.compute_fold_losses(max(least, 1e-4)).std(ddof=1) / np.sqrt(5)
        assert drawn[simplest] <= drawn[least] + error + 2e-3
        assert all(drawn[lam] > drawn[least] + error - 2e-3 for lam in drawn if lam > simplest)
    else:
        assert "Every λ is within one standard error" in view.text
        assert np.ptp(curve["y"]) < 0.1


def check_degree_map(view, case):
    loss, degree, lam = view.find_numbers("least (#) at degree # and λ = #")
    lowest, tolerance = view.find_numbers("Degree # comes within #") or (degree, 0.02)
    cells = np.array(view.get_figure("degree-map")["data"][0]["z"])
    assert loss == pytest.approx(cells.min(), abs=6e-4)
    assert lowest == 1 + np.flatnonzero(cells.min(axis=1) <= cells.min() + tolerance)[0]
    if lam >= 1e-3:
        assert loss == approx_loss(case.compute_unseen_loss(lam, int(degree)))


def check_variance(view, case):
    first, first_lam, least, lam = view.find_numbers(
        "disagree on #% of the points at λ = #, and on the fewest, #%, at λ = #"
    )
    slider = json.loads(view.components["variance"]["spec"])["sliders"][0]
    curve = parse_figure(json.loads(slider["chart"]["json"])["figure"])["data"][0]
    assert [first, least] == pytest.approx([100 * curve["y"][0], 100 * min(curve["y"])], abs=0.051)
    assert 10 ** curve["x"][np.argmin(curve["y"])] == pytest.approx(lam)
    assert first_lam == 1e-6
    dataset = load_dataset(case.name)
    predictions = [
        ReferenceModel(*rows, DEGREE, 1.0, case.penalty).predict(dataset.data.X)
        for rows in draw_samples(dataset)
    ]
    expected = np.mean([np.mean(a != b) for a, b in combinations(predictions, 2)])
    assert curve["y"][list(curve["x"]).index(0)] == pytest.approx(expected, abs=3e-3)
    series = json.loads(encode_variance_series(case.experiment))
    for snapshot in series["snapshots"]:
        lines = [series["assets"][line["points"]] for line in snapshot["frame"]["lines"]]
        missing = view.find_numbers("no boundary in view: # of #", snapshot["status_text"])
        assert (missing or [0, 30]) == [lines.count(""), len(lines)]


def check_truth(view, case):
    if case.name not in GENERATORS:
        assert "Only generated data" in view.text
        return
    loss, bayes_loss = view.find_numbers("expected loss is #. No model can do better than #")
    figure = view.get_figure("expected-loss")
    assert get_trace(figure, "current model")["y"] == pytest.approx([loss], abs=6e-4, rel=5e-3)
    assert is_on_chart(figure, loss)
    X, y = (each[:5000] for each in generate_new_rows(case.name))
    probabilities = pg.generate(case.name).true_probability(X)
    assert bayes_loss == pytest.approx(metrics.log_loss(y, probabilities), abs=0.02)
    assert bayes_loss <= min(get_trace(figure, "optimum at each λ")["y"]) + 6e-4
    if case.has_optimum:
        losses = case.fit_reference().compute_row_losses(*generate_new_rows(case.name))
        standard_error = losses.std() / np.sqrt(len(losses))
        assert loss == pytest.approx(losses.mean(), abs=4 * standard_error + 1e-3)


def check_learning_curve(view, case):
    _, first_training, first_unseen, _, last_training, last_unseen = view.find_numbers(
        "With # rows, the loss is # on the training rows and # on new rows. With #, it is # and #"
    )
    figure = view.get_figure("learning-curve")
    unseen = get_trace(figure, "expected" if case.name in GENERATORS else "cross-validation")["y"]
    assert [unseen[0], unseen[-1]] == pytest.approx([first_unseen, last_unseen], abs=1e-3, rel=5e-3)
    for value in (first_training, first_unseen, last_training, last_unseen):
        assert is_on_chart(figure, value)
    if "half as wide" in view.text:
        assert abs(last_unseen - last_training) < (first_unseen - first_training) / 2 + 1e-3
        assert last_unseen < first_unseen
    if numbers := view.find_numbers("differ by at most #"):
        assert np.abs(np.subtract(unseen, get_trace(figure, "training")["y"])).max() <= numbers[0]
    if case.name not in GENERATORS and case.lam >= 0.01:
        assert last_unseen == approx_loss(np.median(case.compute_fold_losses(case.lam)))


def is_optimal_at_zero(view, case):
    if "already optimal" not in view.text:
        return False
    assert case.fit_reference().cost == pytest.approx(np.log(2), abs=2e-6)
    return True


def check_race(view, case):
    if is_optimal_at_zero(view, case):
        return
    figure, table = view.get_figure("race"), view.app.table[0].value
    if not case.has_optimum:
        assert "no winner" in view.text
        assert "reached" not in set(table["result"])
        assert not figure["layout"]["shapes"]
        return
    crossings = {
        trace["name"]: trace["x"][-1] for trace in figure["data"] if trace["y"][-1] <= 1.0001e-6
    }
    names, count = re.search(r"J\*: (.+) \((\d+)\)", view.text).groups()
    assert int(count) == min(crossings.values())
    assert names.split(", ") == [name for name in crossings if crossings[name] == int(count)]
    reached = table[table["result"] == "reached"]
    assert reached["steps"].map(parse_number).to_dict() == crossings
    assert case.experiment.benchmark.optimal_cost <= case.fit_reference().cost + 1e-6


def check_landscape(view, case):
    figure = view.get_figure("landscape")
    assert (figure["data"][-1]["text"] == ["optimum"]) == case.has_optimum
    assert ("not a proven optimum" in view.text) != case.has_optimum
    reference = case.fit_reference()
    assert view.find_numbers("has # parameters") == [
        reference.weights.size + len(reference.weights)
    ]
    if case.has_optimum:
        assert -1e-5 < np.min(figure["data"][0]["customdata"]) - reference.cost < 0.02


def check_learning_rates(view, case):
    if is_optimal_at_zero(view, case):
        return
    costs, rates = {}, {}
    for key in view.components:
        figure = view.get_figure(key)
        behavior, rate = re.search(r">(.+): α = (.+)<", figure["layout"]["title"]["text"]).groups()
        costs[behavior], rates[behavior] = np.array(figure["data"][0]["y"]), parse_number(rate)
        assert len(figure["data"]) == 1 + case.has_optimum
    assert list(rates.values()) == sorted(rates.values())
    assert np.diff(costs["Steady descent"]).max() < 1e-8
    assert costs["Too slow"][-1] > costs["Steady descent"][-1] + 1e-6
    if "Oscillating" in costs:
        changes = np.diff(costs["Oscillating"])
        assert min((changes > 0).sum(), (changes < 0).sum()) >= 15
    if case.penalty == "l2" and case.lam:
        (limit,) = view.find_numbers("above α = #")
        row_count = len(load_dataset(case.name).training.y)
        assert limit == pytest.approx(2 * row_count / case.lam, rel=5e-3)
        assert (np.diff(costs["Diverging"])[-5:] > 0).all()
    else:
        assert "Diverging" not in costs


def check_coefficients(view, case):
    table, score = view.app.table[0].value, parse_number(view.metrics["θᵀx"])
    assert table["θ × value"].map(parse_number).sum() == pytest.approx(score, abs=4e-4)
    values = [parse_number(each) for each in list(view.metrics.values())[:-1]]
    if len(case.experiment.classes) > 2:
        assert values[1] / values[2] == pytest.approx(values[3], abs=1.1e-3)
    if case.has_optimum and case.lam >= 0.01:
        point, reference = (
            [view.get_field_numbers("probe-field")],
            case.fit_reference(),
        )
        assert score == pytest.approx(reference.compute_scores(point)[0, 0], abs=0.01, rel=0.01)
        probabilities = np.exp(reference.compute_log_probabilities(point)[0])
        assert values[-1] == pytest.approx(probabilities[int(len(probabilities) == 2)], abs=2e-3)
    assert ("not a proven optimum" in view.text) != case.has_optimum


def check_weights(view, case):
    loss, penalty, cost = map(float, re.findall(r"\d\.\d{4}", view.app.latex[-1].value))
    assert loss + penalty == pytest.approx(cost, abs=1.1e-4)
    if not case.has_optimum or case.lam < 0.01:
        return
    reference = case.fit_reference()
    assert [penalty, cost] == pytest.approx([reference.penalty_term, reference.cost], abs=2e-4)
    if case.penalty == "l2":
        norm = np.linalg.norm(reference.weights)
        assert view.find_numbers("‖w‖ = #") == pytest.approx([norm], rel=6e-3)
    else:
        expected = [np.count_nonzero(reference.weights[0]), reference.weights.shape[1]]
        assert view.find_numbers("Nonzero weights: # of #") == expected


def check_surface(view, case):
    if load_dataset(case.name).data.X.shape[1] == 1:
        assert "no surface" in view.text
    elif case.has_optimum and case.lam >= 0.01:
        surface = view.get_figure("surface")["data"][0]
        logs = case.fit_reference().compute_log_probabilities(
            [[surface["x"][35], surface["y"][20]]]
        )
        expected = np.exp(logs[0, int(logs.shape[1] == 2)])
        assert surface["z"][20][35] == pytest.approx(expected, abs=5e-3)


def check_confusion(view, case):
    X, y = load_dataset(case.name).validation
    predicted = case.experiment.fit.last_step.predict(X)
    assert view.find_numbers("# of # validation rows") == [np.sum(predicted == y), len(y)]
    expected = {
        "Accuracy": f"{metrics.accuracy_score(y, predicted):.1%}",
        "Majority-class baseline": f"{np.unique(y, return_counts=True)[1].max() / len(y):.1%}",
    }
    if label := case.experiment.positive:
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            y, predicted, pos_label=label, average="binary", zero_division=0
        )
        expected[f"Precision for “{label}”"] = f"{precision:.1%}" if label in predicted else "–"
        expected |= {f"Recall for “{label}”": f"{recall:.1%}", f"F1 for “{label}”": f"{f1:.3f}"}
    else:
        expected["Macro F1"] = f"{metrics.f1_score(y, predicted, average='macro'):.3f}"
    assert view.metrics == expected


def check_one_vs_all(view, case):
    titles = [view.get_figure(key)["layout"]["title"]["text"] for key in view.components]
    assert titles == [f"<b>{label}</b> vs. rest" for label in case.experiment.classes]


def check_class_scores(view, case):
    assert sum(view.get_figure("scores-softmax")["data"][0]["y"]) == pytest.approx(1)
    if case.has_optimum and case.lam >= 0.01:
        point = [view.get_field_numbers("probe-field")]
        expected = 1 / (1 + np.exp(-case.fit_reference().compute_scores(point)[0]))
        assert view.get_figure("scores-ovr")["data"][0]["y"] == pytest.approx(expected, abs=5e-3)


def check_rows(view, case):
    table, counts = (each.value for each in view.app.dataframe)
    assert len(table) == counts[["training", "validation"]].to_numpy().sum() == ROW_COUNT


def list_cases(view_id):
    pairs = product([*GENERATORS, *EXAMPLES], ["l2", "l1"])
    if os.environ.get("ALL_COMBINATIONS"):
        return [Case(*pair, lam) for pair, lam in product(pairs, LAMBDAS)]
    cases = [Case(*pair, LAMBDAS[index % len(LAMBDAS)]) for index, pair in enumerate(pairs)]
    return cases[::4] + cases[3::4] if view_id in ("degree-map", "variance") else cases


@pytest.mark.parametrize(
    ("case", "view_id"),
    [
        pytest.param(case, view_id, id=f"{view_id}-{case.name}-{case.penalty}-{case.lam:g}")
        for view_id, view in VIEWS.items()
        for case in list_cases(view_id)
        if len(load_dataset(case.name).class_counts) >= view.min_class_count
    ],
)
def test_claims_match_independent_values(case, view_id):
    view = RenderedView(view_id, case.experiment)
    assert not re.search(r"\b(nan|inf)\b", view.text.replace("np.inf", ""))
    globals()[f"check_{view_id.replace('-', '_')}"](view, case)
