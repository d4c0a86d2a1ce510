"""Checks `optimality_gap` on seeded hard problems: python -m tests.benchmarks.optimality [count]

It exits with status 1 if the independent solver disproves any gap. The default count is 300.
"""

import sys

from threadpoolctl import threadpool_limits

from tests.benchmarks.timing import print_header, print_row
from tests.model.random_problems import check_problem

STATUSES = ["converged", "stopped", "separable", "diverged"]


def get_group(outcome):
    settings = outcome.settings
    return (
        "Newton or sweep" if outcome.method in ("newton", "sweep") else "others, 200 steps",
        "standardized" if settings["standardize"] else "raw",
        settings["penalty"] if settings["lam"] else "λ = 0",
    )


def main(count):
    outcomes = [check_problem(seed) for seed in range(count)]
    print_header("Method", "Features", "Penalty", *STATUSES, "Gaps disproved", "Worst converged")
    for group in sorted(set(map(get_group, outcomes))):
        members = [each for each in outcomes if get_group(each) == group]
        worst = max((each.excess for each in members if each.status == "converged"), default=0)
        counts = (sum(each.status == status for each in members) for status in STATUSES)
        print_row(*group, *counts, sum(not each.is_sound for each in members), f"{worst:.1e}")
    failures = {seed: each for seed, each in enumerate(outcomes) if not each.is_sound}
    for seed, outcome in failures.items():
        print(f"seed {seed}: {outcome}")
    return 1 if failures else 0


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 300))
