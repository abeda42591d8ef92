"""Rebuild the font for Chinese figure text: Noto Sans CJK SC, cut down to GB 2312."""

import argparse
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTCollection

FIGURES = Path(__file__).resolve().parents[1] / "softmax_course" / "figures"
DEBIAN_COPY = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
FAMILY = "Course Sans SC"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=DEBIAN_COPY)
    source = parser.parse_args().source
    if not source.is_file():
        parser.error(f"{source} is missing. Install fonts-noto-cjk, or give {DEBIAN_COPY.name}.")

    fonts = TTCollection(source, recalcTimestamp=False).fonts
    font = next(font for font in fonts if font["name"].getDebugName(1) == "Noto Sans CJK SC")
    # The standard's 6,763 characters and its punctuation, so that a new label needs no new font.
    chinese = "".join(chr(code) for code in range(0x10000) if chr(code).encode("gb2312", "ignore"))
    cutter = subset.Subsetter(
        subset.Options(layout_features=[], hinting=False, desubroutinize=True)
    )
    cutter.populate(text=chinese + "−·—")
    cutter.subset(font)

    # Under its own name, the subset cannot be mistaken for a full copy that a reader has.
    compact = FAMILY.replace(" ", "")
    names = {1: FAMILY, 3: compact, 4: FAMILY, 6: compact}
    for record in font["name"].names:
        record.string = names.get(record.nameID, record.toUnicode())
    cff = font["CFF "].cff
    cff.fontNames = [compact]
    cff.topDictIndex[0].FamilyName = cff.topDictIndex[0].FullName = FAMILY
    font.save(FIGURES / f"{compact}.otf")


if __name__ == "__main__":
    main()
