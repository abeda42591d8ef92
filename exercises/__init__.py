"""The course's exercises. docs/exercises.md shows how to add one.

The list EXERCISES in lessonNN.py is lesson NN's, and in any other file a problem set's of its name.
"""

# Names that saved lessons may still check. No new exercise may take one.
RETIRED = [
    "update",
    "slope",
    "calibration_error",
    "momentum_step",
    "clinic_accuracy",
    "clinic_softmax",
    "clinic_floor",
    "clinic_ceiling",
    "clinic_nan",
    "clinic_gradients",
    "clinic_batch",
    "clinic_one_hot",
    "clinic_pixels",
    "clinic_split",
    "clinic_report",
]
