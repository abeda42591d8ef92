"""Save each live figure as its picture. Its saved view would open as "model not found"."""

from typing import Any

LIVE = "softmax_course_live"  # marks the output of a widget whose picture is the next output
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# The style travels with each picture, since a page with no live figure has no live.css. Jupyter
# removes it from a notebook that it does not trust, and then shows no widget but only the still.
_DEAD = ":is(.jp-OutputArea-child, .output_area):not(:has(.live-figure:not(.ended)))"
_BEFORE = (
    f"<style>.live-still, {_DEAD}:has(+ * .live-still) {{ display: none }} "
    f'{_DEAD} + * .live-still {{ display: block }}</style><div class="live-still">'
)
_AFTER = "</div>"


def standing_by(html: str) -> str:
    """A widget's latest picture. Jupyter shows it in place of the output before, if that has no
    live figure. Other hosts, which may put each output in its own frame, do not show it."""
    return _BEFORE + html + _AFTER


def standing_in(html: str) -> str:
    """What those other hosts show when they cannot show the widget."""
    style = "<style>.live-stand-in { display: block !important }</style>"
    return f'{style}<div class="live-stand-in" style="display: none">{html}</div>'


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Drop the view of each live figure, which leaves its picture. Other widgets stay whole."""
    ours = others = False
    for cell in notebook["cells"]:
        outputs = cell.get("outputs", [])
        kept = [output for output in outputs if LIVE not in output.get("metadata", {})]
        ours |= len(kept) < len(outputs)
        outputs[:] = kept
        for data in [output.get("data", {}) for output in kept]:
            others |= _WIDGET_VIEW in data
            if (html := "".join(data.get("text/html", ""))).startswith(_BEFORE):
                data["text/html"] = html.removeprefix(_BEFORE).removesuffix(_AFTER)
    if ours and not others:  # the saved state is then that of live figures alone
        notebook["metadata"].pop("widgets", None)


def before_save(model: dict[str, Any], **_: object) -> None:
    """A pre-save hook for the Jupyter server."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_pictures(model["content"])
