"""Results in; Plotly figures (as plain dicts), frames and sentences out."""
