"""A small course of real exercises, so that no test depends on how the lessons are worded."""

from softmax_course.checker.course import by_name
from softmax_course.language import LANGUAGES, catalogue
from tests.marking.handing_in import NAIVE_SOFTMAX, RIGHT_SOFTMAX, code, prose

IMPORTS = "import numpy as np\n\nfrom helpers.exercises import check"
LABEL = "**Answer to problem 2**"
_CHINESE = {
    "Exercise": "练习",
    "Question": "问题",
    "Softmax": "归一化",
    "Shares": "份额",
    "Large logits": "很大的数",
    "Afterwards": "之后",
    "Does the order change?": "顺序会变吗？",
    LABEL: "**第 2 题的回答**",
    "*Write here.*": "*写在这里。*",
    "Give a point for a proof.": "有证明就给分。",
}


def _function(name, parameter, result):
    return f"def {name}({parameter}):\n    return {result}\n"


def _exercise(say, number, name, blank, solution, is_solved, link=""):
    variable = blank.removeprefix("def ").replace("(", " ").split()[0]
    heading = f"### {say('Exercise')} {number} · {say(by_name()[name].title)}"
    source = f'{solution if is_solved else blank}\ncheck("{name}", {variable})'
    fold = f"<details><summary>…</summary>\n\n```python\n{solution}\n```\n\n</details>"
    return [
        prose(f"{heading}\n\n{say('Question')} {number}. {link}"),
        code(source, metadata={"tags": ["exercise"]}),
        prose(fold, "solution"),
    ]


def _lesson(say, is_solved):
    def question(number, name, right):
        return _exercise(say, number, name, "answer = ...", f"answer = {right}", is_solved)

    def function(number, name, *signature, solution):
        return _exercise(say, number, name, _function(*signature, "..."), solution, is_solved)

    logits = _function("my_logits", "p", "np.log(p) - np.log(p).mean()")
    probability = _function("my_probability", "gap", "1 / (1 + np.exp(-gap))")
    return [
        prose(f"# 03 · {say('Softmax')}"),
        code(IMPORTS),
        prose(f"## {say('Shares')}"),
        *question("3.1", "divide_by_sum", '"c"'),
        *question("3.2", "softmax_by_hand", "[1 / 8, 2 / 8, 5 / 8]"),
        prose(f"## {say('Large logits')}"),
        code(NAIVE_SOFTMAX.replace("my_", "naive_")),
        *question("3.3", "large_logits", '"c"'),
        *function("3.4", "softmax", "my_softmax", "logits", solution=RIGHT_SOFTMAX),
        code(RIGHT_SOFTMAX.replace("my_", ""), metadata={"tags": ["own-version"]}),
        *function("3.5", "logits_for", "my_logits", "p", solution=logits),
        *function("3.6", "two_classes", "my_probability", "gap", solution=probability),
        prose(f"## {say('Afterwards')}"),
    ]


def _problem_set(say, is_solved):
    """Its one function starts as faulty code, which a cell above it also shows."""
    link = f"[{say('Large logits')}](../03_softmax.ipynb)"
    guide = f"<details><summary>…</summary>\n\n{say('Give a point for a proof.')}\n\n</details>"
    return [
        prose("# hw1"),
        code(IMPORTS),
        code(NAIVE_SOFTMAX),
        *_exercise(say, "1", "softmax", NAIVE_SOFTMAX, RIGHT_SOFTMAX, is_solved, link),
        prose(f"### {say('Exercise')} 2\n\n{say('Does the order change?')}", "written"),
        prose(f"{say(LABEL)}\n\n{say('*Write here.*')}", "written-answer"),
        prose(guide, "solution"),
        prose(f"## {say('Afterwards')}"),
    ]


def _cells(name, edition, is_solved):
    words = {} if edition == "en" else catalogue(edition) | _CHINESE
    make = {"03": _lesson, "hw1": _problem_set}[name]
    cells = make(lambda text: words.get(text, text), is_solved)
    return [cell | {"id": f"{name}-{number}"} for number, cell in enumerate(cells)]


def untouched(name, edition="en"):
    return _cells(name, edition, False)


def done(name, edition="en"):
    return _cells(name, edition, True)


def files():
    """As they would lie in `notebooks`."""
    paths = {"03": "03_softmax.ipynb", "hw1": "homework/hw1.ipynb"}
    return {
        f"{edition}/{path}".removeprefix("en/"): untouched(name, edition)
        for name, path in paths.items()
        for edition in LANGUAGES
    }
