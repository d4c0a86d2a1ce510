import numpy as np
import pytest
from sklearn import metrics as oracle

import playground as pg
from playground.analysis import metrics


@pytest.mark.parametrize(("classes", "multiclass"), [(2, "ovr"), (4, "ovr"), (4, "softmax")])
def test_metrics_match_scikit_learn(classes, multiclass):
    data = pg.generate("blobs", rows=3000, noise=0.5, classes=classes)
    fit = pg.fit(data.X, data.y, degree=2, multiclass=multiclass)
    predicted = fit.predict(data.X)
    scores = metrics.compute_metrics(fit.structure, [fit.weights], data.X, data.y)
    assert scores.loss[0] == pytest.approx(oracle.log_loss(data.y, fit.predict_proba(data.X)))
    assert scores.accuracy[0] == oracle.accuracy_score(data.y, predicted)
    counts = metrics.compute_confusion_matrix(
        fit.structure.encode_labels(data.y), fit.structure.encode_labels(predicted), classes
    )
    assert (counts == oracle.confusion_matrix(data.y, predicted)).all()
    precision, recall, *_ = oracle.precision_recall_fscore_support(data.y, predicted)
    assert metrics.compute_precision_and_recall(counts, 1) == (precision[1], recall[1])


def test_roc_with_tied_scores():
    random = np.random.default_rng(0)
    positive = random.random(300) < 0.3
    scores = np.round(positive + random.normal(size=300))
    curve = metrics.compute_roc_curve(positive, scores)
    false_rate, true_rate, _ = oracle.roc_curve(positive, scores, drop_intermediate=False)
    assert curve.false_positive_rate == pytest.approx(false_rate)
    assert curve.true_positive_rate == pytest.approx(true_rate)
    assert curve.area == pytest.approx(oracle.roc_auc_score(positive, scores))
