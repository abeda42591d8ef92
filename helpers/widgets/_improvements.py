"""Lesson 11: switch each improvement on and off."""

from typing import Any

from helpers.language import tr
from helpers.widgets._training import TrainingFigure
from softmax_course.arguments import Positive, checked
from softmax_course.figures.controls import button, checkbox, stepped
from softmax_course.figures.reader_code import Function

_EPOCHS = 3
_WHEN_ON = {"centre": True, "momentum": 0.9, "decay": True, "l2": 0.001}


class Improvements(TrainingFigure):
    """Like `LearningRate`, with centre, momentum, decay and l2 in place of batch_size."""

    @checked
    def __init__(
        self,
        train: Function,
        data: tuple[Any, Any],
        score: Function,
        *,
        goal: Positive | None = None,
    ) -> None:
        parameters = "images, labels, lr, epochs, centre, momentum, decay, l2, watch"
        self._fit, self._data = self.follow(train, parameters), data
        controls = [
            {
                "centre": checkbox(tr("C: centring")),
                "momentum": checkbox(tr("M: momentum 0.9")),
                "decay": checkbox(tr("D: rate decay")),
                "l2": checkbox(tr("L: L2 penalty 0.001")),
            },
            {
                "lr": stepped(tr("learning rate"), 0.2, (0.03, 0.1, 0.2, 0.5, 1, 2, 5)),
                "clear": button(tr("Clear earlier runs")),
            },
        ]
        ticks = [[0.4, 0.6, 1, 1.5, 2.5], [0.3, 1, 3, 10, 30, 100]]
        super().__init__(tr("Widget: four improvements"), controls, score, ticks, goal, (0.6, 0.9))

    def _start(self) -> None:
        options = {name: value * self.value(name) for name, value in _WHEN_ON.items()}
        letters = "+".join(c for c, on in zip("CMDL", options.values(), strict=True) if on)
        label = tr("{}, rate {:g}").format(letters or tr("plain"), self.value("lr"))
        options |= {"lr": self.value("lr"), "epochs": _EPOCHS}
        self._run(label, _EPOCHS, lambda w: self._fit(*self._data, **options, watch=w))
