"""Lesson 01: renumber the classes and watch a one-output model."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers.datasets import class_names
from helpers.language import tr
from helpers.plots._classes import NumberLine
from helpers.widgets._panels import caption
from softmax_course.figures.controls import button, menu, slider
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.reader_code import Function
from softmax_course.figures.style import listed


class ClassOrder(LiveFigure):
    """`outputs_for(numbering)` fits; `rounded_accuracy(outputs, targets)` scores on `labels`."""

    def __init__(
        self, outputs_for: Function, rounded_accuracy: Function, labels: np.ndarray
    ) -> None:
        self._outputs_for, self._accuracy = self.follow(outputs_for), self.follow(rounded_accuracy)
        self._labels, self._order, self._best = labels, list(range(10)), 0.0
        controls = {
            "garment": menu(tr("class"), 6, class_names()),
            "number": slider(tr("its number"), 6, 0, 9),
            "reset": button(tr("Original order")),
        }
        super().__init__(tr("Widget: renumber the classes"), controls, 3.9)

    def draw(self, figure: Figure) -> list[Artist]:
        ax = figure.subplots()
        self._line, self._title = NumberLine(ax, class_names()), caption(ax, 13.5)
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
        title = tr("accuracy {:.1%}   (your best: {:.1%})").format(accuracy, self._best)
        self._title.set_text(title)
        return f"{title}. {listed(range(10), [class_names()[k] for k in self._order])}."
