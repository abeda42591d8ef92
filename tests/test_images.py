"""A folder of pictures becomes images and labels, or a message that names the cause."""

import numpy as np
import pytest
from PIL import Image

from helpers.datasets import load_images
from helpers.predictor import picture_files

pytestmark = pytest.mark.filterwarnings("error")
NOISE = np.random.default_rng(0).integers(256, size=(4, 28, 28), dtype=np.uint8)


def put(path, picture, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    picture.save(path, **options)


@pytest.fixture
def folder(tmp_path):
    for name, image in zip(["7/a.png", "7/b.PNG", "猫/a.bmp", "猫/b.png"], NOISE, strict=True):
        put(tmp_path / name, image)
    return tmp_path


def test_grey_pictures_of_the_right_size_keep_every_pixel(folder):
    images, labels, class_names = data = load_images(folder)
    assert images.dtype == np.uint8 and np.array_equal(images, NOISE)
    assert (labels.tolist(), class_names) == ([0, 0, 1, 1], ["7", "猫"])
    assert data.X == pytest.approx(NOISE.reshape(4, 784) / 255)


def test_any_size_and_mode_comes_upright_at_one_size_and_keeps_its_colour(tmp_path):
    on_its_side, exif = Image.new("RGB", (300, 100), "red"), Image.Exif()
    on_its_side.paste("blue", (0, 0, 150, 100))
    exif[0x0112] = 6  # its left edge is the top
    put(tmp_path / "a/turned.jpg", on_its_side, exif=exif)
    put(tmp_path / "b/1 deep.png", np.full((5, 9), 128 * 257, np.uint16))
    drawing = Image.new("RGBA", (64, 64))
    drawing.paste("black", (0, 0, 64, 32))
    put(tmp_path / "b/2 drawing.png", drawing)
    turned, deep, drawn = load_images(tmp_path, size=8).images
    assert turned.shape == (8, 8, 3)
    assert (turned[0].argmax(axis=1) == 2).all() and (turned[-1].argmax(axis=1) == 0).all()
    assert (deep == 128).all() and (drawn[0] == 0).all() and (drawn[-1] == 255).all()


def test_stray_and_unreadable_files_are_counted_and_named(folder):
    for name in ["loose.png", "7/more/a.png", ".ipynb_checkpoints/a.png", "7/._a.png"]:
        put(folder / name, NOISE[0])
    (folder / "empty").mkdir()
    (folder / "7/notes.txt").write_text("seven")
    (folder / "7/cut.png").write_bytes((folder / "7/a.png").read_bytes()[:100])
    with pytest.warns(UserWarning) as caught:
        assert np.array_equal(load_images(folder).images, NOISE)
    stray, unreadable = (str(warning.message) for warning in caught)
    assert stray.endswith("4 in all, namely '7/more', '7/notes.txt', 'empty', 'loose.png'.")
    assert unreadable.endswith("1 in all, namely '7/cut.png'.")
    assert [file.name for file in picture_files(folder / "7")] == ["a.png", "b.PNG", "cut.png"]


@pytest.mark.parametrize("kind", [np.float32, np.int32])
def test_a_picture_with_no_fixed_white_is_named_and_not_read_as_black(folder, kind):
    put(folder / "7/scan.tif", (NOISE[0] > 99).astype(kind))
    with pytest.warns(UserWarning, match="Unreadable.*scan.tif"):
        assert np.array_equal(load_images(folder).images, NOISE)


def test_copies_of_a_picture_are_one_group(folder):
    put(folder / "7/copy of a.bmp", NOISE[0])
    assert load_images(folder).groups.tolist() == [0, 1, 0, 2, 3]


def test_a_folder_at_the_wrong_depth_is_refused(folder, tmp_path_factory):
    above = tmp_path_factory.mktemp("digits")
    for name in ("training/0/a.png", "testing/0/a.png"):
        put(above / name, NOISE[0])
    for wrong in (above, folder / "7"):
        with pytest.warns(UserWarning), pytest.raises(ValueError, match="at least two subfolders"):
            load_images(wrong)
    with pytest.raises(FileNotFoundError, match="no folder .*absent"):
        load_images(folder / "absent")


@pytest.mark.parametrize(("limit", "needed"), [("_MAX_FILES", 4), ("_MAX_CLASSES", 2)])
def test_a_folder_over_a_limit_is_refused_before_a_picture_is_read(
    folder, monkeypatch, limit, needed
):
    monkeypatch.setattr(f"helpers.images.{limit}", needed)
    assert len(load_images(folder).images) == 4
    monkeypatch.setattr(f"helpers.images.{limit}", needed - 1)
    monkeypatch.setattr("softmax_course.pictures.square", None)
    with pytest.raises(ValueError, match="over the limit"):
        load_images(folder)


def test_a_wrong_argument_is_named(folder):
    for name, call in [
        ("folder", lambda: load_images(None)),
        ("size", lambda: load_images(folder, size=65)),
        ("Each picture", lambda: picture_files([{"colour": "red"}])),
    ]:
        with pytest.raises(ValueError, match=f"^{name} must be"):
            call()
