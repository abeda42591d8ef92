"""What the widgets are compared with. This runs inside a lesson's kernel."""

import ipywidgets
from matplotlib import pyplot
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers.widgets import LiveFigure
from softmax_course.figures import style


def show(widget: LiveFigure) -> None:
    """Display the widget's figure through `interact`, built anew with pyplot at every move."""
    size = widget._figure.get_size_inches()

    def draw(move: int) -> None:
        with style.applied():
            figure = pyplot.figure(figsize=size, layout="constrained")  # at pyplot's 100 dpi
            widget.draw(figure)
            widget.update()
            figure.text(0, 0, str(move), size=4)  # so that no two frames are the same file
            pyplot.show()

    ipywidgets.interact(draw, move=(0, 100))


class Floor(LiveFigure):
    """The stack alone: a slider over a figure in which nothing moves."""

    def __init__(self) -> None:
        super().__init__("Nothing", {"move": ipywidgets.IntSlider()})

    def draw(self, figure: Figure) -> list[Artist]:
        return []

    def update(self) -> str:
        return ""
