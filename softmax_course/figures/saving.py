"""Save each live figure as its picture. Its saved view would open as "model not found"."""

from typing import Any

LIVE = "softmax_course_live"  # marks the output of a widget whose picture is the next output
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# Hidden, unless the page is Jupyter's and the output before it has no live figure. Then it takes
# that output's place. The style travels with it, since a page with no live figure has no live.css.
_DEAD = ":is(.jp-OutputArea-child, .output_area):not(:has(.live-figure:not(.ended)))"
_BEFORE = (
    f"<style>{_DEAD}:has(+ * .live-still) {{ display: none }} "
    f"{_DEAD} + * .live-still {{ display: block !important }}</style>"
    '<div class="live-still" style="display: none">'
)
_AFTER = "</div>"


def standing_by(html: str) -> str:
    """A widget's picture, to be seen only when the widget is not."""
    return _BEFORE + html + _AFTER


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
