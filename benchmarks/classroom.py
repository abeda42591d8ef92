"""Run lesson 07 in many kernels at once, as a class does on one server, and size that server."""

import argparse
import asyncio
import os
import platform
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import psutil
from jupyter_client.manager import AsyncKernelManager

from tools.lessons import named, read, sockets

_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_MEASURES = {
    "rss": "shared libraries counted in full",
    "pss": "shared libraries divided among their users",
    "uss": "the kernel's alone",
}
_SAMPLE_SECONDS = 0.25
_MIB = 2**20


@dataclass
class _Learner:
    manager: AsyncKernelManager
    seconds: float | None = None  # from the kernel's start to the end of the last cell
    failure: str | None = None
    peak: dict[str, int] = field(default_factory=dict)

    async def study(self, cells: list[str], folder: str, timeout: float) -> None:
        start = time.perf_counter()
        try:
            async with asyncio.timeout(timeout):
                await self.manager.start_kernel(
                    cwd=folder,
                    env=os.environ | _ONE_THREAD,
                    extra_arguments=["--IPKernelApp.log_level=ERROR", "--HistoryManager.enabled=0"],
                )
                await self._run(cells)
            self.seconds = time.perf_counter() - start
        except TimeoutError:
            self.failure = f"not finished after {timeout:g} s"
        except Exception as error:  # one learner's failure is a result, and the others go on
            self.failure = str(error) or type(error).__name__

    async def _run(self, cells: list[str]) -> None:
        client = self.manager.client()
        client.start_channels(hb=False)  # a crowded kernel may miss a heartbeat and be well
        try:
            await client.wait_for_ready()
            for number, cell in enumerate(cells, start=1):
                running = asyncio.ensure_future(
                    client.execute_interactive(cell, allow_stdin=False, output_hook=lambda _: None)
                )
                try:
                    while not (await asyncio.wait([running], timeout=1))[0]:
                        if not await self.manager.is_alive():
                            raise RuntimeError(f"the kernel died in code cell {number}")
                finally:
                    running.cancel()
                reply = running.result()["content"]
                if reply["status"] != "ok":
                    cause = f"{reply.get('ename')}: {reply.get('evalue')}"
                    raise RuntimeError(f"code cell {number}: {cause}")
        finally:
            client.stop_channels()

    def sample(self) -> None:
        pid = getattr(self.manager.provisioner, "pid", None)
        if pid is None:
            return
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            # On Windows an environment's python.exe only launches the real one.
            for part in [process, *(process.children() if os.name == "nt" else [])]:
                try:
                    memory = part.memory_full_info()._asdict()
                except psutil.AccessDenied:  # macOS shows USS only to root
                    memory = part.memory_info()._asdict()
                for measure in _MEASURES.keys() & memory.keys():
                    self.peak[measure] = max(self.peak.get(measure, 0), memory[measure])


async def _hold_class(kernels: int, timeout: float, folder: str) -> tuple[list[_Learner], float]:
    cells = [cell.source for cell in read(named("07")).cells if cell.cell_type == "code"]
    learners = [_Learner(AsyncKernelManager(config=sockets(folder))) for _ in range(kernels)]

    start = time.perf_counter()
    work = asyncio.gather(*(learner.study(cells, folder, timeout) for learner in learners))
    try:
        # A kernel that has finished stays open and holds its memory, as a learner's does.
        while not work.done():
            await asyncio.wait([work], timeout=_SAMPLE_SECONDS)
            for learner in learners:
                learner.sample()
        return learners, time.perf_counter() - start
    finally:
        work.cancel()
        started = [learner.manager for learner in learners if learner.manager.has_kernel]
        await asyncio.gather(*(manager.shutdown_kernel(now=True) for manager in started))


def main(argv: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.classroom", description=__doc__)
    parser.add_argument("--kernels", type=int, default=30, help="how many learners (default: 30)")
    parser.add_argument(
        "--timeout", type=float, default=900, help="seconds before a learner fails (default: 900)"
    )
    options = parser.parse_args(argv)
    if options.kernels < 1 or not options.timeout > 0:
        parser.error("--kernels and --timeout must be positive")

    print(
        f"Lesson 07 in {options.kernels} kernels, one BLAS thread each, on {platform.system()} "
        f"with {os.cpu_count()} cores and {psutil.virtual_memory().total / 2**30:.0f} GiB",
        flush=True,
    )
    with tempfile.TemporaryDirectory() as folder:
        learners, wall = asyncio.run(_hold_class(options.kernels, options.timeout, folder))

    failures = [learner.failure for learner in learners if learner.failure]
    print(f"Failures: {len(failures)} of {len(learners)}")
    for failure in sorted(set(failures)):
        print(f"  {failures.count(failure)} x {failure}")
    print(f"Wall time, with the kernels' start: {wall:.1f} s")
    if times := [learner.seconds for learner in learners if learner.seconds]:
        print(f"Time per learner: median {statistics.median(times):.1f} s, most {max(times):.1f} s")
    for measure, meaning in _MEASURES.items():
        if peaks := [one.peak[measure] / _MIB for one in learners if measure in one.peak]:
            print(
                f"Peak {measure.upper()} per learner: median {statistics.median(peaks):.0f} MiB, "
                f"most {max(peaks):.0f} MiB, sum {sum(peaks):.0f} MiB ({meaning})"
            )
    if failures:
        sys.exit(1)


if __name__ == "__main__":
    main(sys.argv[1:])
