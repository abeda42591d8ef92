"""Save each widget as its picture. A saved widget would open as "model not found"."""

from typing import Any

__all__ = ["before_save"]

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Reduce each widget that carries a picture to that picture."""
    others = False
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/png" in data:
                data.pop(_WIDGET_VIEW, None)
            others |= _WIDGET_VIEW in data
    if not others:  # a reader's own widgets may need their saved state
        notebook["metadata"].pop("widgets", None)


def before_save(model: dict[str, Any], **_: object) -> None:
    """A pre-save hook for the Jupyter server."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_pictures(model["content"])
