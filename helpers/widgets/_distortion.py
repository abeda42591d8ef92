"""Lesson 09: distort an image or paint on it, and see what the model says."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers.language import tr
from helpers.widgets._panels import Prediction, labelled_images
from softmax_course.arguments import Name, Positive, checked, whole
from softmax_course.figures import inputs, style
from softmax_course.figures.controls import button, checkbox, menu, slider
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.panels import Tile
from softmax_course.figures.reader_code import Function

_BRUSH = 1.3  # its radius, in pixels


class Distortion(LiveFigure):
    """Shows `predict(distort(images, slide, noise, invert))` for one of the first 20 images.

    It opens on number `image`. A `goal` is a probability, and is drawn as a line.
    """

    @checked
    def __init__(
        self,
        predict: Function,
        distort: Function,
        data: tuple[Any, Any],
        *,
        image: int = 0,
        goal: Positive | None = None,
        names: Sequence[Name] | None = None,
    ) -> None:
        self._predict, self._goal = self.follow(predict, "images"), goal
        self._distort = self.follow(distort, "images, slide, noise, invert")
        self._data, self._names = labelled_images(data), inputs.names(names, 10)
        last = min(len(self._data.labels), 20) - 1
        self._canvas = self._data.images[whole(0, last)(image, "image")].copy()
        controls = [
            {
                "image": slider(tr("image"), image, 0, last),
                "slide": slider(tr("slide to the right"), 0, -6, 6),
                "invert": checkbox(tr("invert")),
            },
            {
                "noise": slider(tr("noise"), 0, 0, 150, 10),
                "brush": menu(tr("paint"), 0, [tr("white"), tr("black")]),
                "clean": button(tr("Remove the paint")),
            },
        ]
        super().__init__(tr("Widget: distort an image"), controls)

    def draw(self, figure: Figure) -> list[Artist]:
        before, after, bars = figure.subplots(1, 3)
        self._before, self._after = Tile(before), Tile(after)
        self._prediction = Prediction(bars, self._names, self._goal)
        before.set_xlabel(tr("drag to paint"), color=style.MUTED)
        self.on_pointer(before, tr("Paint on the garment"), partial(self._paint, False), (28, 28))
        self.on_pointer(
            after, tr("Paint on what the model sees"), partial(self._paint, True), (28, 28)
        )
        return [*self._before.artists, *self._after.artists, *self._prediction.artists]

    def _paint(self, distorted: bool, x: float, y: float, is_press: bool) -> None:
        here = np.array([y, x - distorted * self.value("slide")])
        is_white = (self.value("brush") == 0) != (distorted and self.value("invert"))
        for point in np.linspace(here if is_press else self._brush_at, here, 30):
            distance = np.linalg.norm(np.indices((28, 28)) - point[:, None, None], axis=0)
            self._canvas[distance < _BRUSH] = 255 * is_white
        self._brush_at: np.ndarray = here

    def changed(self, name: str) -> None:
        if name in ("image", "clean"):
            self._canvas = self._data.images[self.value("image")].copy()

    def update(self) -> str:
        row = self.value("image")
        painted = (self._canvas != self._data.images[row]).any()
        title = tr("{}, with your paint") if painted else tr("label: {}")
        title = title.format(self._names[self._data.labels[row]])
        self._before.show(self._canvas, title)
        options = [self.value(name) for name in ("slide", "noise", "invert")]
        seen = self._distort.gives((1, 28, 28), self._canvas[None].copy(), *options)
        self._after.show(seen, tr("what the model sees"))
        return f"{title}. {self._prediction.show(self._predict.gives((1, 10), seen)[0])}"
