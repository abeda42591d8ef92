"""`--update`: the new lesson, with a reader's work carried over from their copy of the old one."""
