"""What the checker says about mistakes that have several forms, or fit several exercises."""

ALL_NEGATIVE = (
    "It fails when every score in a row is negative. Does your search for the highest start from 0?"
)
ARGMAX_AXIS = "You found the best example for each class. We need the best class for each example."
ARGMAX_NO_AXIS = "With no axis, numpy searches the whole table and returns one position."
BIAS_AXIS = "db should average P - Y over the examples, which leaves one number for each class."
CARET = "Did you write ^ for a power? In Python, a power is **."
CLIPPED = (
    "The result is capped, as an epsilon or a clip would cap it, so very wrong and hopelessly "
    "wrong look alike. Work from the logits."
)
CODE_OFF_BY_ONE = "Each 1 is one column out. Classes count from 0, so label 0 belongs in column 0."
COLUMN_AGAINST_ROW = (
    "A column was compared with a row, so every prediction met every label. Give both the shape "
    "(n,)."
)
COUNTS_FROM_ONE = "Your classes count from 1. They should count from 0."
DIVIDED_TWICE = "You divided by the batch size twice. A mean has already divided once."
ERROR_RATE = "You counted the predictions that are wrong."
EVERY_ROW_EVERY_LABEL = "Every row was scored against every label. Pair row i with labels[i] alone."
EXAMPLE_SKIPPED = "One example is left out. Check where your loop starts and ends."
FIRST_CLASS = "That makes the first class the true one. Check the label: classes count from 0."
HALF_SHIFTED = (
    "The shift was applied in one term and not in the other. Unlike softmax, the log of the sum "
    "moves with the shift."
)
LABELS_NOT_CODES = "The class numbers themselves were subtracted. Subtract their one-hot codes."
LOGITS_MINUS_LABELS = (
    "The labels were subtracted from the logits. Turn the logits into probabilities first."
)
LOG_OF_PROBABILITY = (
    "A tiny probability was rounded to 0 before its logarithm was taken. Work from the logits, "
    "without forming the probability."
)
LOWEST = "You picked the lowest score. The winner is the highest."
MEAN_OVER_WRONG_AXIS = (
    "You divided by the number of classes or features. The mean is over the examples."
)
MISSING_KEEPDIMS = (
    "A row maximum or row sum lost its axis, so numpy matched it with the columns. On a square "
    "array that raises no error."
)
NEIGHBOURING_CLASS = "You read the class next to the true one. Labels count from 0, as columns do."
NO_EXP = "You divided the logits by their sum without exponentiating them."
NO_SHIFT = "exp overflows on large logits. Is each row shifted first, wherever exp is used?"
NO_SOFTMAX = "The logits were used as if they were already probabilities or log-probabilities."
ONE_EXAMPLE = "Only one example of the batch was counted."
ONE_SHIFT_FOR_ALL = (
    "One shift served the whole batch, so a row far below the largest underflowed. Each row needs "
    "its own shift."
)
ORDER_IGNORED = "The rows are in their original order, so the shuffle is lost."
PERCENTAGES = "Those are percentages. Give fractions from 0 to 1."
SIZE_NOT_VALUE = (
    "You took the score that is largest in size. A large negative score counts against its class."
)
SLICE_END = "Each slice ends in the wrong place. It should end batch_size rows after its own start."
SOFTMAX_TWICE = "This is the softmax of the probabilities: softmax was applied twice."
UPHILL = "The step goes uphill. Check the gradient's sign, and that the step subtracts it."
WHOLE_ARRAY = "Softmax divided by the total of the whole batch. Each row needs its own total."
WHOLE_COLUMNS = (
    "Every row got the 1s of all the labels. That happens with [:, labels], which picks whole "
    "columns, or when all the rows are one and the same list."
)
WHOLE_ROWS = "The labels were used to pick rows. A label should pick the column."
WIDTH_FROM_LABELS = (
    "The number of columns came from the labels present. A batch may lack a class, so use "
    "num_classes."
)
WRONG_AXIS = (
    "A maximum or a sum runs down the columns, across examples. Softmax works along each row."
)
WRONG_LOG = "That is what another base gives. This course uses the natural logarithm, np.log."
WRONG_SHIFT = (
    "exp still overflows or underflows. The right shift leaves no exponent above 0, and one at 0."
)
