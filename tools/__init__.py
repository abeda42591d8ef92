"""Commands for people who edit the course. Run them from the root, as `python -m tools.NAME`."""
