"""Lesson 06: both losses, and how hard each pushes, as the logits move."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers.language import tr
from helpers.widgets._panels import LogitFigure, animal_axis, by_animal
from softmax_course.arguments import checked
from softmax_course.figures import style
from softmax_course.figures.panels import Bars
from softmax_course.figures.reader_code import Function


class LossComparison(LogitFigure):
    """The true class is cat. Losses take (logits, labels); gradients take (logits, one-hot Y)."""

    @checked
    def __init__(
        self,
        softmax: Function,
        losses: tuple[Function, Function],
        gradients: tuple[Function, Function],
    ) -> None:
        self._softmax = self.follow(softmax, "logits")
        self._pairs = [
            (self.follow(loss, "logits, labels"), self.follow(gradient, "logits, Y"))
            for loss, gradient in zip(losses, gradients, strict=True)
        ]
        super().__init__(tr("Widget: two losses and their gradients"), (1, 0, -1), 8, height=4.1)

    def draw(self, figure: Figure) -> list[Artist]:
        panels = figure.subplot_mosaic("LCS;PCS", width_ratios=[0.85, 1, 1], height_ratios=[2, 1])
        first, *others, second = panels.values()
        moving = self._draw_logits(first, tr("logit"), 8, 10)
        self._probabilities = Bars(animal_axis(second, tr("probability"), 10), (0, 1), 3, size=10)
        first.set(ylim=(-11.5, 11.5), yticks=[-8, 0, 8])
        second.set(xlabel=tr("the true class is cat"), ylim=(0, 1.4), yticks=[0, 1])
        self._panels = []
        for ax, name in zip(others, (tr("cross-entropy"), tr("squared loss")), strict=True):
            bars = Bars(animal_axis(ax, name + "\n", 10), (-1, 1), 3, size=10)
            ax.set(xlabel=tr("gradient of each logit"), yticks=[-1, 0, 1])
            total = ax.text(0.5, 1.015, "", ha="center", color=style.MAIN, transform=ax.transAxes)
            self._panels.append((name, bars, total))
            moving = [*moving, *bars.artists, total]
        return [*moving, *self._probabilities.artists]

    def update(self) -> str:
        logits = self._logit_bars.show(self._logits())
        p = self._probabilities.show(self._softmax.gives((1, 3), self._logits()[None])[0])
        said = [tr("Logits: {}. Probabilities: {}.").format(by_animal(logits), by_animal(p))]
        for (name, bars, total), (loss, gradient) in zip(self._panels, self._pairs, strict=True):
            slopes = bars.show(gradient.gives((1, 3), self._logits()[None], np.eye(3)[[1]])[0])
            value = loss.gives((), self._logits()[None], np.array([1]))
            total.set_text(tr("loss {}").format(style.rounded(value, 3)))
            said.append(
                tr("{}: {}; gradient: {}.").format(name, total.get_text(), by_animal(slopes))
            )
        return " ".join(said)
