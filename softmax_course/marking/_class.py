"""Mark a class, several students at once."""

from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event

from softmax_course.marking import _janitor
from softmax_course.marking._assignment import Assignment
from softmax_course.marking._process import Limits
from softmax_course.marking._results import Result
from softmax_course.marking._students import Student
from softmax_course.marking._submission import DiskFull, Marker


def mark(
    students: Sequence[Student], assignment: Assignment, limits: Limits, language: str, jobs: int
) -> Generator[tuple[int, Result], None, None]:
    """Each student's place in the list and result, as they finish. Closing it stops all work."""
    cancelled, waiting, crowded = Event(), list(range(len(students)))[::-1], []
    with _janitor.scratch() as scratch, ThreadPoolExecutor(jobs) as pool:
        marker = Marker(assignment, limits, language, scratch, cancelled)
        running: dict[Future[Result], int] = {}
        try:
            while waiting or running:
                while waiting and len(running) < jobs:
                    place = waiting.pop()
                    running[pool.submit(marker.mark, students[place], jobs == 1)] = place
                # On Windows, Ctrl-C does not end a wait that has no timeout.
                for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                    if isinstance(future.exception(), DiskFull):
                        crowded.append(running.pop(future))
                    else:
                        yield running.pop(future), future.result()
            for place in crowded:  # one at a time, which shows whose doing it was
                yield place, marker.mark(students[place], True)
        finally:
            cancelled.set()
