"""Run a notebook's cells in this process, so that a test can look at what they made."""

import ast
import contextlib
import io
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from softmax_course.figures.live import LiveFigure
from tests.pictures import texts


def run(notebook, seed=0):
    """The notebook's variables as attributes, and these:

    namespace      the same variables, as the dictionary in which its functions look them up
    shown, printed each code cell's last value and its printed text, by the cell's id
    live           its widgets, with `first_texts`: what each showed when it was made
    """
    names, shown, printed, first_texts = {}, {}, {}, []
    with np.printoptions():  # the lessons change them
        for cell in notebook.cells:
            if cell.cell_type == "code":
                with contextlib.redirect_stdout(io.StringIO()) as text:
                    value = _run_cell(cell.source.replace("SEED = 0", f"SEED = {seed}"), names)
                shown[cell.id], printed[cell.id] = value, text.getvalue()
                if isinstance(value, LiveFigure):
                    first_texts.append(texts(value))
    live = [value for value in shown.values() if isinstance(value, LiveFigure)]
    ours = {"shown": shown, "printed": printed, "live": live, "first_texts": first_texts}
    return SimpleNamespace(**(names | ours), namespace=names)


def run_on(notebook, earlier):
    """The ids of the cells that show something, when a reader who has had an `earlier` run goes
    through `notebook` in the same kernel, and past every error."""
    showing = []
    with patch.dict(earlier.namespace):
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            value = None
            with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(Exception):
                value = _run_cell(cell.source, earlier.namespace)
            if value is not None or text.getvalue().strip("\r█░ /0123456789"):  # a bar is no result
                showing.append(cell.id)
    return showing


def _run_cell(source, names):
    body = ast.parse(source).body
    last = body.pop().value if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), "<lesson>", "exec"), names)
    return last and eval(compile(ast.Expression(last), "<lesson>", "eval"), names)


def differences(notebook, lesson):
    """The sentences and tables that a run gave otherwise than the notebook has them saved."""
    pairs = []
    for cell in notebook.cells:
        exempt = {"nbval-ignore-output", "exercise"} & set(cell.metadata.get("tags", []))
        if cell.cell_type == "code" and not exempt and "scoreboard(" not in cell.source:
            saved = "".join(output.get("text", "") for output in cell.outputs)
            pairs.append((saved.split("\r")[-1], lesson.printed[cell.id].split("\r")[-1]))
            if hasattr(lesson.shown[cell.id], "_repr_html_"):
                pairs.append((cell.outputs[-1].data["text/plain"], repr(lesson.shown[cell.id])))
    return [pair for pair in pairs if pair[0] != pair[1]]
