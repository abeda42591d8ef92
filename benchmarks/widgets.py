"""From a drag or a click to the painted picture, in JupyterLab in Chromium."""

import statistics
from collections.abc import Iterator
from itertools import count, islice

from playwright.sync_api import Locator

from tools import lessons
from tools.lab import Lesson, temporary_lab

_MOVES = 21
# Lesson, widget, and the button to press where it has no slider that redraws.
_WIDGETS = [
    ("00", "NameTheGarment", "Ten new images"),
    ("01", "ClassOrder", None),
    ("02", "LinearModel", None),
    ("03", "SoftmaxExplorer", None),
    ("04", "CrossEntropyExplorer", None),
    ("05", "GradientSteps", "1 step"),
    ("06", "LossComparison", None),
    ("08", "ConfusionExplorer", None),
    ("09", "Distortion", None),
]
# The time from the last input to each picture's arrival on screen, as the browser reports it.
# Chromium times only images and text, so each SVG frame is given a dot that is painted with it.
_STOPWATCH = """widget => {
    const mark = () => document.querySelectorAll('img:not([elementtiming])')
        .forEach(picture => picture.setAttribute('elementtiming', 'frame'))
    mark()
    const footer = widget.querySelector('.footer'), dots = document.createElement('span')
    footer.prepend(dots)
    new MutationObserver(() => { dots.innerHTML = '<div elementtiming="frame">.</div>' })
        .observe(widget.querySelector('.layers').shadowRoot.lastChild, {childList: true})
    if (window.painted) return
    window.painted = []
    new MutationObserver(mark).observe(document.body, {childList: true, subtree: true})
    for (const kind of ['mousemove', 'mouseup'])
        addEventListener(kind, event => { window.start = event.timeStamp; painted = [] }, true)
    new PerformanceObserver(list => {
        painted.push(...list.getEntries().map(entry => entry.renderTime - start))
    }).observe({type: 'element'})
}"""


def _median(lesson: Lesson, moves: Iterator[None]) -> float:
    times = []
    for _ in islice(moves, _MOVES + 2):
        lesson.page.wait_for_timeout(250)  # asking the page sooner would slow it down
        lesson.page.wait_for_function("painted.length", polling=250, timeout=10_000)
        times.append(lesson.page.evaluate("painted[0]"))
    lesson.page.mouse.up()
    return statistics.median(times[2:])


def _drags(lesson: Lesson, widget: Locator) -> Iterator[None]:
    """Hold the first slider and jump to and fro, a little differently each time."""
    track = widget.locator("[type=range], .noUi-base").first.bounding_box()
    assert track is not None
    widget.locator("[type=range], .noUi-handle").first.hover()
    lesson.page.mouse.down()
    for move in count(1):
        fraction = 0.02 + 0.6 * (move % 2) + 0.36 * (move * 0.618 % 1)
        x, y = track["x"] + fraction * track["width"], track["y"] + track["height"] / 2
        lesson.page.mouse.move(x, y)
        yield


def _clicks(lesson: Lesson, button: Locator) -> Iterator[None]:
    button.hover()
    while True:
        lesson.page.mouse.down()
        lesson.page.wait_for_timeout(80)
        lesson.page.mouse.up()
        yield


def _compare(lesson: Lesson, source: str, name: str, button: str | None) -> float:
    widget = lesson.widgets().first
    if button:
        ours = _median(lesson, _clicks(lesson, widget.get_by_text(button, exact=True)))
    else:
        ours = _median(lesson, _drags(lesson, widget))
    lesson.type_and_run(source, f"from benchmarks._baselines import show\nshow({source})")
    usual = lesson.page.locator(".widget-interact")
    lesson.show("_baselines")
    theirs = _median(lesson, _drags(lesson, usual))
    print(
        f"{name:22}{ours:5.0f} ms   interact {theirs:5.0f} ms   {theirs / ours:.1f} x", flush=True
    )
    return theirs / ours


def _floor(lesson: Lesson) -> None:
    lesson.type_and_run("_baselines", "from benchmarks._baselines import Floor\nFloor()")
    lesson.show("_baselines")
    lesson.widgets().first.evaluate(_STOPWATCH)
    median = _median(lesson, _drags(lesson, lesson.widgets().first))
    print(f"{'(no drawing at all)':22}{median:5.0f} ms")


def _learning_rate(lesson: Lesson) -> None:
    widget, first, whole = lesson.widgets().first, [], []
    for _ in islice(_drags(lesson, widget), 11):
        lesson.page.wait_for_timeout(4000)
        painted = lesson.page.evaluate("painted")
        first.append(painted[0])
        whole.append(painted[-1])
    print(f"LearningRate: first point {statistics.median(first):.0f} ms, ", end="")
    print(f"three epochs drawn {statistics.median(whole):.0f} ms")


def main() -> None:
    ratios = []
    with temporary_lab() as lab:
        for number, name, button in [*_WIDGETS, ("07", "LearningRate", None)]:
            path = lessons.named(number)
            lesson = lab.open(path.name)
            lesson.run_all()
            lesson.show(f"widgets.{name}(")
            lesson.widgets().first.evaluate(_STOPWATCH)
            if name == "LearningRate":
                _learning_rate(lesson)
            else:
                cells = lessons.read(path).cells
                source = next(c.source for c in cells if c.source.startswith(f"widgets.{name}("))
                ratios.append(_compare(lesson, source, name, button))
            if name == "SoftmaxExplorer":
                _floor(lesson)
            lesson.close()
    print(f"The median ratio is {statistics.median(ratios):.1f}")


if __name__ == "__main__":
    main()
