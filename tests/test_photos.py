"""Photos of every kind become the right 28x28 image, or a message that names the cause."""

import io
import struct
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from pillow_heif import register_heif_opener

from helpers.datasets import load_fashion_mnist
from helpers.photos import MAX_PIXELS, photo_steps, stand_in, to_fashion

register_heif_opener()
FULL = pytest.mark.full
pytestmark = pytest.mark.filterwarnings("error")

# A T-shirt 160 wide and 200 tall, in a picture of 240 by 320.
SHIRT = [(40, 60), (200, 60), (200, 120), (165, 120), (165, 260), (75, 260), (75, 120), (40, 120)]


def shirt(colour="navy", background="white", mode="RGB"):
    picture = Image.new(mode, (240, 320), background)
    ImageDraw.Draw(picture).polygon(SHIRT, fill=colour)
    return picture


def encode(picture, format="PNG", **options):
    if isinstance(picture, np.ndarray):
        picture = Image.fromarray(picture)
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def box(image):
    """(left, top, right, bottom) of the lit pixels."""
    return Image.fromarray(image > 60).getbbox()


def overlap(a, b):
    return (a & b).sum() / (a | b).sum()


def assert_is_the_shirt(image):
    expected = np.zeros((28, 28), bool)
    expected[:8, 5:23] = expected[:, 9:19] = True  # 0.8 as wide as tall, narrowed to 0.675
    assert image.shape == (28, 28) and image.dtype == np.uint8
    assert overlap(image > 80, expected) > 0.9
    assert 150 < np.median(image[expected]) < 200
    assert not image[12:, :6].any() and not image[12:, 22:].any()


@pytest.fixture(scope="module")
def examples():
    """The first training image of each class."""
    images, labels = load_fashion_mnist()[0]
    return images[np.unique(labels, return_index=True)[1]]


@pytest.mark.parametrize(
    "colours",
    [("black", "white"), ("white", "#302010"), ((200, 60, 60), (60, 130, 60)), ("#ddd", "white")],
    ids=["dark on light", "light on dark", "equally bright", "faint"],
)
def test_any_colours_give_light_on_black(colours):
    assert_is_the_shirt(to_fashion(encode(shirt(*colours))))


@pytest.mark.parametrize(
    ("mode", "format"),
    [("1", "PNG"), ("L", "JPEG"), ("LA", "PNG"), ("P", "PNG"), ("P", "GIF"), ("RGBA", "PNG"),
     ("CMYK", "JPEG"), ("CMYK", "TIFF"), ("RGB", "WEBP"), ("RGB", "BMP"),
     ("RGB", "HEIF"), ("RGB", "AVIF")],
)  # fmt: skip
def test_modes_and_formats(mode, format):
    assert_is_the_shirt(to_fashion(encode(shirt("black").convert(mode), format)))


@pytest.mark.parametrize(("format", "dtype"), [("PNG", "<u2"), ("TIFF", ">u2")])
@pytest.mark.parametrize("size", [(240, 320), pytest.param((1200, 1600), marks=FULL)])
def test_sixteen_bit_grey_is_not_clipped(format, dtype, size):
    grey = np.asarray(shirt(60, 200, "L").resize(size), np.uint16) * 257
    assert_is_the_shirt(to_fashion(encode(grey.astype(dtype), format)))


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
@pytest.mark.parametrize("level", [0, 255])
def test_only_transparency_shows_the_shape(mode, level):
    picture = shirt((level,) * 3 + (255,), (level,) * 3 + (0,), "RGBA")
    assert_is_the_shirt(to_fashion(encode(picture.convert(mode))))


@pytest.mark.parametrize(("orientation", "angle"), [(3, 180), (6, 90), (8, 270)])
@pytest.mark.parametrize("format", ["JPEG", "HEIF", pytest.param("AVIF", marks=FULL)])
def test_exif_rotation(orientation, angle, format):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = shirt().resize((1200, 1600) if format == "JPEG" else (120, 160))
    stored = stored.rotate(angle, expand=True)
    assert_is_the_shirt(to_fashion(encode(stored, format, exif=exif.tobytes())))


def screenshot(picture):
    screen = ImageOps.expand(picture, (0, 90), "black")
    ImageDraw.Draw(screen).text((20, 10), "9:41", fill="white")
    return screen


