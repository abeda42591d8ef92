"""Save each live figure as its picture. Its saved view would open as "model not found"."""

from typing import Any

LIVE = "softmax_course_live"  # marks the output of a widget whose picture is the next output
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Drop the view of each live figure, which leaves its picture. Other widgets stay whole."""
    ours = others = False
    for cell in notebook["cells"]:
        outputs = cell.get("outputs", [])
        kept = [output for output in outputs if LIVE not in output.get("metadata", {})]
        ours |= len(kept) < len(outputs)
        others |= any(_WIDGET_VIEW in output.get("data", {}) for output in kept)
        outputs[:] = kept
    if ours and not others:  # the saved state is then that of live figures alone
        notebook["metadata"].pop("widgets", None)


def before_save(model: dict[str, Any], **_: object) -> None:
    """A pre-save hook for the Jupyter server."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_pictures(model["content"])
