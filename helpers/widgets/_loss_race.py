"""Lesson 06: the two losses race from a start that the reader chooses."""

from collections.abc import Mapping
from functools import partial

from helpers.language import tr
from helpers.widgets._panels import RATES
from helpers.widgets._training import TrainingFigure
from softmax_course.arguments import Name, Positive, checked
from softmax_course.figures.controls import slider, stepped
from softmax_course.figures.reader_code import Function


class LossRace(TrainingFigure):
    """Calls `run(gradient, lr, init_std, seed, watch)` for both `gradients`, {name: function}.

    `run` trains for `epochs` epochs, and `score(W, b)` gives the (loss, accuracy) to draw. `rates`
    are the two learning rates to start from.
    """

    _leeway = 4  # the start is what the reader varies, so both first points should show

    @checked
    def __init__(
        self,
        run: Function,
        gradients: Mapping[Name, Function],
        score: Function,
        *,
        epochs: Positive,
        rates: tuple[Positive, Positive] = (0.1, 0.3),
    ) -> None:
        if len(gradients) != 2:
            raise ValueError(f"gradients must hold two functions, not {len(gradients)}.")
        self._fit, self._epochs = self.follow(run, "gradient, lr, init_std, seed, watch"), epochs
        self._gradients = {tr(name): self.follow(f) for name, f in gradients.items()}
        sizes = stepped(tr("size of the starting weights"), 0.01, (0.01, 0.1, 0.3, 1, 3))
        controls = [
            {"init_std": sizes, "seed": slider(tr("seed"), 0, 0, 9)},
            {
                f"lr_{lane}": stepped(tr("rate: {}").format(name), rate, RATES[5:])
                for lane, (name, rate) in enumerate(zip(self._gradients, rates, strict=True))
            },
        ]
        ticks = [[0.3, 0.5, 1, 2, 5], [0.3, 1, 10, 100], [0.1, 1, 10, 100, 1000, 10000]]
        super().__init__(tr("Widget: a race between the two losses"), controls, score, ticks)

    def _start(self) -> None:
        self._runs = []
        for lane, (name, gradient) in enumerate(self._gradients.items()):
            settings = [self.value(key) for key in (f"lr_{lane}", "init_std", "seed")]
            fit = partial(self._fit, gradient.function, *settings)
            self._run(tr("trained on {}").format(name), self._epochs, fit, look=lane)
