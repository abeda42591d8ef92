"""Save each widget as its picture. A saved widget would open as "model not found"."""

from typing import Any

LIVE = "softmax_course_live"  # marks the output of a widget whose picture is the next output
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Reduce each widget that has a picture to that picture."""
    others = False
    for cell in notebook["cells"]:
        outputs = cell.get("outputs", [])
        outputs[:] = [output for output in outputs if LIVE not in output.get("metadata", {})]
        for data in (output.get("data", {}) for output in outputs):
            if "image/png" in data:
                data.pop(_WIDGET_VIEW, None)
            others |= _WIDGET_VIEW in data
    if not others:  # a reader's own widgets may need their saved state
        notebook["metadata"].pop("widgets", None)


def before_save(model: dict[str, Any], **_: object) -> None:
    """A pre-save hook for the Jupyter server."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_pictures(model["content"])
