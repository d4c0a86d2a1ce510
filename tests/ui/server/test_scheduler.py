import threading
import time

from playground.ui.server import scheduler
from playground.ui.server.scheduler import Priority, ScheduledRun


def is_light_run_scheduled_beside(heavy_step):
    started, finished = threading.Event(), threading.Event()

    def execute_light_run():
        started.wait()
        with ScheduledRun():
            finished.set()

    threading.Thread(target=execute_light_run, daemon=True).start()
    with ScheduledRun() as run:
        started.set()
        for _ in range(3000):
            heavy_step(run)
            if finished.wait(0.01):
                return True
    return False


def test_heavy_run_yields_after_its_time_slice(monkeypatch):
    monkeypatch.setattr(scheduler, "OVERRUN_TIMEOUT_SECONDS", 1000)
    assert is_light_run_scheduled_beside(ScheduledRun.yield_if_due)


def test_run_that_never_yields_is_dequeued(monkeypatch):
    monkeypatch.setattr(scheduler, "OVERRUN_TIMEOUT_SECONDS", 0.05)
    assert is_light_run_scheduled_beside(lambda run: None)


def test_pictures_precede_tabs_which_precede_deferred_results(monkeypatch):
    monkeypatch.setattr(scheduler, "INITIAL_TIME_SLICE_SECONDS", 1000)
    order = []

    def execute_run(name):
        with ScheduledRun() as run:
            order.append(f"picture {name}")
            run.lower_priority()
            order.append(f"tab {name}")

    def execute_deferred():
        with ScheduledRun(Priority.BACKGROUND):
            order.append("deferred")

    threads = [threading.Thread(target=execute_deferred, daemon=True)]
    threads += [threading.Thread(target=execute_run, args=name, daemon=True) for name in "ab"]
    with ScheduledRun():
        for queue_length, thread in enumerate(threads, 2):
            thread.start()
            while len(scheduler._queue) < queue_length:
                time.sleep(0.001)
    for thread in threads:
        thread.join(30)
    assert order == ["picture a", "picture b", "tab a", "tab b", "deferred"]
