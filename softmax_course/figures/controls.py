"""Controls are ipywidgets' own, which hold the values. live.js draws them, as native inputs."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets
import traitlets

from softmax_course.language import tr

UPLOAD_BYTES = 100_000_000
_KINDS = {
    ipywidgets.FloatSlider: "slider",
    ipywidgets.IntSlider: "slider",
    ipywidgets.Dropdown: "menu",
    ipywidgets.Checkbox: "checkbox",
    ipywidgets.Button: "button",
    ipywidgets.Text: "text",
    ipywidgets.FileUpload: "file",
}


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> Any:
    kind = ipywidgets.IntSlider if step == 1 else ipywidgets.FloatSlider
    return kind(value, min=low, max=high, step=step, description=label)


def stepped(label: str, value: float, stops: Sequence[float]) -> Any:
    """A slider over round values, which gives a log scale. Its box takes any value between."""
    stops = sorted({*stops, value})
    whole = all(isinstance(stop, int) for stop in stops)
    control = slider(label, value, stops[0], stops[-1], 1 if whole else stops[0])
    control.options = [(f"{stop:g}", stop) for stop in stops]
    return control


def menu(label: str, value: int, names: Sequence[str]) -> Any:
    options = [(name, index) for index, name in enumerate(names)]
    return ipywidgets.Dropdown(options=options, value=value, description=label)


def checkbox(label: str) -> Any:
    return ipywidgets.Checkbox(False, description=label)


def button(label: str) -> Any:
    return ipywidgets.Button(description=label)


def describe(name: str, control: Any) -> dict[str, Any]:
    """What the browser needs in order to draw a control."""
    kind = next((kind for known, kind in _KINDS.items() if isinstance(control, known)), None)
    if kind is None:
        known = ", ".join(known.__name__ for known in _KINDS)
        raise ValueError(f"controls[{name!r}] must be one of ipywidgets' {known}.")
    plan = {"name": name, "kind": kind, "label": control.description or name}
    if kind == "slider":
        plan |= {key: getattr(control, key) for key in ("min", "max", "step")}
        plan |= {"whole": isinstance(control, ipywidgets.IntSlider)}
        plan |= {"stops": [stop for _, stop in getattr(control, "options", ())]}
    if kind == "menu":
        options = control.options
        plan |= {"options": [str(o[0] if isinstance(o, tuple) else o) for o in options]}
    if kind == "file":
        plan |= {"accept": control.accept, "limit": UPLOAD_BYTES}
    return plan


def shown(control: Any) -> Any:
    if isinstance(control, ipywidgets.Button | ipywidgets.FileUpload):
        return None
    return control.index if isinstance(control, ipywidgets.Dropdown) else control.value


def apply(control: Any, value: Any, files: dict[int, bytearray]) -> None:
    """Give a control the value that the browser sent. A file's content has come ahead of it."""
    if isinstance(control, ipywidgets.Button):
        control.click()
    elif isinstance(control, ipywidgets.FileUpload):  # in this way, the file is not sent back
        content = memoryview(files.pop(value.pop("file"), b""))
        control.set_state({"value": [value | {"content": content}]})
    else:
        setattr(control, "index" if isinstance(control, ipywidgets.Dropdown) else "value", value)


def listen(control: Any, moved: Callable[[], None]) -> None:
    if isinstance(control, ipywidgets.FileUpload) and control.value == {}:
        # ipywidgets 7, as on Colab, has a dict that nobody may set. This is what 8 has.
        control.add_traits(value=traitlets.Tuple().tag(sync=True))
        control.value = ()
    if isinstance(control, ipywidgets.Button):
        control.on_click(lambda _: moved())
    else:
        control.observe(lambda _: moved(), "value")


def close(control: Any) -> None:
    control.unobserve_all()
    for widget in (control.layout, control.style, control):
        widget.close()


def words() -> dict[str, str]:
    """What live.js says."""
    return {
        "waiting": tr("Waiting for Python. Is another cell running?"),
        "slow": tr("Waiting for the code to finish. Is a loop endless?"),
        "ended": tr("Python has stopped. Run the cells above this one, and then this one."),
        "working": tr("Working…"),
        "stop": tr("Stop"),
        "number": tr("{} takes a number from {} to {}."),
        "whole": tr("{} takes a whole number from {} to {}."),
        "large": tr("The file is too large: the limit is {} MB. Save a smaller copy as JPEG."),
        "keys": tr("Arrow keys move the pointer, Space clicks, and Shift with an arrow key drags."),
        "printed": tr("What your code printed"),
    }
