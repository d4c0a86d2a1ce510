"""Time reading 100,000 rows and refusing oversized files: python -m tests.benchmarks.reading

pandas is given the dialect and the encoding, which `pg.read` has to detect.
"""

import io
import subprocess
import sys
import tempfile
import warnings
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from playground.data.limits import MAX_FILE_BYTES, MAX_ROWS
from playground.readers import read
from tests.benchmarks.timing import print_header, print_row, time_call

DIALECTS = {
    "Commas, UTF-8": {},
    "Semicolons, decimal commas, Windows-1252": {"sep": ";", "decimal": ",", "encoding": "cp1252"},
    "Tabs, UTF-16": {"sep": "\t", "encoding": "utf-16"},
    "Spaces": {"sep": " "},
}
# Prints the seconds to refuse a file, and the peak memory in MB of the whole process (Linux).
REFUSAL_PROGRAM = """
import re, sys, time
from playground.readers import read
start = time.perf_counter()
try:
    read(sys.argv[1])
except ValueError as error:
    peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
    print(f"{time.perf_counter() - start:.2f}", peak // 1024, str(error)[:50], sep="\\t")
"""


def create_table(extra_column_count=0):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(MAX_ROWS, 2 + extra_column_count))).add_prefix("x")
    return table.assign(drink=rng.choice(["café", "thé"], MAX_ROWS))


def create_million_row_workbook():
    template, result = io.BytesIO(), io.BytesIO()
    pd.DataFrame({"x": [1]}).to_excel(template, index=False)
    rows = "".join(
        f'<row r="{n}"><c><v>{n % 977}.5</v></c><c><v>{n % 89}</v></c><c><v>{n % 2}</v></c></row>'
        for n in range(1, 1_000_001)
    )
    with zipfile.ZipFile(template) as source, zipfile.ZipFile(result, "w", 8) as archive:
        for name in source.namelist():
            sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
            archive.writestr(name, sheet if name.endswith("sheet1.xml") else source.read(name))
    return result.getvalue()


def report_reading(name, table, write, read_with_pandas, options):
    file = io.BytesIO()
    write(table, file, index=False, **options)
    content = file.getvalue()
    with warnings.catch_warnings(action="ignore"):
        duration, data = time_call(partial(read, content))
    np.testing.assert_allclose(data.X, table.iloc[:, :2], rtol=1e-15)
    assert data.y.tolist() == table["drink"].tolist()
    pandas_duration, _ = time_call(lambda: read_with_pandas(io.BytesIO(content), **options))
    print_row(name, f"{len(content) / 2**20:.1f}", duration, pandas_duration)


def report_refusal(name, content):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "input")
        path.write_bytes(content)
        output = subprocess.check_output([sys.executable, "-c", REFUSAL_PROGRAM, path], text=True)
    print_row(name, *output.strip().split("\t"))


def main():
    print_header("Refused", "Seconds", "Peak MB", "Message")
    report_refusal("A million-row workbook", create_million_row_workbook())
    report_refusal("One 25 MB line", b"1," * (MAX_FILE_BYTES // 2))
    report_refusal("A 25 MB CSV of 3 million rows", b"1.5,2,a\n" * (MAX_FILE_BYTES // 8))
    print_header(f"{MAX_ROWS:,} rows", "MB", "`pg.read` (ms)", "pandas (ms)")
    for name, options in DIALECTS.items():
        report_reading(name, create_table(), pd.DataFrame.to_csv, pd.read_csv, options)
    report_reading("Commas, 12 columns", create_table(9), pd.DataFrame.to_csv, pd.read_csv, {})
    read_excel = partial(pd.read_excel, engine="calamine")
    report_reading("Excel workbook", create_table(), pd.DataFrame.to_excel, read_excel, {})


if __name__ == "__main__":
    main()
