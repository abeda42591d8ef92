"""Arrays to figures, in the course's one style. Each function returns a picture to display.

A picture's `.figure` is its matplotlib figure, to adjust or save.
"""

from helpers.plots._classes import confusion, number_line
from helpers.plots._diagrams import boundaries, encodings, network, regions, valleys
from helpers.plots._scores import loss_and_accuracy, reliability
from softmax_course.figures.charts import bars, curves, dots, histogram
from softmax_course.figures.images import gallery as garments
from softmax_course.figures.images import pixel_values, signed_images

__all__ = [
    "bars",
    "boundaries",
    "confusion",
    "curves",
    "dots",
    "encodings",
    "garments",
    "histogram",
    "loss_and_accuracy",
    "network",
    "number_line",
    "pixel_values",
    "regions",
    "reliability",
    "signed_images",
    "valleys",
]
