"""Put an exception from a reader's function into words, and find its line."""

import builtins
import difflib
import linecache
import re
import traceback
from collections.abc import Iterator
from types import FrameType

from softmax_course.checker.running import Stopped, is_library
from softmax_course.checker.trials import Finding
from softmax_course.checker.values import describe
from softmax_course.language import tr
from softmax_course.shipped import CODE, EXERCISES

_UNCALLED = r"(?:method|function|ufunc)(?:' (?:object|and|has)|'$| object$)"


def _own_frames(error: BaseException) -> list[tuple[FrameType, int, str]]:
    """Each call of the reader's code that was under way, with the number and text of its line."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = ((f, n, linecache.getline(f.f_code.co_filename, n).strip()) for f, n in frames)
    return [(f, n, line) for f, n, line in lines if line and not is_library(f.f_code.co_filename)]


def line_of(error: BaseException) -> str:
    """The answer's line, and under it the one that failed, if that is in the reader's helper."""
    own = _own_frames(error)
    lines = [tr("line {}:   {}").format(number, line[:200]) for _, number, line in own]
    names = [frame.f_code.co_name for frame, *_ in own]
    inner = [name for name in names if name.isidentifier() and name != names[0]]
    return f"{lines[0]}\n{inner[-1]}, {lines[-1]}" if inner else "".join(lines[-1:])


def _misused_names(error: BaseException) -> Iterator[Finding]:
    """On the line that failed, a variable that hides a function, or a function left uncalled."""
    for frame, _, line in _own_frames(error)[-1:]:
        notebook, values = frame.f_globals, frame.f_globals | dict(frame.f_locals)
        for name, bracket in re.findall(r"(?<![\w.])(\w+) *(\(?)", line):
            is_unset = isinstance(error, UnboundLocalError) and f"'{name}'" in str(error)
            is_value = "not callable" in describe(error) and not callable(values.get(name, abs))
            is_function = hasattr(builtins, name) or callable(notebook.get(name))
            if bracket and is_function and (is_unset or is_value):
                text = tr("A variable named {0} hides the function {0}. Give it another name.")
                if not callable(notebook.get(name, abs)):
                    text += " " + tr("Then run del {0} once, to remove the old variable.")
                yield Finding("hidden_function", text.format(name))
            elif bracket and is_value:
                text = tr("{} is called as a function, but it is a variable that holds a value.")
                yield Finding("not_a_function", text.format(name))
            if not bracket and callable(values.get(name)) and re.search(_UNCALLED, describe(error)):
                text = tr("{} is a function, and was not called. Put round brackets after it.")
                yield Finding("not_called", text.format(name))


def slip(error: BaseException, names: list[str]) -> Finding | None:
    """An error of Python or of numpy's spelling, which says nothing about the mathematics."""
    if isinstance(error, Stopped) and not str(error):
        text = tr("Your function was stopped. Does a loop in it never end, or run very many times?")
        return Finding("endless_loop", text)
    if isinstance(error, Stopped | SystemExit):
        text = tr("Your function calls {}(). It should use its arguments, and return its result.")
        return Finding("interrupts", text.format(error if isinstance(error, Stopped) else "exit"))
    if type(error) is NameError and error.name:
        text = tr("{} is not one of your arguments, and no cell that has run defines it.")
        spellings = {name.lower(): name for name in names}
        for close in difflib.get_close_matches(error.name.lower(), spellings, 1, 0.7):
            text += " " + tr("Did you mean {}?").format(spellings[close])
        return Finding("unknown_name", text.format(error.name))
    return next(_misused_names(error), None) or _first_match(
        error,
        (
            "unknown_name",
            r"^UnboundLocalError.*?'(\w+)'",
            tr("The variable {} is used before it has been given a value."),
        ),
        (
            "torch_keyword",
            r"keyword argument '(dim|keepdim)'",
            tr("{} is PyTorch's word. In numpy, dim is called axis, and keepdim is keepdims."),
        ),
        (
            "python_builtin",
            r"(?:axis|keepdims)'.* for (sum|max|min)\(|: (sum|max|min)\(.*(?:'axis|'keepdims|most)",
            tr("Python's own {0} has no axis and no keepdims. numpy's np.{0} has both."),
        ),
        (
            "loose_shape",
            r"Cannot interpret '\d+' as a data type",
            tr(
                "numpy took a number for the data type. A shape is one argument, in brackets of "
                "its own, as in np.zeros((n, K))."
            ),
        ),
        ("caret", r"bitwise_xor|for \^", tr("In Python, ^ is not a power. Write **.")),
        ("not_called", _UNCALLED, tr("A function here lacks the round brackets that call it.")),
        (
            "none_used",
            "NoneType",
            tr("A value here is None, as append, sort and a function with no return give."),
        ),
        ("no_attribute", r"'([\w.]+)'.* no attribute '(\w+)'", tr("{0} has nothing called {1}.")),
        (
            "list_for_array",
            r"multiply sequence|operand type.*'(?:list|tuple)'|list indices .* not tuple",
            tr("A list or a tuple is used as if it were a numpy array."),
        ),
        (
            "one_number_only",
            r"arrays can be converted to Python scalars",
            tr("An array went where only one number fits, as in int, float or math's functions."),
        ),
        (
            "array_as_condition",
            r"truth value of an array",
            tr(
                "An array was used as one True or False. if, and, or and Python's own max and min "
                "need single values."
            ),
        ),
        (
            "integers_in_place",
            r"Cannot cast ufunc",
            tr("An operator such as /= cannot store fractions in an array of whole numbers."),
        ),
        ("wrong_arguments", r"(\w+)>?\(\) missing", tr("{} was called with too few arguments.")),
        ("endless_loop", "^RecursionError", tr("A function calls itself without end.")),
    )


def misfit(error: BaseException) -> Finding | None:
    """An error of shapes or of arithmetic, behind which there is usually a deeper cause."""
    place = traceback.extract_tb(error.__traceback__)[-1].filename
    if line_of(error) and place.startswith(tuple(map(str, (*CODE, EXERCISES)))):
        text = tr("The error arose in a function that this line calls. What does it expect?")
        return Finding("raises", text)
    return _first_match(
        error,
        ("overflow", r"overflow.* exp|math range", tr("exp overflows: its result is too large.")),
        ("log_of_zero", r"by zero.* log", tr("Your function takes the logarithm of 0.")),
        (
            "log_of_negative",
            r"invalid value.* log|math domain|expected a positive input",
            tr("A logarithm or a root was given a number for which it has no value."),
        ),
        (
            "division_by_zero",
            r"(?:by zero|invalid value).* divide|^ZeroDivision",
            tr("Your function divides by 0, or takes the mean of nothing."),
        ),
        (
            "product_shapes",
            r"^ValueError.*(?:matmul|not aligned)",
            tr("The shapes in a matrix product do not chain, as (n, d) and (d, K) would."),
        ),
        ("shapes_differ", r"broadcast|inhomog", tr("Two values met whose shapes do not fit.")),
        ("mask_length", "boolean index did", tr("A mask and its array differ in length.")),
        (
            "not_an_integer",
            r"interpreted as an integer|are valid indices|indices must be|to a scalar index",
            tr("An index, a size or a range got something that is not a whole number."),
        ),
    )


def _first_match(error: BaseException, *rows: tuple[str, str, str]) -> Finding | None:
    for name, pattern, text in rows:
        if found := re.search(pattern, describe(error)):
            return Finding(name, text.format(*filter(None, found.groups())))
    return None
