"""Timing things against each other."""

import statistics
import time
from collections.abc import Callable

Runners = dict[str, Callable[[], object]]


def race(runners: Runners, rounds: int, clock: Callable = time.perf_counter) -> dict[str, float]:
    """Median seconds. The runners take turns, so that a slow spell of the machine hits them all."""
    times: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(rounds + 1):  # the first round warms up
        for name, runner in runners.items():
            start = clock()
            runner()
            times[name].append(clock() - start)
    return {name: statistics.median(seconds[1:]) for name, seconds in times.items()}
