"""What the widgets are compared with. This runs inside a lesson's kernel."""

import io
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import ipywidgets
from matplotlib import pyplot
from PIL import Image

from helpers.plots import _style as style
from helpers.widgets._live import LiveFigure


def _pyplot_figure(height: float) -> Any:
    return pyplot.figure(figsize=(style.WIDTH, height), layout="constrained")  # at its own 100 dpi


def _keep_controls(widget: LiveFigure, *rows: dict[str, Any]) -> None:
    for row in rows:
        widget.controls.update(row)


def _nothing(*_: object) -> None:
    pass


def show(make: Callable[[], LiveFigure]) -> None:
    """Display `make()`'s figure through `interact`, built anew with pyplot at every move."""

    def draw(move: int) -> None:
        with ExitStack() as patches:
            # Use the widget's own drawing code, with its messaging and blitting switched off.
            for owner, name, replacement in [
                (style, "new_figure", _pyplot_figure),
                (ipywidgets.Widget, "open", _nothing),
                (LiveFigure, "_start", _keep_controls),
                (LiveFigure, "_moves", _nothing),
                (LiveFigure, "_paint", _nothing),
            ]:
                patches.enter_context(patch.object(owner, name, replacement))
            make()._update()
        pyplot.gcf().text(0, 0, str(move), size=4)  # so that no two frames are the same file
        pyplot.show()

    ipywidgets.interact(draw, move=(0, 100))


def floor() -> Any:
    slider, screen = ipywidgets.IntSlider(), ipywidgets.Image(format="jpeg", width=800, height=320)

    def swap(_: object = None) -> None:
        file = io.BytesIO()
        Image.new("L", (80, 32), 2 * slider.value).save(file, "jpeg")
        screen.value = file.getvalue()

    swap()
    slider.observe(swap, "value")
    return ipywidgets.VBox([slider, screen])
