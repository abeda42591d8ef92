"""Text output for the lessons: a sentence, a table or a progress bar, in the current language."""

from softmax_course.figures.text import progress, say, table

__all__ = ["progress", "say", "table"]
