"""Hatch's build hook: what goes into a wheel, and how an install from a clone finds the clone."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PLACES = {
    "helpers": "helpers",
    "softmax_course": "softmax_course",
    "data": "softmax_course/course/data",
    "exercises": "softmax_course/course/exercises",
    "notebooks": "softmax_course/course/notebooks",
}
JUPYTER = {
    "config": "etc/jupyter",
    "reload": "share/jupyter/labextensions/softmax-course-reload",
    "slides": "share/jupyter/labextensions/softmax-course-slides",
}


class Hook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for folder, place in JUPYTER.items():
            for path, name in _files(Path(self.root, "softmax_course", "jupyter", folder)):
                build_data["shared_data"][path] = f"{place}/{name}"
        if version == "editable":
            # Python reads a .pth file in the locale's encoding, so Hatch's own, which holds the
            # path as text, breaks a clone in a folder with a Chinese name. This one is ASCII.
            self._scratch = TemporaryDirectory()
            link = Path(self._scratch.name, "softmax_course.pth")
            line = f"import os, sys; sys.path.append(os.fsdecode({os.fsencode(self.root)!r}))\n"
            link.write_text(line, encoding="ascii")
            build_data["force_include_editable"] = {str(link): link.name}
            return
        for folder, place in PLACES.items():
            for path, name in _files(Path(self.root, folder)):
                build_data["force_include"][path] = f"{place}/{name}"


def _files(folder: Path) -> Iterator[tuple[str, str]]:
    """Each file's path, and its name within `folder`, leaving out caches and checkpoints."""
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            yield str(path), name.as_posix()
