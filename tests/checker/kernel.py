"""Run a reader's cells as a kernel does."""

import ast
import itertools
import linecache

import numpy as np

from helpers import model

_cells = itertools.count()


def run(*cells, **variables):
    """The variables after these cells, whose lines can be looked up."""
    names = {"np": np} | {name: getattr(model, name) for name in model.__all__} | variables
    for source in cells:
        file = f"cell_{next(_cells)}.py"
        linecache.cache[file] = len(source), None, source.splitlines(True), file
        for statement in ast.parse(source).body:
            exec(compile(ast.Module([statement], []), file, "exec"), names)
    return names


def notebook(*cells, **variables):
    """The function `mine` that these cells define."""
    return run(*cells, **variables)["mine"]
