"""The language of everything that the package shows. English text is the key to the catalogue."""

import json
from pathlib import Path

__all__ = ["LANGUAGES", "set_language", "tr"]

LANGUAGES = ("en", "zh")
_LOCALE = Path(__file__).with_name("locale")
_catalogue: dict[str, str] = {}


def set_language(language: str) -> None:
    """Show labels, figures and feedback in English ("en") or Simplified Chinese ("zh")."""
    global _catalogue
    if language not in LANGUAGES:
        raise ValueError(f"There is no language {language!r}. Choose one of {LANGUAGES}.")
    if language == "en":
        _catalogue = {}
    else:
        _catalogue = json.loads((_LOCALE / f"{language}.json").read_text(encoding="utf-8"))


def tr(text: str) -> str:
    """Translate `text`. Text that is not in the catalogue, such as a reader's own, is kept."""
    return _catalogue.get(text, text)
