"""What the benchmarks share: a timer, Markdown table output and the baseline app."""

from pathlib import Path
from statistics import median
from time import perf_counter

TYPICAL_APP = Path(__file__).with_name("typical_app.py")


def time_call(function, repeat_count=3):
    """Return the median time in milliseconds, and the last result."""
    times = []
    for _ in range(repeat_count):
        start_time = perf_counter()
        result = function()
        times.append(1000 * (perf_counter() - start_time))
    return median(times), result


def print_header(*names):
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def print_row(*cells):
    texts = (f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)
