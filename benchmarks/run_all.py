"""Run All in a new kernel: seconds (median of three, with the kernel's start) and peak memory."""

import statistics
import time

import nbformat

from tools import lessons

# Linux counts this in kilobytes, and macOS in bytes.
_PEAK = """import resource, sys
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak if sys.platform == "darwin" else 1024 * peak)
"""


def main() -> None:
    for path in lessons.ENGLISH:
        seconds, peaks = [], []
        for _ in range(3):
            notebook = lessons.read(path)
            notebook.cells.append(nbformat.v4.new_code_cell(_PEAK))
            start = time.perf_counter()
            lessons.execute(notebook)
            seconds.append(time.perf_counter() - start)
            peaks.append(int(notebook.cells[-1].outputs[0].text) / 1e6)
        print(f"{path.stem:36}{statistics.median(seconds):5.1f} s{max(peaks):6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
