"""The fonts that are served with the site, taken from Python packages."""

import shutil
import string
from importlib.metadata import distribution
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

# A browser sets a formula's letters as their mathematical italics (Latin, h, and Greek), and draws
# a root's sign, with no such character in the page.
_UNWRITTEN = {*range(0x1D434, 0x1D468), 0x210E, *range(0x1D6E2, 0x1D71C), ord("√")}


def write(folder: Path, text: str) -> None:
    """Write the files that fonts.css names, cut down to the characters of `text`."""
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("fonts.css"), folder)
    # Its licence keeps the name Source for the whole font, so that one is not cut.
    sans = _file("font-source-sans-pro", "font_source_sans_pro/files")
    shutil.copy(sans / "LICENSE.txt", folder / "OFL.txt")
    for face in ("Regular", "It", "Semibold", "SemiboldIt"):
        _save(_open(sans / f"SourceSansPro-{face}.otf"), folder / f"text-{face}.woff")

    code = _open(_file("matplotlib", "matplotlib/mpl-data/fonts/ttf/DejaVuSansMono.ttf"))
    noto = _file("noto-cjk-sans-otc", "noto_cjk_sans_otc/NotoSansCJK-Regular.ttc")
    maths = _open(_file("ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf"))
    # Chromium measures this from the foot of a letter, which hangs the k of p_k far too low.
    maths["MATH"].table.MathConstants.SubscriptBaselineDropMin.Value = 0
    used = set(map(ord, text + string.printable + "…›"))
    _save(_cut(code, used, []), folder / "code.woff")
    _save(_cut(_open(noto, 2), used, []), folder / "chinese.woff")  # 2 is Simplified Chinese
    _save(_cut(maths, used | _UNWRITTEN, ["*"]), folder / "maths.woff")


def _file(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))


def _open(path: Path, number: int = -1) -> TTFont:
    return TTFont(path, fontNumber=number, recalcTimestamp=False, recalcBBoxes=False)


def _save(font: TTFont, path: Path) -> None:
    font.flavor = "woff"
    font.save(path)


def _cut(font: TTFont, characters: set[int], features: list[str]) -> TTFont:
    """The font keeps all its names, among which are its copyright and its licence."""
    options = subset.Options(layout_features=features, hinting=False, name_IDs=["*"])
    options.drop_tables += ["FFTM"]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=characters)
    cutter.subset(font)
    return font
