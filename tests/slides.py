"""What a lesson's slide types say that its show should be."""

from softmax_course.notebooks.cells import is_code
from tools.lessons import slide_text


def kind(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def steps(cells):
    """For each press of a key, the numbers of the cells on the screen."""
    screens = []
    for number, cell in enumerate(cells):
        if kind(cell) == "slide":
            screens.append([number])
        elif kind(cell) == "fragment":
            screens.append([*screens[-1], number])
        elif kind(cell) == "":  # what JupyterLab writes for the type "-"
            screens[-1].append(number)
    return screens


def finished(cells):
    """For each slide, the numbers of the cells on the screen at its last step."""
    return list({screen[0]: screen for screen in steps(cells)}.values())


def slides(cells):
    return [[cells[number] for number in screen] for screen in finished(cells)]


def markdown(cell):
    """The Markdown that a show has for this cell."""
    return slide_text(cell) or ("" if is_code(cell) else cell.source)
