"""The Jupyter save hook that keeps each widget's picture."""

from softmax_course.figures.saving import before_save

__all__ = ["before_save"]
