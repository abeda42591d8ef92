"""Fonts for figures: the course's two, then whichever of the system's has a missing character."""

from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

FAMILIES = ["DejaVu Sans", "Course Sans SC"]
_CHINESE = Path(__file__).with_name("CourseSansSC.otf")  # only the common characters


@cache
def register() -> list[FT2Font]:
    font_manager.fontManager.addfont(_CHINESE)
    return [FT2Font(font_manager.findfont(family)) for family in FAMILIES]


def cover(artist: Artist) -> None:
    """Give each text the fonts that it needs, so that a reader's own words are not boxes."""
    for text in artist.findobj(Text):
        if missing := _missing(text.get_text(), register()):
            text.set_fontfamily([FAMILIES[0], *_system_families(missing), FAMILIES[1]])


def _missing(words: str, fonts: list[FT2Font]) -> str:
    drawn = sorted(c for c in set(words) if c.isprintable())
    return "".join(c for c in drawn if not any(font.get_char_index(ord(c)) for font in fonts))


@cache
def _system_families(characters: str) -> list[str]:
    families = []
    for path in _system_fonts():
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # not every file in a font folder can be read
            continue
        if font.scalable and (left := _missing(characters, [font])) != characters:
            font_manager.fontManager.addfont(path)  # matplotlib's list may be older than the font
            families.append(font.family_name)
            characters = left
        if not characters:
            break
    return families


@cache
def _system_fonts() -> list[str]:
    """Plain sans-serif faces first."""
    paths = font_manager.findSystemFonts()
    return sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path, path))
