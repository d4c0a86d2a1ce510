"""A server on loopback under load: python -m tests.benchmarks.room [class] [memory] [worst]"""

import asyncio
import random
import sys
from time import perf_counter

import numpy as np
import psutil

from tests.benchmarks.client import connect_client
from tests.benchmarks.timing import TYPICAL_APP, print_header, print_row
from tests.browser.harness import start_server

STUDENT_COUNT = 30
INTERVAL_SECONDS = 3.0
NEW_DEGREES = [1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12]
HEAVY_QUERY = "data=blobs&classes=10&rows=100000&degree=12"


async def simulate_student(server, seed, fetches_deferred):
    """Change the degree every `INTERVAL_SECONDS`, each time to one that is new for this seed."""
    generator = random.Random(seed)
    async with connect_client(server, f"seed={seed}") as client:
        await asyncio.sleep(INTERVAL_SECONDS * seed / STUDENT_COUNT)
        await client.run_script()
        await asyncio.sleep(generator.uniform(0, INTERVAL_SECONDS))
        waits = []
        for degree in generator.sample(NEW_DEGREES, len(NEW_DEGREES)):
            run_ms = await client.run_script(degree)
            total_ms = await client.fetch_deferred() if fetches_deferred else run_ms
            waits.append((run_ms, total_ms))
            await asyncio.sleep(max(INTERVAL_SECONDS - total_ms / 1000, 0))
        return waits, client.error_count


async def load_page(server, query):
    """Return the error count of one run with all its deferred results."""
    async with connect_client(server, query) as client:
        await client.run_script()
        await client.fetch_deferred()
        return client.error_count


def get_cpu_ms(server):
    return 1000 * sum(psutil.Process(server.pid).cpu_times()[:2])


def get_memory_mb(server):
    return psutil.Process(server.pid).memory_info().rss / 2**20


async def simulate_class(server, fetches_deferred=False, has_heavy_job=False):
    await load_page(server, "seed=999")  # the first visit pays for imports
    start_cpu_ms = get_cpu_ms(server)
    heavy_job = asyncio.create_task(load_page(server, HEAVY_QUERY)) if has_heavy_job else None
    seeds = range(1, STUDENT_COUNT + 1)
    results = await asyncio.gather(*(simulate_student(server, s, fetches_deferred) for s in seeds))
    if heavy_job:
        heavy_job.cancel()
    cpu_ms = (get_cpu_ms(server) - start_cpu_ms) / (STUDENT_COUNT * (len(NEW_DEGREES) + 1))
    waits = np.concatenate([waits for waits, _ in results])
    percentiles = np.percentile(waits, [50, 95], axis=0).T.ravel().tolist()
    return *percentiles, cpu_ms, sum(error_count for _, error_count in results)


def benchmark_class():
    columns = ["Run: median", "95%", "With deferred: median", "95%", "CPU a run", "Errors"]
    print_header("30 students, ms", *columns)
    for name, server_options, class_options in [
        ("Ours", {}, {}),
        ("Ours, fetching every deferred result", {}, {"fetches_deferred": True}),
        ("Ours, while a 31st fits 100,000 rows", {}, {"has_heavy_job": True}),
        ("Typical app", {"script": TYPICAL_APP, "cwd": TYPICAL_APP.parent}, {}),
    ]:
        with start_server(**server_options) as server:
            print_row(name, *asyncio.run(simulate_class(server, **class_options)))


async def change_data_repeatedly(server):
    async with connect_client(server) as client:
        for change_count in range(1, 2001):
            client.query = f"seed={change_count}&degree={change_count % 12 + 1}"
            await client.run_script()
            await client.fetch_deferred()
            if change_count % 250 == 0:
                print_row(change_count, get_memory_mb(server), client.error_count)


def benchmark_memory():
    print_header("Changes, each to new data", "Server's memory, MB", "Errors")
    with start_server() as server:
        asyncio.run(change_data_repeatedly(server))


async def monitor_page_load(server, query):
    start_time, peak_mb, task = perf_counter(), 0.0, asyncio.create_task(load_page(server, query))
    while not task.done():
        peak_mb = max(peak_mb, get_memory_mb(server))
        await asyncio.sleep(0.02)
    return perf_counter() - start_time, peak_mb, task.result()


def benchmark_worst_cases():
    print_header("Degree 12, 10 classes", "Run and deferred, s", "Peak memory, MB", "Errors")
    settings = ["penalty=l2", "penalty=l1", "multiclass=softmax"]
    queries = [f"{HEAVY_QUERY}&{setting}" for setting in settings]
    for query in [*queries, HEAVY_QUERY.replace("100000", "20000")]:
        with start_server() as server:
            name = f"`{query[query.index('rows') :].replace('&degree=12', '')}`"
            print_row(name, *asyncio.run(monitor_page_load(server, query)))


BENCHMARKS = {"class": benchmark_class, "memory": benchmark_memory, "worst": benchmark_worst_cases}

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
