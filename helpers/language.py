"""The language of all labels, figures and feedback."""

from softmax_course import language
from softmax_course.arguments import checked
from softmax_course.language import LANGUAGES

__all__ = ["LANGUAGES", "set_language", "tr"]

set_language, tr = checked(language.set_language), checked(language.tr)