FRAMES = {
    "white frame": lambda p: ImageOps.expand(p, 10, "white"),
    "transparent margin": lambda p: ImageOps.expand(p.convert("RGBA"), 30, (9, 9, 9, 0)),
    "bars at the sides": lambda p: ImageOps.expand(p, (200, 0), "black"),
    "one bar below": lambda p: ImageOps.expand(p, (0, 0, 0, 60), "black"),
    "screenshot": screenshot,
    "frame in a screenshot": lambda p: screenshot(ImageOps.expand(p, 10, "white")),
}


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_changes_nothing(frame):
    photo = Image.fromarray(np.asarray(shirt("navy", "tan")) + noise((320, 240, 3), 5) // 8)
    framed = FRAMES[frame](photo)
    assert np.array_equal(to_fashion(encode(framed)), to_fashion(encode(photo)))
    assert_is_the_shirt(to_fashion(encode(framed.convert("RGB"), "JPEG")))


@pytest.mark.parametrize("slim", [False, True])
def test_small_trousers_are_centred_and_keep_their_proportions(slim):
    scene = np.full((600, 800, 3), 230, np.uint8)
    scene[50:260, 600:690] = 40
    scene[120:260, 630:660] = 230
    image = to_fashion(encode(scene), slim=slim)
    assert box(image) == (8, 0, 20, 28)
    assert image[14:, 13:15].max() < 30 and image[14:26, [9, 18]].min() > 120


@pytest.mark.parametrize("height", [300, pytest.param(400, marks=FULL), 560])
@pytest.mark.parametrize("gap", [10, 30])
def test_straight_trousers_are_not_taken_for_a_framed_photo(height, gap):
    scene = np.full((600, 800, 3), 230, np.uint8)
    scene[20 : 20 + height, 500:660] = 40
    scene[150 : 20 + height, 565 : 565 + gap] = 230
    assert photo_steps(encode(scene, "JPEG")).photo.shape == (96, 128, 3)


@pytest.mark.parametrize(("width", "kept", "slimmed"), [(140, 28, 21), (280, 28, 28)])
def test_slim_narrows_only_squarish_outlines(width, kept, slimmed):
    scene = np.full((320, 320), 230, np.uint8)
    scene[90:230, 20 : 20 + width] = 40
    for slim, expected in [(False, kept), (True, slimmed)]:
        left, _, right, _ = box(to_fashion(encode(scene), slim=slim))
        assert abs(right - left - expected) <= 1


def test_uneven_light_noise_and_clutter_are_ignored():
    picture = shirt("#607090")
    ImageDraw.Draw(picture).ellipse((15, 280, 35, 300), fill="black")
    scene = np.asarray(picture) * np.linspace(0.5, 0.9, 240)[:, None]
    scene += np.random.default_rng(0).normal(0, 5, scene.shape)
    assert_is_the_shirt(to_fashion(encode(scene.astype(np.uint8))))


def test_a_print_in_the_background_colour_is_part_of_the_garment():
    picture = shirt()
    ImageDraw.Draw(picture).ellipse((100, 140, 140, 180), fill="white")
    steps = photo_steps(encode(picture))
    assert steps.photo.shape == (128, 96, 3) and steps.photo.dtype == np.uint8
    assert steps.mask.dtype == bool
    assert overlap(steps.mask, np.asarray(shirt(255, 0, "L").resize((96, 128))) > 127) > 0.93
    assert steps.garment.shape == pytest.approx((80, 64), abs=2)
    assert np.array_equal(steps.image, to_fashion(encode(picture)))


@pytest.mark.parametrize("colours", [("navy", "white"), ("white", "black")])
@pytest.mark.parametrize("margin", [0, 2, 4, 10])
def test_garment_at_the_edges(colours, margin):
    picture = shirt(*colours).crop((40 - margin, 60 - margin, 201 + margin, 261 + margin))
    assert_is_the_shirt(to_fashion(encode(picture)))


@pytest.mark.parametrize(
    "label", [1, 7, *(pytest.param(k, marks=FULL) for k in (0, 2, 3, 4, 5, 6, 8, 9))]
)
def test_training_images_and_their_stand_ins_come_back(examples, label):
    image = examples[label]
    for photo in (encode(image), encode(255 - image), stand_in(image)):
        assert np.corrcoef(to_fashion(photo, slim=False).ravel(), image.ravel())[0, 1] > 0.75


def test_stand_in_is_a_repeatable_dark_on_light_jpeg(examples):
    photo = stand_in(examples[0])
    assert photo == stand_in(examples[0]) and photo.startswith(b"\xff\xd8")
    steps = photo_steps(photo)
    assert steps.photo[steps.mask].mean() < steps.photo[~steps.mask].mean() - 50
    assert np.nonzero(steps.mask)[1].mean() > 74
    with pytest.raises(ValueError, match=r"uint8 with shape \(28, 28\), not float64"):
        stand_in(examples[0] / 255)


def test_paths_and_buffers_agree(tmp_path, monkeypatch):
    data = encode(shirt())
    path = tmp_path / "my {shirt}.png"
    path.write_bytes(data)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    for photo in (path, str(path), f"~/{path.name}", memoryview(data), bytearray(data)):
        assert np.array_equal(to_fashion(photo), to_fashion(data))


def test_48_megapixels():
    picture = shirt(30, 220, "L").resize((6000, 8000), Image.Resampling.NEAREST)
    assert_is_the_shirt(to_fashion(encode(picture, "JPEG")))


def png_claiming(width, height):
    data = bytearray(encode(shirt()))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def noise(shape, spread):
    return np.random.default_rng(0).normal(128, spread, shape).clip(0, 255).astype(np.uint8)


REFUSED = {
    "empty": (b"", "not an image"),
    "text": (b"<html>a shirt</html>", "not an image"),
    "PostScript": (encode(shirt(), "EPS"), "not an image"),
    "short HEIC": (encode(shirt(), "HEIF")[:-200], "cut short"),
    "short JPEG": (encode(shirt(), "JPEG")[:1500], "cut short"),
    "short PNG": (encode(shirt())[:300], "cut short"),
    "just too large": (png_claiming(10_000, MAX_PIXELS // 10_000 + 1), "120 megapixels"),
    "enormous": (png_claiming(50_000, 50_000), "120 megapixels"),
    "white": (encode(shirt("white")), "blank"),
    "black": (encode(shirt("black", "black")), "blank"),
    "transparent": (encode(Image.new("RGBA", (50, 50))), "blank"),
    "gradient": (encode(Image.linear_gradient("L"), "JPEG"), "blank"),
    "faint noise": (encode(noise((300, 400, 3), 8), "JPEG"), "blank"),
    "strong noise": (encode(noise((100, 100, 3), 50)), "grainy"),
    "tiled floor": (encode(noise((40, 30, 3), 40).repeat(8, 0).repeat(8, 1)), "patterned"),
    "one pixel": (encode(Image.new("L", (1, 1))), "blank"),
    "one row": (encode(Image.new("L", (5000, 1))), "blank"),
    "array": (np.zeros((28, 28)), "path or as the bytes"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_the_cause(case):
    photo, cause = REFUSED[case]
    with pytest.raises(ValueError, match=cause):
        to_fashion(photo)


def test_only_a_heic_photo_needs_the_plug_in(monkeypatch):
    heic = encode(shirt(), "HEIF")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    monkeypatch.delitem(Image.OPEN, "HEIF")
    assert to_fashion(encode(shirt(), "BMP")).any()
    with pytest.raises(ValueError, match="HEIC photo needs the package pillow-heif"):
        to_fashion(heic)
    with pytest.raises(ValueError, match="one of these: JPEG, PNG, AVIF"):
        to_fashion(b"a shirt")


def test_bad_paths(tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError, match="no file .*absent.jpg"):
        to_fashion(tmp_path / "absent.jpg")
    with pytest.raises(ValueError, match="folder"):
        to_fashion(tmp_path)
    monkeypatch.setattr("softmax_course.pictures.MAX_BYTES", 10**6)
    (tmp_path / "large.jpg").write_bytes(bytes(10**6 + 1))
    with pytest.raises(ValueError, match="limit is 1 MB"):
        to_fashion(tmp_path / "large.jpg")
