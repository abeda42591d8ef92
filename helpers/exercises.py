"""Checks a reader's answer and names the mistake. docs/exercises.md shows how to write your own."""

from softmax_course.checker.checking import check, scoreboard
from softmax_course.checker.kinds import Case, Code, Mistake, Question
from softmax_course.checker.verdict import Feedback
from softmax_course.notebooks.handout import our_version

__all__ = ["Case", "Code", "Feedback", "Mistake", "Question", "check", "our_version", "scoreboard"]
