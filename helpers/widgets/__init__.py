"""The course's live figures. Each takes the notebook's own functions, so a reader's edits show."""

from helpers.widgets._class_order import ClassOrder
from helpers.widgets._confusion import ConfusionExplorer
from helpers.widgets._cross_entropy import CrossEntropyExplorer
from helpers.widgets._distortion import Distortion
from helpers.widgets._gradient_steps import GradientSteps
from helpers.widgets._improvements import Improvements
from helpers.widgets._learning_rate import LearningRate
from helpers.widgets._linear_model import LinearModel
from helpers.widgets._loss_comparison import LossComparison
from helpers.widgets._loss_race import LossRace
from helpers.widgets._name_the_garment import NameTheGarment
from helpers.widgets._photo import PhotoLab
from helpers.widgets._softmax import SoftmaxExplorer
from softmax_course.figures.live import LiveFigure

__all__ = [
    "ClassOrder",
    "ConfusionExplorer",
    "CrossEntropyExplorer",
    "Distortion",
    "GradientSteps",
    "Improvements",
    "LearningRate",
    "LinearModel",
    "LiveFigure",
    "LossComparison",
    "LossRace",
    "NameTheGarment",
    "PhotoLab",
    "SoftmaxExplorer",
]
