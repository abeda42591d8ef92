"""Lesson 02: every product of a four-pixel, three-class linear model."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from helpers.language import tr
from softmax_course.arguments import Name, checked, numbers
from softmax_course.figures import inputs, style
from softmax_course.figures.controls import menu, slider
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.panels import Bars, caption
from softmax_course.figures.reader_code import Function

_PIXELS = ("x₀", "x₁", "x₂", "x₃")
_DARK, _LIGHT = "#111111", "#FAFAFA"  # for text on a picture: a theme leaves these two alone


class LinearModel(LiveFigure):
    """Edit the image `x` (4,), `W` (4, 3) and `b` (3,) given to `class_scores(x, W, b)`."""

    @checked
    def __init__(
        self,
        class_scores: Function,
        x: np.ndarray,
        W: np.ndarray,
        b: np.ndarray,
        *,
        names: Sequence[Name] | None = None,
    ) -> None:
        x, W, b = numbers(x, "x", 4), numbers(W, "W", 4, 3), numbers(b, "b", 3)
        self._class_scores = self.follow(class_scores, "x, W, b")
        self._classes = inputs.names(names, 3)
        self._parameters = np.vstack([W, b]).astype(float)  # the bias is row 4
        limit = max(3, float(np.ceil(abs(self._parameters).max())))
        low, high = min(0, float(min(x))), max(1, float(max(x)))
        labels = [*(tr("weight on {}").format(name) for name in _PIXELS), tr("bias")]
        weights = [
            (f"w{j}", slider(label, self._parameters[j, 0], -limit, limit, 0.5))
            for j, label in enumerate(labels)
        ]
        controls = [
            {f"x{j}": slider(name, x[j], low, high, 0.1) for j, name in enumerate(_PIXELS)},
            {"animal": menu(tr("edit the class"), 0, self._classes), **dict(weights[:2])},
            dict(weights[2:]),
        ]
        super().__init__(tr("Widget: pixels, weights and scores"), controls)

    def draw(self, figure: Figure) -> list[Artist]:
        image, grid, scores = figure.subplots(1, 3, width_ratios=[0.62, 1.9, 1.15])
        self._image = image.imshow(np.zeros((2, 2)), "gray", clim=(0, 1), interpolation="none")
        image.set_title(tr("image"))
        image.set_xlabel(tr("click a pixel"), color=style.MUTED)
        style.framed(image)
        self.on_pointer(image, tr("Click a pixel to turn it black or white"), self._flip, (2, 2))
        self._names = [
            image.text(j % 2, j // 2, name, ha="center", va="center")
            for j, name in enumerate(_PIXELS)
        ]
        self._grid = grid.pcolormesh(np.zeros((5, 3)), cmap=style.SIGNED, clim=(-7, 7), ec="white")
        grid.set(ylim=(5, 0), title=tr("pixel × weight; add up each column"))
        grid.set_xticks(np.arange(3) + 0.5, self._classes)
        grid.set_yticks(np.arange(5) + 0.5, [*_PIXELS, tr("bias")])
        grid.spines[:].set_visible(False)
        self._cells = {
            (j, k): grid.text(k + 0.5, j + 0.5, "", ha="center", va="center", size=10, color=_DARK)
            for j, k in np.ndindex(5, 3)
        }
        self._outline = Rectangle((0, 0), 1, 5, fill=False, ec=style.ACCENT, lw=2, clip_on=False)
        self._scores, self._winner = Bars(scores, (-5, 5), 2), caption(scores)
        scores.set(xticks=range(3), xticklabels=self._classes, xlim=(-0.6, 2.6))
        scores.set_ylabel(tr("score"), labelpad=0)
        table = [self._grid, *self._cells.values(), grid.add_patch(self._outline)]
        return [self._image, *self._names, *table, *self._scores.artists, self._winner]

    def _flip(self, x: float, y: float, is_press: bool) -> None:
        if is_press:
            pixel = self.controls[f"x{2 * round(y) + round(x)}"]
            pixel.value = float(pixel.value < 0.5)

    def changed(self, name: str) -> None:
        column = self._parameters[:, self.value("animal")]
        if name == "animal":
            for j, value in enumerate(column):
                self.controls[f"w{j}"].value = value
        elif name.startswith("w"):
            column[int(name[1])] = self.value(name)

    def update(self) -> str:
        x = np.array([self.value(f"x{j}") for j in range(4)])
        W, b = self._parameters[:4], self._parameters[4]
        logits = self._class_scores.gives((3,), x.copy(), W.copy(), b.copy())
        terms = np.vstack([x[:, None] * W, b])
        self._image.set_data(x.reshape(2, 2))
        for name, value in zip(self._names, x, strict=True):
            name.set_color(_LIGHT if value < 0.5 else _DARK)
        self._grid.set_array(terms)
        for (j, k), cell in self._cells.items():
            product = f"{style.number(x[j])} × {style.number(float(W[j, k]))}\n= " if j < 4 else ""
            cell.set_text(product + style.number(float(terms[j, k])))
        self._outline.set_x(self.value("animal"))
        best = np.flatnonzero(np.isclose(logits, logits.max()))
        winner = tr("winner: {}").format(self._classes[best[0]])
        self._winner.set_text(winner if len(best) == 1 else tr("a tie"))
        return tr("Pixels: {}. Scores: {}; {}.").format(
            style.listed(map(style.number, x), _PIXELS),
            style.listed(self._scores.show(logits.round(9)), self._classes),
            self._winner.get_text(),
        )
