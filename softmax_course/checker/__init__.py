"""Judges an answer, explains a wrong one, and keeps a reader's progress."""
