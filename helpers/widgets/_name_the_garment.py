"""Lesson 00: the reader does the model's job on ten images."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers.datasets import class_names
from helpers.language import tr
from helpers.widgets._panels import labelled_images
from softmax_course.arguments import Seed, checked
from softmax_course.figures import style
from softmax_course.figures.controls import button
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.panels import Tile, caption

_ROUND = 10
_PUBLISHED_ACCURACY = 0.835  # from the README of Fashion-MNIST


class NameTheGarment(LiveFigure):
    """Name ten random images of `data`, and see the accuracy beside guessing and other people's."""

    @checked
    def __init__(self, data: tuple[Any, Any], *, seed: Seed = 0) -> None:
        self._data, self._rng = labelled_images(data), np.random.default_rng(seed)
        if len(self._data.labels) < _ROUND:
            raise ValueError(f"data must hold at least {_ROUND} images.")
        self.changed("again")
        buttons = [(f"class_{k}", button(name)) for k, name in enumerate(class_names())]
        controls = [dict(buttons[:6]), {**dict(buttons[6:]), "again": button(tr("Ten new images"))}]
        super().__init__(tr("Widget: name ten garments"), controls, 3.0)

    def draw(self, figure: Figure) -> list[Artist]:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.35])
        self._tile = Tile(left)
        others = right.barh([1, 2], [_PUBLISHED_ACCURACY, 0.1], 0.6, color="#AAAAAA")
        right.bar_label(others, fmt="{:.1%}", padding=4)
        (self._bar,) = right.barh(0, 0, 0.6, color=style.MAIN)
        right.set_yticks(range(3), [tr("you"), tr("people\n(published)"), tr("guessing")])
        right.set(xlim=(0, 1.3), ylim=(2.5, -0.5), xticks=[0, 0.5, 1], xlabel=tr("accuracy"))
        style.as_percent(right.xaxis)
        self._tally, self._verdict = right.text(0, 0, "", va="center"), caption(right, 11.5)
        return [*self._tile.artists, self._bar, self._tally, self._verdict]

    def changed(self, name: str) -> None:
        if name == "again":
            self._rows = self._rng.choice(len(self._data.labels), _ROUND, replace=False)
            self._answers: list[int] = []
        elif len(self._answers) < _ROUND:
            self._answers.append(int(name.removeprefix("class_")))

    def update(self) -> str:
        done = len(self._answers)
        truth = self._data.labels[self._rows[:done]]
        right = int((truth == self._answers).sum())
        title = tr("image {} of {}").format(done + 1, _ROUND) if done < _ROUND else tr("finished")
        self._tile.show(self._data.images[self._rows[min(done, _ROUND - 1)]], title)
        self._bar.set_width(right / max(done, 1))
        self._tally.set(text=f"{right} / {done}", x=self._bar.get_width() + 0.02)
        verdict = tr("Which class is it?")
        if done:
            verdict = tr("Right: {}") if truth[-1] == self._answers[-1] else tr("No, that was: {}")
            verdict = verdict.format(class_names()[truth[-1]])
        self._verdict.set_text(verdict)
        return tr("{} (right: {} of {}; {})").format(verdict, right, done, title)
