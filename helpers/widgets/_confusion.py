"""Lesson 08: the images in one cell of the confusion matrix, and the evidence in each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from helpers.language import tr
from helpers.plots._classes import draw_confusion
from helpers.widgets._panels import labelled_images, unrounded
from softmax_course.arguments import Name, checked, numbers
from softmax_course.figures import inputs, style
from softmax_course.figures.controls import menu, slider
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.panels import Tile, caption
from softmax_course.figures.reader_code import Function

_SHOWN = 6
_OUTLINE: dict[str, Any] = {"fill": False, "ec": style.ACCENT, "lw": 3}


class ConfusionExplorer(LiveFigure):
    """`P` holds the probabilities for `data`; `evidence(image, a, c)` each pixel's vote for a."""

    @checked
    def __init__(
        self,
        data: tuple[Any, Any],
        P: np.ndarray,
        evidence: Function,
        *,
        names: Sequence[Name] | None = None,
    ) -> None:
        self._data, self._names = labelled_images(data), inputs.names(names, 10)
        self._P = numbers(P, "P", len(self._data.labels), 10).copy()
        self._evidence = self.follow(evidence, "image, a, c")
        self._cells = 10 * self._data.labels + self._P.argmax(axis=1)
        controls = {
            "true": menu(tr("true class"), 6, self._names),
            "predicted": menu(tr("predicted class"), 0, self._names),
            "example": slider(tr("image"), 1, 1, _SHOWN),
        }
        super().__init__(tr("Widget: inside the confusion matrix"), controls, 4.1)

    def draw(self, figure: Figure) -> list[Artist]:
        left, right = np.ravel(figure.subfigures(1, 2, False, width_ratios=[1, 1.12]))
        matrix, counts = left.subplots(), np.bincount(self._cells, minlength=100).reshape(10, 10)
        draw_confusion(matrix, counts, self._names, 10)
        self._cell = cell = Rectangle((0, 0), 1, 1, **_OUTLINE)
        matrix.add_patch(cell)
        self.on_pointer(matrix, tr("Click a cell"), self._pick_cell, (10, 10), cell.get_center)
        self._count = caption(matrix)
        panels = right.subplot_mosaic("SS;IE", height_ratios=[1, 2.6])
        strip = panels["S"]
        self._strip = strip.imshow(np.zeros((28, 28 * _SHOWN, 4)), interpolation="none")
        strip.set_title(tr("the most confident of them"), size=11)
        style.no_ticks(strip)
        self._chosen = box = Rectangle((0, -0.5), 28, 28, clip_on=False, **_OUTLINE)
        strip.add_patch(box)
        self.on_pointer(strip, tr("Click an image"), self._pick_image, (_SHOWN, 1), box.get_center)
        self._image, self._votes = Tile(panels["I"]), Tile(panels["E"], style.SIGNED, (-0.4, 0.4))
        self._notes = []
        for ax in (panels["I"], panels["E"]):
            ax.set_xlabel("\n")
            self._notes.append(
                ax.text(0.5, -0.05, "", ha="center", va="top", size=10.5, transform=ax.transAxes)
            )
        self._details = [self._strip, self._chosen, *self._notes]
        self._details += [*self._image.artists, *self._votes.artists]
        return [self._cell, self._count, *self._details]

    def _pick_cell(self, x: float, y: float, _: bool) -> None:
        self.controls["true"].value, self.controls["predicted"].value = round(y), round(x)

    def _pick_image(self, x: float, *_: object) -> None:
        self.controls["example"].value = 1 + int((x + 0.5) // 28)

    def update(self) -> str:
        true, said, names = self.value("true"), self.value("predicted"), self._names
        rows = np.flatnonzero(self._cells == 10 * true + said)
        self._cell.set_xy((said - 0.5, true - 0.5))
        self._count.set_text(tr("images in this cell: {}").format(len(rows)))
        result = tr("{} taken for {}: {}.").format(names[true], names[said], len(rows))
        for artist in self._details:
            artist.set_visible(len(rows) > 0)
        if not len(rows):
            return result

        rows = rows[np.argsort(-self._P[rows, said], kind="stable")[:_SHOWN]]
        strip = np.zeros((28, 28 * _SHOWN, 4), np.uint8)  # clear where there is no image
        grey = np.hstack(list(self._data.images[rows]))
        strip[:, : grey.shape[1]] = np.dstack([grey, grey, grey, np.full_like(grey, 255)])
        self._strip.set_data(strip)
        place = self.controls["example"].value = min(self.value("example"), len(rows))
        image, p = self._data.images[rows[place - 1]], unrounded(self._P[rows[place - 1]])
        rival = true if true != said else int(np.argsort(p)[-2])  # if right: the runner-up
        votes = self._evidence.gives((784,), image.copy(), said, rival)
        titles = (
            tr("image {}").format(place),
            tr("votes: {} in all").format(style.rounded(votes.sum(), 1)),
        )
        odds = [f"{names[k]} {style.percent(p[k])}" for k in (said, rival)]
        self._chosen.set_x(28 * (place - 1) - 0.5)
        self._image.show(image, titles[0])
        self._votes.show(votes, titles[1])
        self._notes[0].set_text("\n".join(odds))
        self._notes[1].set_text(tr("red: for {}\nblue: for {}").format(names[said], names[rival]))
        return f"{result} {titles[0]}: {', '.join(odds)}; {titles[1]}."
