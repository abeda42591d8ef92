"""Lesson 04: cross-entropy as entropy plus KL divergence."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from helpers.language import tr
from helpers.widgets._panels import LogitFigure, animal_axis, by_animal
from softmax_course.arguments import checked
from softmax_course.figures import style
from softmax_course.figures.controls import slider
from softmax_course.figures.panels import Bars
from softmax_course.figures.reader_code import Function

_TOP = 4  # of the loss axis; a taller bar is cut there and keeps its number


class CrossEntropyExplorer(LogitFigure):
    """Move p = `softmax(logits)` and the true q. The other three take (q), (q, p) and (q, p)."""

    @checked
    def __init__(
        self, softmax: Function, entropy: Function, kl: Function, cross_entropy: Function
    ) -> None:
        self._functions = [self.follow(softmax, "logits"), self.follow(entropy, "q")]
        self._functions += [self.follow(f, "q, p") for f in (kl, cross_entropy)]
        truth = {
            "target_dog": slider(tr("true q: dog"), 0.5, 0, 1, 0.05),
            "target_cat": slider(tr("true q: cat's share of the rest"), 0.5, 0, 1, 0.05),
        }
        super().__init__(tr("Widget: cross-entropy = entropy + KL"), (1, 0, -1), 5, truth)

    def draw(self, figure: Figure) -> list[Artist]:
        left, middle, right = figure.subplots(1, 3, width_ratios=[0.68, 1.3, 0.97])
        logits = self._draw_logits(left, tr("logit"), 5, 10.5)
        animal_axis(middle, tr("probability"), 10.5)
        places, edges = np.arange(3.0), style.class_colours(3)
        self._truth = Bars(
            middle, (0, 1), 2, places - 0.24, 9.5, width=0.42, color="none", ec=edges, hatch="///"
        )
        self._model = Bars(middle, (0, 1), 2, places + 0.24, 9.5, width=0.42)
        middle.set(xlim=(-0.52, 2.5), ylim=(0, 1.32), yticks=[0, 0.5, 1])
        middle.legend(
            [Patch(fc="none", ec=style.MUTED, hatch="///"), Patch(color=style.MUTED)],
            [tr("true q"), tr("prediction p")],
            loc="upper center",
            ncols=2,
            fontsize=10.5,
            borderaxespad=0,
            columnspacing=0.8,
            handlelength=1.2,
            handletextpad=0.4,
        )
        self._parts = Bars(right, (0, _TOP), 3, color=["#AAAAAA", style.ACCENT, style.MAIN])
        right.set_xticks(range(3), [tr("entropy"), tr("+ KL"), tr("= cross-\nentropy")], size=10.5)
        right.set(title=tr("average surprise, in nats"), xlim=(-0.6, 2.6))
        return [*logits, *self._truth.artists, *self._model.artists, *self._parts.artists]

    def update(self) -> str:
        softmax, entropy, kl, cross_entropy = self._functions
        dog, share = self.value("target_dog"), self.value("target_cat")
        q = np.array([dog, (1 - dog) * share, (1 - dog) * (1 - share)])
        p = softmax.gives((3,), self._logits())
        parts = (
            entropy.gives((), q.copy()),
            *(f.gives((), q.copy(), p.copy()) for f in (kl, cross_entropy)),
        )
        return tr(
            "Logits: {}. True q: {}. Prediction: {}. Entropy {}, KL {}, cross-entropy {}."
        ).format(
            by_animal(self._logit_bars.show(self._logits())),
            by_animal(self._truth.show(q)),
            by_animal(self._model.show(p)),
            *self._parts.show(parts),
        )
