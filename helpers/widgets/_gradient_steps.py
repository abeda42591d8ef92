"""Lesson 05: gradient descent on points in the plane, a few steps at a time."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers import _validate
from helpers.language import tr
from helpers.model import accuracy
from helpers.plots._diagrams import Plane
from helpers.widgets._panels import RATES
from softmax_course.arguments import Positive, checked
from softmax_course.figures import style
from softmax_course.figures.controls import button, stepped
from softmax_course.figures.inputs import Pairs
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.panels import caption, goal_line
from softmax_course.figures.reader_code import Function, Problem

_BATCH_SIZE = 10
_MOST_STEPS = 10_000
_REACH = 0.05  # how near to a point a press must be, as a share of the panel's side


class GradientSteps(LiveFigure):
    """Repeats `sgd_step(X, labels, W, b, lr)` from zero, and scores `loss(logits, labels)`.

    When a point is dragged or the code is edited, the same steps are taken again. `goal` is a loss.
    """

    @checked
    def __init__(
        self,
        sgd_step: Function,
        loss: Function,
        X: Pairs,
        labels: np.ndarray,
        *,
        goal: Positive | None = None,
    ) -> None:
        self._sgd_step = self.follow(sgd_step, "X, labels, W, b, lr")
        self._loss, self._goal = self.follow(loss, "logits, labels"), goal
        self._original, self._X = X.astype(float), X.astype(float)
        self._labels = _validate.labels(labels, None, len(X)).copy()
        self._rates = [0.1] * 10  # one for each step taken
        self._held: list[int] = []  # the row of the point in hand, if there is one
        self._edited()
        steps = {"step_1": tr("1 step"), "step_10": tr("10 steps"), "step_100": tr("100 steps")}
        controls = [
            {"lr": stepped(tr("learning rate of the next steps"), 0.1, RATES[4:])},
            {name: button(label) for name, label in (steps | {"reset": tr("Start again")}).items()},
        ]
        super().__init__(tr("Widget: gradient descent, step by step"), controls, 3.5)

    def draw(self, figure: Figure) -> list[Artist]:
        left, self._axes = figure.subplots(1, 2, width_ratios=[1, 1.25])
        self._plane = Plane(left, self._X, self._labels, side=150)
        self.on_pointer(
            left, tr("Drag a point"), self._drag, (60, 60), lambda: self._X[self._held or [0]][0]
        )
        (self._ring,) = left.plot([], [], "o", mfc="none", mec=style.INK, markersize=14)
        self._axes.set(xlabel=tr("step"), ylabel=tr("loss on all the points"), yscale="log")
        self._axes.set_ylim(0.1, 1000)  # leaves room for the labels of a high loss
        goal_line(self._axes, self._goal)
        style.as_plain_numbers(self._axes.yaxis)
        self._axes.grid()
        (self._curve,) = self._axes.plot([], [], "o-", color=style.MAIN, markevery=[-1], lw=1.6)
        self._titles = caption(left), caption(self._axes)
        return [self._plane.background, *self._plane.points, self._ring, self._curve, *self._titles]

    def _edited(self) -> None:
        self._history: list[tuple[np.ndarray, np.ndarray, float]] = []  # (W, b, loss) at each step
        self._batches, self._rng = list[np.ndarray](), np.random.default_rng(0)

    def _drag(self, x: float, y: float, is_press: bool) -> None:
        if is_press:
            away = np.linalg.norm((self._X - (x, y)) / np.ptp(self._plane.grid, axis=0), axis=1)
            self._held = [int(away.argmin())] if away.min() < _REACH else []
        elif self._held:
            self._X[self._held], self._history = (x, y), []

    def changed(self, name: str) -> None:
        if name == "reset":
            self._rates, self._history, self._held, self._X = [], [], [], self._original.copy()
        elif name != "lr":
            count = int(name.removeprefix("step_"))
            if len(self._rates) + count > _MOST_STEPS:
                raise Problem(tr("The figure holds {} steps. Start again.").format(_MOST_STEPS))
            self._rates += [self.value("lr")] * count

    def _train(self) -> None:
        X, labels, K = self._X, self._labels, self._labels.max() + 1
        while len(self._batches) < len(self._rates):
            self._batches.append(self._rng.choice(len(X), min(_BATCH_SIZE, len(X)), replace=False))
        for step in range(len(self._history), len(self._rates) + 1):
            W, b = np.zeros((2, K)), np.zeros(K)
            if step:
                rows, (W, b, _) = self._batches[step - 1], self._history[-1]
                before = X[rows], labels[rows], W.copy(), b.copy(), self._rates[step - 1]
                W, b = self._sgd_step.gives([(2, K), (K,)], *before)
            self._history.append((W, b, float(self._loss.gives((), X @ W + b, labels))))

    def update(self) -> str:
        self._train()
        steps, (W, b, loss) = len(self._rates), self._history[-1]
        losses = [loss for *_, loss in self._history]
        self._plane.show(self._plane.grid @ W + b)
        for k, points in enumerate(self._plane.points):
            points.set_data(*self._X[self._labels == k].T)
        self._ring.set_data(*self._X[self._held].T)
        self._curve.set_data(range(steps + 1), losses)
        end = next(end for end in (30, 120, 500, 2000, _MOST_STEPS) if steps <= end)
        powers = np.log10(np.clip([*losses, self._goal or 1], 1e-9, None))
        low, high = np.floor(powers.min(initial=-1)), np.ceil(powers.max(initial=1))
        limits = 0, end, 10**low, 10**high
        if limits != (*self._axes.get_xlim(), *self._axes.get_ylim()):
            self._axes.axis(limits)  # only in big steps: each costs a whole new background
        right, now = style.percent(accuracy(self._X @ W + b, self._labels)), style.rounded(loss, 3)
        titles = tr("accuracy {}").format(right), tr("step {}: loss {}").format(steps, now)
        for text, title in zip(self._titles, titles, strict=True):
            text.set_text(title)
        return f"{titles[1]}, {titles[0]}."
