"""Lesson 01: renumber the classes and watch a one-output model."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers import _validate
from helpers.language import tr
from helpers.plots._classes import NumberLine
from softmax_course.arguments import Name, checked
from softmax_course.figures import inputs
from softmax_course.figures.controls import button, menu, slider
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.panels import caption
from softmax_course.figures.reader_code import Function
from softmax_course.figures.style import listed, percent


class ClassOrder(LiveFigure):
    """`outputs_for(numbering)` fits; `rounded_accuracy(outputs, numbers)` judges on `labels`."""

    @checked
    def __init__(
        self,
        outputs_for: Function,
        rounded_accuracy: Function,
        labels: np.ndarray,
        *,
        names: Sequence[Name] | None = None,
    ) -> None:
        self._outputs_for = self.follow(outputs_for, "numbering")
        self._accuracy = self.follow(rounded_accuracy, "outputs, numbers")
        self._labels, self._names = _validate.labels(labels, 10), inputs.names(names, 10)
        self._order, self._best = list(range(10)), 0.0
        controls = {
            "garment": menu(tr("class"), 6, self._names),
            "number": slider(tr("its number"), 6, 0, 9),
            "reset": button(tr("Original order")),
        }
        super().__init__(tr("Widget: renumber the classes"), controls, 3.9)

    def draw(self, figure: Figure) -> list[Artist]:
        ax = figure.subplots()
        self._line, self._title = NumberLine(ax, self._names), caption(ax, 13.5)
        return [*self._line.artists, self._title]

    def changed(self, name: str) -> None:
        garment = self.value("garment")
        if name == "reset":
            self._order.sort()
        elif name == "number":
            self._order.remove(garment)
            self._order.insert(self.value("number"), garment)
        self.controls["number"].value = self._order.index(garment)

    def _edited(self) -> None:
        self._best = 0.0

    def update(self) -> str:
        numbering = np.argsort(self._order)
        outputs = self._outputs_for.gives(self._labels.shape, numbering.copy())
        accuracy = float(self._accuracy.gives((), outputs, numbering[self._labels]))
        self._best = max(self._best, accuracy)
        self._line.show(outputs, self._labels, numbering)
        title = tr("accuracy {}   (your best: {})").format(percent(accuracy), percent(self._best))
        self._title.set_text(title)
        return f"{title}. {listed(range(10), [self._names[k] for k in self._order])}."
