import shutil

import pytest

from tools.lab import running_lab


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    with running_lab(browser, tmp_path_factory.mktemp("lab")) as lab:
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
