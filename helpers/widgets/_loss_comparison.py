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
        self._softmax = self.follow(softmax)
        self._pairs = [
            tuple(map(self.follow, pair)) for pair in zip(losses, gradients, strict=True)
        ]
        super().__init__(tr("Widget: two losses and their gradients"), (1, 0, -1), 8)

    def draw(self, figure: Figure) -> list[Artist]:
        first, second, *others = figure.subplots(1, 4, width_ratios=[0.92, 0.92, 1, 1])
        moving = self._draw_logits(first, tr("logit") + "\n", 8, 10)
        self._probabilities = Bars(
            animal_axis(second, tr("probability") + "\n", 10), (0, 1), 3, size=10
        )
        second.set_xlabel(tr("the true class is cat"))
        self._panels = []
        for ax, name in zip(others, (tr("cross-entropy"), tr("squared loss")), strict=True):
            bars = Bars(animal_axis(ax, name + "\n", 10), (-1, 1), 3, size=10)
            ax.set_xlabel(tr("gradient of each logit"))
            total = ax.text(0.5, 1.03, "", ha="center", color=style.MAIN, transform=ax.transAxes)
            self._panels.append((name, bars, total))
            moving = [*moving, *bars.artists, total]
        for ax in figure.axes:  # every bar has its number, and four scales would not fit
            ax.set_yticks([])
            ax.spines["left"].set_visible(False)
        return [*moving, *self._probabilities.artists]

    def update(self) -> str:
        logits = self._logit_bars.show(self._logits())
        p = self._probabilities.show(self._softmax.gives((1, 3), self._logits()[None])[0])
        said = [tr("Logits: {}. Probabilities: {}.").format(by_animal(logits), by_animal(p))]
        for (name, bars, total), (loss, gradient) in zip(self._panels, self._pairs, strict=True):
            slopes = bars.show(gradient.gives((1, 3), self._logits()[None], np.eye(3)[[1]])[0])
            total.set_text(
                tr("loss {:.3f}").format(loss.gives((), self._logits()[None], np.array([1])))
            )
            said.append(
                tr("{}: {}; gradient: {}.").format(name, total.get_text(), by_animal(slopes))
            )
        return " ".join(said)
