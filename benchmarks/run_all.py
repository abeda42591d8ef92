"""Run All in a new kernel: seconds (median of three, with the kernel's start) and peak memory."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil

from tools import lessons

_SAMPLE_SECONDS = 0.01


def _run(path: Path) -> tuple[float, int]:
    """Seconds, and the most resident bytes that the kernel was seen to hold."""
    kernels: list[psutil.Process] = []
    notebook, peak, start = lessons.read(path), 0, time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(lessons.execute, notebook)
        while not wait([running], _SAMPLE_SECONDS).done:
            kernels = kernels or psutil.Process().children()  # looking is slow
            with suppress(psutil.NoSuchProcess):
                peak = max([peak, *(kernel.memory_info().rss for kernel in kernels)])
        running.result()
    return time.perf_counter() - start, peak


def main() -> None:
    total = 0.0
    for path in [*lessons.ENGLISH, lessons.PROJECT]:
        seconds, peaks = zip(*(_run(path) for _ in range(3)), strict=True)
        megabytes = max(peaks) / 1e6
        print(f"{path.stem:36}{statistics.median(seconds):5.1f} s{megabytes:6.0f} MB", flush=True)
        total += statistics.median(seconds)
    print(f"{'one after another':36}{total:5.1f} s")


if __name__ == "__main__":
    main()
