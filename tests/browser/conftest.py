import shutil

import pytest

from tools.lab import find_chromium, running_lab


@pytest.fixture(scope="session")
def lab(request, tmp_path_factory):
    if find_chromium() is None:
        stop = pytest.fail if request.config.getoption("require_browser") else pytest.skip
        stop("Chromium was not found. Install it, or set CHROMIUM to its path.")
    with running_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def open_lesson(lab):
    """Opens lessons by name. Afterwards, restores them and checks that no other host was called."""
    opened, originals = [], {}

    def open_one(name):
        originals.setdefault(lab.folder / name, (lab.folder / name).read_bytes())
        opened.append(lab.open(name))
        return opened[-1]

    yield open_one
    for lesson in opened:
        lesson.close()
    for path, content in originals.items():
        path.write_bytes(content)
    shutil.rmtree(lab.folder / ".softmax-progress", ignore_errors=True)
    lab.renew()
    assert lab.foreign_requests() == []
