"""Film lesson 03's widget being dragged in JupyterLab, for the top of each README."""

import io

import numpy as np
from PIL import Image, ImageDraw

from tools.lab import Lesson, temporary_lab
from tools.lessons import ROOT

# Which area of the picture is dragged, and through which places (across, up).
_DRAGS = [
    (0, [(0.5, 0.53), (0.5, 0.66)]),
    (1, [(0.75, 0.22), (0.5, 0.62), (0.3, 0.24)]),
]
_POINTER = np.array([(0, 0), (0, 22), (5, 17), (9, 26), (13, 24), (9, 16), (16, 16)])
_WIDTH = 640


def _film(lesson: Lesson) -> list[Image.Image]:
    lesson.run_through("widgets.SoftmaxExplorer(")
    widget, mouse, frames = lesson.widgets().last, lesson.page.mouse, []
    widget.wait_for()
    lesson.show("widgets.SoftmaxExplorer(")
    widget.scroll_into_view_if_needed()
    for number, places in _DRAGS:
        path = np.vstack([np.linspace(a, b, 12) for a, b in zip(places, places[1:], strict=False)])
        for step, (across, up) in enumerate(path):
            whole, area = widget.bounding_box(), widget.locator(".area").nth(number).bounding_box()
            assert whole is not None and area is not None
            x, y = area["x"] + across * area["width"], area["y"] + (1 - up) * area["height"]
            mouse.move(x, y)
            if step == 0:
                mouse.down()
            lesson.ask_kernel("0")  # answered after the move
            lesson.page.wait_for_timeout(200)
            frame = Image.open(io.BytesIO(lesson.page.screenshot(clip=whole))).convert("RGB")
            pointer = _POINTER + (x - whole["x"], y - whole["y"])  # a screenshot has none
            ImageDraw.Draw(frame).polygon(pointer.ravel().tolist(), "white", "black", width=2)
            frame.thumbnail((_WIDTH, _WIDTH), Image.Resampling.LANCZOS)
            frames += [frame] * (6 if step in (0, len(path) - 1) else 1)
        mouse.up()
    lesson.close()
    return frames


def main() -> None:
    with temporary_lab() as lab:
        for folder, name in [("", "drag.gif"), ("zh/", "drag.zh-CN.gif")]:
            frames = _film(lab.open(f"{folder}03_softmax.ipynb"))
            palette = frames[0].quantize(128, Image.Quantize.FASTOCTREE)
            first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in frames)
            first.save(ROOT / "docs" / name, save_all=True, append_images=rest, duration=90, loop=0)


if __name__ == "__main__":
    main()
