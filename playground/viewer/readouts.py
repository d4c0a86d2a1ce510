"""The scores of a model as text."""

from collections.abc import Sequence

from playground.analysis.metrics import Metrics, compute_precision_and_recall
from playground.i18n import translate
from playground.model.classifier import ModelStructure
from playground.plotting.formatting import format_loss
from playground.plotting.style import ACCENT_COLOR, MUTED_COLOR, SUCCESS_COLOR, format_label
from playground.utils.messages import Message
from playground.utils.typing import Integers
from playground.viewer.snapshots import Readout, Table

# By the name of the attribute of `SplitDataset` that holds the rows.
SPLIT_STYLES = {
    "training": (Message("training loss"), MUTED_COLOR),
    "validation": (Message("validation loss"), ACCENT_COLOR),
    "test": (Message("test loss"), SUCCESS_COLOR),
}
CONFUSION_CAPTIONS = {
    "training": Message("Confusion matrix, training rows"),
    "validation": Message("Confusion matrix, validation rows"),
}


def create_readouts(
    metrics_by_split: dict[str, Metrics], index: int, cost: float, structure: ModelStructure
) -> list[Readout]:
    """Return the readouts of the model at `index` in each `Metrics`, followed by its J."""
    readouts = []
    for split, (name, color) in SPLIT_STYLES.items():
        if metrics := metrics_by_split.get(split):
            detail = translate(
                "{accuracy:.1%} correct (baseline {baseline:.0%}) · F1 {f1:.2f}",
                accuracy=metrics.accuracy[index],
                baseline=metrics.baseline_accuracy,
                f1=metrics.f1[index],
            )
            loss = format_loss(metrics.loss[index])
            readouts.append(Readout(translate(name), loss, detail, color, has_scores=True))
        elif split == "validation":
            readouts.append(Readout(translate(name), "–", translate("no validation rows"), color))
    if structure.kind.averages_binary_costs:
        detail = translate("mean over the one-vs-all classifiers")
    else:
        detail = translate("loss + penalty")
    return [*readouts, Readout(translate("cost J"), format_loss(cost, 4), detail)]


def create_confusion_table(
    confusion: Integers, classes: Sequence[str], positive_index: int, split: str
) -> Table:
    """Return the confusion matrix of a binary model on the rows of `split`."""
    names = [format_label(label) for label in classes]
    precision, recall = (
        "–" if rate is None else f"{rate:.0%}"
        for rate in compute_precision_and_recall(confusion, positive_index)
    )
    header = ["", *(translate("predicted {label}", label=name) for name in names)]
    rows = [
        [translate("actual {label}", label=name), *(f"{count:,}" for count in counts)]
        for name, counts in zip(names, confusion, strict=True)
    ]
    footer = translate(
        "Class {label}: precision {precision}, recall {recall}",
        label=names[positive_index],
        precision=precision,
        recall=recall,
    )
    return Table(translate(CONFUSION_CAPTIONS[split]), [header, *rows], footer)
