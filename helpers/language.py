"""The language of all labels, figures and feedback."""

from softmax_course.language import LANGUAGES, set_language, tr

__all__ = ["LANGUAGES", "set_language", "tr"]
