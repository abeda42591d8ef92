"""Lesson 09: each step from a reader's photo to a prediction."""

from collections.abc import Sequence
from pathlib import Path

import ipywidgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from helpers.language import tr
from helpers.photos import photo_steps
from helpers.widgets._panels import Prediction
from softmax_course.arguments import Name, checked
from softmax_course.figures import inputs, style
from softmax_course.figures.live import LiveFigure
from softmax_course.figures.panels import Tile
from softmax_course.figures.reader_code import Function, Problem

_SIDE = 240
_KINDS = "image/*,.heic,.heif"  # not every system knows that these two are images


class PhotoLab(LiveFigure):
    """Shows `predict` on an uploaded photo or a typed path, and until then on `stand_in`."""

    @checked
    def __init__(
        self, predict: Function, stand_in: bytes, *, names: Sequence[Name] | None = None
    ) -> None:
        self._predict, self._names = self.follow(predict, "images"), inputs.names(names, 10)
        try:
            self._steps = photo_steps(stand_in)
        except (ValueError, OSError) as error:
            raise ValueError(f"stand_in: {error}") from None
        self._name = tr("a made-up stand-in, not a real photo")
        controls = {
            "upload": ipywidgets.FileUpload(accept=_KINDS, description=tr("Upload a photo")),
            "path": ipywidgets.Text(description=tr("or type a path, then Enter")),
        }
        super().__init__(tr("Widget: your own photo"), controls, 4.5)
        super()._keep()

    def draw(self, figure: Figure) -> list[Artist]:
        panels = figure.subplot_mosaic("ABP;CDP", width_ratios=[1, 1, 0.95])
        figure.suptitle(" ")
        self._title = figure.text(0.5, 0.985, "", ha="center", va="top", parse_math=False)
        self._stages = []
        titles = tr("1. the photo"), tr("2. the garment found"), tr("3. cut out and cropped")
        for key, title in zip("ABC", titles, strict=True):
            self._stages.append(panels[key].imshow(np.zeros((_SIDE, _SIDE)), interpolation="none"))
            panels[key].set_title(title, size=11)
            style.no_ticks(panels[key])
        self._input, self._prediction = Tile(panels["D"]), Prediction(panels["P"], self._names)
        return [self._title, *self._stages, *self._input.artists, *self._prediction.artists]

    def changed(self, name: str) -> None:
        value = self.value(name)
        if not value:
            return
        if name == "upload":
            photo, label = bytes(value[0]["content"]), value[0]["name"]
            # The photo must not be saved with the widget's state, nor stand beside another's path.
            self.controls["upload"].value, self.controls["path"].value = (), ""
        else:
            photo = value.strip().strip("\"'")  # file managers copy paths with quotes
            label = Path(photo).name
        try:
            self._steps, self._name = photo_steps(photo), label
        except (ValueError, OSError) as error:
            raise Problem(f"{label}: {error}") from None

    def update(self) -> str:
        photo, mask, garment, image = self._steps
        for stage, array in zip(self._stages, (photo, np.uint8(mask) * 255, garment), strict=True):
            picture = Image.fromarray(array).convert("RGBA")
            stage.set_data(np.asarray(ImageOps.pad(picture, (_SIDE, _SIDE), color=(0, 0, 0, 0))))
        self._title.set_text(self._name[:60])
        self._input.show(image, tr("4. the model's input"))
        p = self._predict.gives((1, 10), image[None].copy())[0]
        return f"{self._name}. {self._prediction.show(p)}"

    def _keep(self) -> None:
        """The saved still stays that of the stand-in, so that no photo is kept in the notebook."""
