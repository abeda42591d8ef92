"""matplotlib artists as SVG whose type the browser sets, and whose colours a theme can change."""

import io
import math
import re
from collections.abc import Sequence
from html import escape
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

DPI = 72  # the unit of matplotlib's SVG
_ANCHORS = {"left": ("start", 0), "center": ("middle", 0.5), "right": ("end", 1)}


class _Renderer(RendererSVG):
    def __init__(self, figure: Figure, measure: bool) -> None:
        self.file, self.texts, self.measure = io.StringIO(), list[str](), measure
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        super().__init__(*figure.bbox.size, self.file, metadata=no_metadata)

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        """Measuring is slow, and a text that is placed by its anchor needs no true width."""
        if self.measure or ismath:
            return super().get_text_width_height_descent(s, prop, ismath)
        size = prop.get_size_in_points()
        return 0.6 * size * len(s), size, 0.22 * size

    def draw_text(self, gc, x, y, s, prop, angle, ismath=False, mtext=None):  # type: ignore[no-untyped-def]
        if ismath:
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        upright = mtext and (not angle or mtext.get_rotation_mode() == "anchor")
        anchor, share = _ANCHORS[mtext.get_horizontalalignment() if upright else "center"]
        along = share * self.get_text_width_height_descent(s, prop, False)[0]
        x, y = x + along * math.cos(math.radians(angle)), y - along * math.sin(math.radians(angle))
        self.texts.append(
            f'<text transform="translate({x:.1f} {y:.1f}) rotate({-angle:g})" '
            f'text-anchor="{anchor}" font-size="{prop.get_size_in_points():g}" '
            f'font-weight="{prop.get_weight()}" style="fill: {to_hex(gc.get_rgb())}">'
            f"{escape(s)}</text>"
        )


def layer(figure: Figure, artists: Sequence[Artist]) -> str:
    """The artists as one <svg> of the figure's size. The figure itself may be the one artist."""
    renderer = _Renderer(figure, measure=figure in artists)
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    svg = renderer.file.getvalue()
    # A <style> in every frame would make the browser restyle the whole page.
    svg = re.sub("<style.*?</style>", "", svg[svg.index("<svg") : svg.rindex("</svg>")])
    svg += "".join(renderer.texts) + "</svg>"
    # live.css gives some of these variables another value in the dark theme.
    return re.sub(r"<[^>]*", lambda tag: re.sub(r": #(\w{6})", r": var(--c\1, #\1)", tag[0]), svg)
