"""The view of the Data tab."""

import pandas as pd
import streamlit as st

from playground.data.dataset import TRAINING, VALIDATION
from playground.data.examples import EXAMPLES
from playground.export.points_csv import create_prediction_table
from playground.i18n import translate, translate_plural
from playground.plotting.style import format_label
from playground.ui.pages.tabs.common import ViewContext

MAX_DISPLAYED_ROW_COUNT = 1000


def render_rows(context: ViewContext) -> None:
    experiment = context.experiment
    dataset = experiment.dataset.without_test_rows  # their predictions would reveal the test score
    if example := EXAMPLES.get(experiment.config.data.name):
        st.text(translate(example.credit))
    table_column, count_column = st.columns([2, 1])
    with table_column:
        displayed = dataset.take_first(MAX_DISPLAYED_ROW_COUNT)
        table = create_prediction_table(displayed, experiment.fit.last_step, experiment.threshold)
        label_column, split_column, prediction_column = table.columns[dataset.data.X.shape[1] :][:3]
        split_names = {TRAINING: translate("training"), VALIDATION: translate("validation")}
        table[split_column] = table[split_column].map(split_names)
        class_names = {label: format_label(label) for label in dataset.class_counts}
        for column in (label_column, prediction_column):
            table[column] = table[column].map(class_names)
        names = [
            *dataset.data.columns,
            dataset.data.label,
            translate("split"),
            translate("predicted class"),
        ]
        names = [
            *map(format_label, names),
            *(f"P({class_names[each]})" for each in experiment.classes),
        ]
        labels = dict(zip(table.columns, names, strict=True))
        st.dataframe(table, hide_index=True, column_config=labels)
        if len(dataset.row_ids) > MAX_DISPLAYED_ROW_COUNT:
            st.caption(
                translate(
                    "The first {count:,} of {total:,} rows. The CSV download has them all.",
                    count=MAX_DISPLAYED_ROW_COUNT,
                    total=len(dataset.row_ids),
                )
            )
        if test_count := len(experiment.dataset.test.y):
            st.caption(
                translate_plural(
                    "{count:,} test row is not listed.",
                    "{count:,} test rows are not listed.",
                    test_count,
                )
            )
    with count_column:
        counts = [(format_label(label), *counts) for label, counts in dataset.class_counts.items()]
        columns = [translate("class"), translate("training"), translate("validation")]
        st.dataframe(pd.DataFrame(counts, columns=columns), hide_index=True)
        if skipped := dataset.data.skipped:
            st.caption(
                translate_plural(
                    "{count:,} row of the file was skipped:",
                    "{count:,} rows of the file were skipped:",
                    len(skipped),
                )
            )
            reasons = [(row, translate(reason)) for row, reason in skipped]
            columns = [translate("row"), translate("reason")]
            st.dataframe(pd.DataFrame(reasons, columns=columns), hide_index=True)
