"""Measure the server's memory under large uploads (Linux): python -m tests.benchmarks.uploads

Three visitors each upload a different 24 MB file. One then replaces it three times, and one
reloads.
"""

import re
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd

from tests.benchmarks.timing import print_header, print_row
from tests.browser.harness import launch_chromium, open_url, start_server, wait_until_idle

TIMEOUT_MS = 180_000


def create_file(seed):
    table = pd.DataFrame(np.random.default_rng(seed).normal(size=(100_000, 12))).add_prefix("x")
    return table.assign(label=(table["x0"] > table["x2"]) * 1).to_csv(index=False).encode()


def get_resident_megabytes(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def wait_until_stored(page, path):
    page.get_by_role("combobox", name="Label").wait_for(timeout=TIMEOUT_MS)
    page.wait_for_function(
        """(digest) => document.querySelector(".pg-storage")?.dataset.state === "idle"
          && sessionStorage.getItem("logistic-playground")?.includes(digest)""",
        arg=sha256(path.read_bytes()).hexdigest(),
        timeout=TIMEOUT_MS,
    )
    wait_until_idle(page, TIMEOUT_MS)


def main():
    with start_server() as server, launch_chromium() as browser, TemporaryDirectory() as directory:
        pages = [browser.new_page() for _ in range(3)]
        for page in pages:
            open_url(page, f"{server.url}/?degree=1&hide=tabs")
        print_header("After", "Seconds", "Server MB")
        print_row("Three visits", "", get_resident_megabytes(server.pid))
        for seed, page in enumerate(pages + [pages[0]] * 3):
            path = Path(directory, f"file{seed}.csv")
            path.write_bytes(create_file(seed))
            start_time = perf_counter()
            page.locator('input[type="file"]').set_input_files(path)
            wait_until_stored(page, path)
            seconds = perf_counter() - start_time
            print_row(f"Upload {seed + 1}", seconds, get_resident_megabytes(server.pid))
        start_time = perf_counter()
        pages[1].reload()
        wait_until_stored(pages[1], Path(directory, "file1.csv"))
        print_row("A reload", perf_counter() - start_time, get_resident_megabytes(server.pid))


if __name__ == "__main__":
    main()
