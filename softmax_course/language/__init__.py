"""The language of everything that the course shows. English text is the key to a catalogue."""

from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
_chosen = "en"


class Verbatim(str):
    """A name from a reader's data. Their column "rate" is not our learning rate."""


def set_language(language: str) -> None:
    """Show labels, figures and feedback in English ("en") or Simplified Chinese ("zh")."""
    global _chosen
    if language not in LANGUAGES:
        raise ValueError(f"There is no language {language!r}. Choose one of {LANGUAGES}.")
    _chosen = language


def tr(text: str) -> str:
    """Translate `text`. Text that is not in the catalogue, such as a reader's own, is kept."""
    return text if isinstance(text, Verbatim) else catalogue(_chosen).get(text, text)


def catalogue_file(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.po")


@cache
def catalogue(language: str) -> dict[str, str]:
    """{English: its translation}, from gettext's source file, so that nothing is compiled."""
    if language == "en":
        return {}
    from babel.messages.pofile import read_po  # here, so that English does not wait for it

    with catalogue_file(language).open("rb") as file:
        messages = read_po(file, abort_invalid=True)
    return {str(m.id): str(m.string) for m in messages if m.id and m.string and not m.fuzzy}
