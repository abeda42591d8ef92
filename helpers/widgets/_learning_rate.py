"""Lessons 07 and 12: the learning-rate slider."""

from typing import Any

from helpers.language import tr
from helpers.widgets._panels import RATES
from helpers.widgets._training import TrainingFigure
from softmax_course.arguments import Count, Positive, checked
from softmax_course.figures.controls import button, slider, stepped
from softmax_course.figures.reader_code import Function


class LearningRate(TrainingFigure):
    """Trains on `data` with `train(images, labels, lr=, epochs=, batch_size=, watch=)`.

    `train` calls `watch(epochs done, W, b)` after every step, and `score(W, b)` gives the
    (loss, accuracy) to draw. `batch_size` is where that slider starts. With `lowest_loss`, the
    loss axis starts at that power of ten, for a task that is easier than Fashion-MNIST. A `goal`
    is a loss, and is drawn as a line.
    """

    @checked
    def __init__(
        self,
        train: Function,
        data: tuple[Any, Any],
        score: Function,
        *,
        batch_size: Count = 256,
        lowest_loss: Positive | None = None,
        goal: Positive | None = None,
    ) -> None:
        self._fit = self.follow(train, "images, labels, lr, epochs, batch_size, watch")
        self._data = data
        controls = [
            {"lr": stepped(tr("learning rate"), 0.1, RATES)},
            {
                "batch_size": stepped(tr("batch size"), batch_size, (16, 64, 256, 1024, 4096)),
                "epochs": slider(tr("epochs"), 3, 1, 10),
                "clear": button(tr("Clear earlier runs")),
            },
        ]
        ticks = [[0.3, 0.5, 1, 2, 3], [0.3, 1, 3, 10, 30, 100], [0.1, 1, 10, 100, 1000, 10000]]
        if lowest_loss:
            ticks = [[lowest_loss * 10**k for k in range(count)] for count in (5, 7)]
        super().__init__(tr("Widget: train at any learning rate"), controls, score, ticks, goal)

    def _start(self) -> None:
        options = {name: self.value(name) for name in ("lr", "batch_size", "epochs")}
        label = tr("rate {:g}, batch {}, {} ep.").format(*options.values())
        self._run(label, options["epochs"], lambda w: self._fit(*self._data, **options, watch=w))
