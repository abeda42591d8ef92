"""The look of a figure, and the live figure with its front end."""
