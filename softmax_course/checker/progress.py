"""What a reader has done, from the verdicts saved in a notebook and from a small file beside it.

The file covers checks that were not saved, and outputs that were cleared. Where the two differ,
the one written later is right. docs/exercises.md has the format.
"""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from softmax_course.notebooks import cells

_VERSION = 1
_MARKS = {"○": "not attempted", "✗": "wrong", "✓": "correct"}
# Either file may be missing, damaged or read-only. That must cost nothing but the progress.
_UNUSABLE = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


def running_notebook() -> Path | None:
    """VS Code names it in a variable, and Jupyter's server in the environment. Colab has none."""
    in_vs_code = getattr(sys.modules["__main__"], "__vsc_ipynb_file__", "")
    path = in_vs_code or os.environ.get("JPY_SESSION_NAME", "")
    name = Path(path).name  # Jupyter starts us in the notebook's folder
    return next((Path(p) for p in (path, name) if p.endswith(".ipynb") and os.path.isfile(p)), None)


def lesson_file(unit: int | str) -> Path | None:
    """The reader's copy of a lesson or a problem set: of those nearby, the one worked on last."""
    folder = (running_notebook() or Path("any")).parent
    stems = [f"{unit:02}_*"] if isinstance(unit, int) else [unit, f"homework/{unit}"]
    copies = [path for stem in stems for path in folder.glob(f"{stem}.ipynb")]
    return max(sorted(copies), key=last_touched, default=None)


def last_touched(notebook: Path) -> float:
    return max(_written(notebook), _written(_store(notebook)))


def saved_verdicts(notebook: Path) -> dict[str, str | None]:
    """Each exercise that the notebook checks by name, with the verdict under it, if any."""
    found: dict[str, str | None] = {}
    with suppress(*_UNUSABLE):
        for cell in cells.parse(notebook.read_bytes())["cells"]:
            names = cells.checked(cell)
            found |= {name: found.get(name) for name in names}
            for output in cell["outputs"] if names else []:
                text = "".join(output.get("data", {}).get("text/plain", ""))
                if output["output_type"] == "execute_result" and text[:1] in _MARKS:
                    found[names[-1]] = _MARKS[text[0]]
    return found


def states(notebook: Path) -> dict[str, str]:
    saved = {name: state for name, state in saved_verdicts(notebook).items() if state}
    stored = {}
    with suppress(*_UNUSABLE):
        if (content := _read_store(notebook))["version"] == _VERSION:
            stored = {k: v for k, v in content["states"].items() if v in _MARKS.values()}
    return saved | stored if _written(_store(notebook)) >= _written(notebook) else stored | saved


def record(notebook: Path, name: str, state: str) -> None:
    known = states(notebook)
    if known.get(name, "not attempted") == state:
        return
    if file := as_file(notebook, known | {name: state}):
        store, content = file
        draft = store.with_suffix(f".{os.getpid()}")
        with suppress(OSError):
            store.parent.mkdir(exist_ok=True)
            draft.write_bytes(content)
            draft.replace(store)


def as_file(notebook: Path, known: dict[str, str]) -> tuple[Path, bytes] | None:
    """Where these states go and what to write there, unless a later release has written it."""
    with suppress(*_UNUSABLE):
        if _read_store(notebook)["version"] > _VERSION:
            return None
    return _store(notebook), json.dumps({"version": _VERSION, "states": known}, indent=1).encode()


def _store(notebook: Path) -> Path:
    return notebook.parent / ".softmax-progress" / f"{notebook.stem}.json"


def _read_store(notebook: Path) -> Any:
    return json.loads(_store(notebook).read_bytes())


def _written(path: Path) -> float:
    return os.path.getmtime(path) if os.path.isfile(path) else 0
