"""Notebooks as files: reading one, a reader's copy, and bringing a copy up to date."""
