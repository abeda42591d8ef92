"""Find the place of a fault by experiment: make one small change, and see if all comes right.

The changes are made to a copy of the function. The learner is told where, and seldom what.
"""

import ast
import copy
import dis
import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from softmax_course.checker.behaviour import Measure, measures
from softmax_course.checker.running import Function, attempt, for_a_while
from softmax_course.checker.trials import Finding, Trial
from softmax_course.checker.values import same
from softmax_course.language import tr

_Edit = Callable[[Any], Iterator[Any]]
_REDUCTIONS = {"sum", "mean", "max", "min", "argmax", "amax", "logsumexp"}
_CONFUSED = ["sum mean", "max argmax min argmin", "log log2 log10 log1p", "zeros ones empty"]
_OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult]


def _is_right(function: Function, trials: list[Trial]) -> bool:
    runs = (attempt(function, trial.case.arguments, steps=30_000) for trial in trials)
    return all(same(r.value, t.want, t.case.within) for r, t in zip(runs, trials, strict=True))


def _codes(code: CodeType) -> list[CodeType]:
    return [code, *(c for k in code.co_consts if isinstance(k, CodeType) for c in _codes(k))]


def notebook_data(answer: Function) -> dict[str, Any]:
    """The variables from outside that the function reads, other than functions and modules."""
    if not isinstance(answer, FunctionType):
        return {}
    steps = [step for code in _codes(answer.__code__) for step in dis.get_instructions(code)]
    read = {s.argval: answer.__globals__.get(s.argval) for s in steps if s.opname == "LOAD_GLOBAL"}
    kinds = int | float | list | tuple | np.ndarray | np.number
    return {name: value for name, value in read.items() if isinstance(value, kinds)}


def fixed_values(answer: Function, trials: list[Trial], names: list[str]) -> Iterator[Finding]:
    """Put an argument, or its size, in place of a notebook's variable or a number in the code."""
    if not isinstance(answer, FunctionType):
        return
    sizes = measures(trials[0].case, names)
    given: dict[str, Any] = {name: lambda x, i=i: x[i] for i, name in enumerate(names)} | sizes
    suspects: dict[Any, Any] = dict.fromkeys(notebook_data(answer), given)
    suspects |= {k: sizes for k in _numbers(answer.__code__) if k not in (0, 1, -1)}
    tries = (
        dict(zip(chosen, labels, strict=True))
        for count in (1, 2)
        for chosen in combinations(suspects, count)
        for labels in product(*(suspects[suspect] for suspect in chosen))
    )
    for swaps in for_a_while(tries):
        if _is_right(_with_values(answer, {k: given[v] for k, v in swaps.items()}), trials):
            variable = tr("Your function reads the notebook's variable {}, where it needs {}.")
            number = tr("The number {} is written into your function, where it needs {}.")
            said = [
                (variable if isinstance(k, str) else number).format(k, v) for k, v in swaps.items()
            ]
            is_variable = isinstance(next(iter(swaps)), str)
            yield Finding("notebook_variable" if is_variable else "hard_coded", " ".join(said))


def _listed(code: CodeType) -> CodeType:
    """The same code with every number in co_consts. Python 3.14 writes 0 to 255 into the steps."""
    steps, constants = bytearray(code.co_code), list(code.co_consts)
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_SMALL_INT" and len(constants) < 256:  # a place is one byte
            steps[step.offset : step.offset + 2] = dis.opmap["LOAD_CONST"], len(constants)
            constants.append(step.argval)
    return code.replace(co_code=bytes(steps), co_consts=tuple(constants))


def _numbers(value: Any) -> list[float]:
    """The numbers that are written into a piece of code."""
    if isinstance(value, CodeType):
        return _numbers(_listed(value).co_consts)
    if isinstance(value, slice):
        return _numbers((value.start, value.stop, value.step))
    if isinstance(value, tuple):
        return [number for item in value for number in _numbers(item)]
    return [value] if type(value) in (int, float) else []


def _with_values(answer: FunctionType, swaps: dict[Any, Measure]) -> Function:
    def swapped(value: Any, arguments: tuple[Any, ...]) -> Any:
        if isinstance(value, CodeType):
            code = _listed(value)
            return code.replace(co_consts=swapped(code.co_consts, arguments))
        if isinstance(value, slice):
            return slice(*swapped((value.start, value.stop, value.step), arguments))
        if isinstance(value, tuple):
            return tuple(swapped(item, arguments) for item in value)
        return swaps[value](arguments) if type(value) in (int, float) and value in swaps else value

    def function(*arguments: Any) -> Any:
        names = {k: measure(arguments) for k, measure in swaps.items() if isinstance(k, str)}
        code, rest = swapped(answer.__code__, arguments), (answer.__defaults__, answer.__closure__)
        return FunctionType(code, answer.__globals__ | names, None, *rest)(*arguments)

    return function


def small_edits(answer: Function, trials: list[Trial]) -> Iterator[Finding]:
    """Change one thing in the source, if that is to be had."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(answer)))
    except (OSError, TypeError, SyntaxError):
        return
    definition = tree.body[0]
    if not isinstance(answer, FunctionType) or not isinstance(definition, ast.FunctionDef):
        return
    swaps = partial(_variable, variables=answer.__code__.co_varnames, grown=_grown(definition))
    edits = (
        (name, advice, old, new)
        for name, advice, edit in _kinds(swaps)
        for statement in definition.body
        for old in reversed(list(ast.walk(statement)))  # the smallest parts first
        for new in edit(copy.deepcopy(old))
    )
    for name, advice, old, new in for_a_while(edits):
        changed = copy.deepcopy(definition, {id(old): new})  # a copy, with `new` for `old`
        names = dict(answer.__globals__)
        try:
            with warnings.catch_warnings(action="ignore"):  # such as of 1[:, None]
                exec(ast.unparse(changed), names)
        except Exception:  # the change made no sense
            continue
        if _is_right(names[definition.name], trials):
            text = tr("One small change, at the place shown below, makes this result right.")
            place = tr("look at:  {}").format(ast.unparse(old).splitlines()[0][:200])
            yield Finding(name, f"{text} {advice}\n{place}")


def _grown(definition: ast.FunctionDef) -> set[str]:
    """The variables that are built up, by a loop or by a method such as append.

    No edit may bring one in: after rows.append(rows), np.array(rows) takes all the memory.
    """
    grown: list[ast.AST] = []
    for node in ast.walk(definition):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(receiver))):
                grown.append(receiver)
            case ast.For() | ast.While():
                steps = list(ast.walk(node))
                grown += [step.target for step in steps if isinstance(step, ast.AugAssign)]
                grown += [t for step in steps if isinstance(step, ast.Assign) for t in step.targets]
    return {name for node in grown for name in _changed(node)}


def _changed(target: Any) -> set[str]:
    """The variables that an assignment to `target` changes."""
    if isinstance(target, ast.Tuple | ast.List):
        return {name for part in target.elts for name in _changed(part)}
    return _changed(target.value) if hasattr(target, "value") else {getattr(target, "id", "")}


def _kinds(swaps: _Edit) -> list[tuple[str, str, _Edit]]:
    return [
        ("return_in_loop", tr("The return is inside the loop, which ends it early."), _loop_end),
        ("overwritten", tr("Should this replace the old value, or add to it?"), _adding),
        ("missing_keepdims", tr("Should the axis be kept, with keepdims?"), _keepdims),
        ("wrong_axis", tr("Which axis should this run along?"), _axis),
        ("wrong_function", tr("Is this the function that you need?"), _function),
        ("no_brackets", tr("In which order are these operations done?"), _brackets),
        ("off_by_one", tr("Is a number here out by one?"), _by_one),
        ("wrong_operator", tr("Is this the right operator?"), _operator),
        ("wrong_order", tr("Are these in the right order?"), _order),
        ("extra_step", tr("Is every step here needed?"), _shorter),
        ("wrong_variable", tr("Is this the right variable?"), swaps),
        ("missing_step", tr("Is a step missing here?"), _longer),
    ]


def _called(node: Any) -> str:
    return getattr(node.func, "attr", "") if isinstance(node, ast.Call) else ""


def _with_keywords(node: ast.Call, **values: Any) -> ast.Call:
    kept = [keyword for keyword in node.keywords if keyword.arg not in values]
    added = [ast.keyword(name, ast.Constant(value)) for name, value in values.items()]
    return ast.Call(node.func, node.args, kept + added)


def _loop_end(node: Any) -> Iterator[Any]:
    if isinstance(node, ast.For | ast.While) and isinstance(node.body[-1], ast.Return):
        node.orelse = [node.body.pop()]
        yield node


def _adding(node: Any) -> Iterator[Any]:
    if not isinstance(node, ast.Assign):
        return
    read = {name.id for name in ast.walk(node.value) if isinstance(name, ast.Name)}
    if not read & _changed(node.targets[0]):  # otherwise it would double at every turn of a loop
        yield from (ast.AugAssign(node.targets[0], op(), node.value) for op in _OPERATORS[:2])  # type: ignore[arg-type]


def _keepdims(node: Any) -> Iterator[Any]:
    if _called(node) in _REDUCTIONS:
        yield from (_with_keywords(node, keepdims=keep) for keep in (True, False))


def _axis(node: Any) -> Iterator[Any]:
    if _called(node) in _REDUCTIONS:
        for axis, keep in product((-1, 0, None), (False, True)):
            yield _with_keywords(node, axis=axis, keepdims=keep)
    if isinstance(node, ast.Subscript) and getattr(node.value, "attr", "") == "shape":
        yield from (ast.Subscript(node.value, ast.Constant(axis)) for axis in (0, -1))
    match node:
        case ast.Call(ast.Name("len"), [array]):
            yield ast.Subscript(ast.Attribute(array, "shape"), ast.Constant(-1))


def _function(node: Any) -> Iterator[Any]:
    for group in (group.split() for group in _CONFUSED if _called(node) in group.split()):
        for name in group:
            yield ast.Call(ast.Attribute(node.func.value, name), node.args, node.keywords)


def _brackets(node: Any) -> Iterator[Any]:
    match node:
        case ast.BinOp(ast.BinOp(a, first, b), second, c):
            yield ast.BinOp(a, first, ast.BinOp(b, second, c))
    match node:
        case ast.BinOp(a, first, ast.BinOp(b, second, c)):
            yield ast.BinOp(ast.BinOp(a, first, b), second, c)
    match node:  # a function's closing bracket
        case ast.BinOp(ast.Call(function, [a], []), operator, b):
            yield ast.Call(function, [ast.BinOp(a, operator, b)], [])
        case ast.Call(function, [ast.BinOp(a, operator, b)], []):
            yield ast.BinOp(ast.Call(function, [a], []), operator, b)
        case ast.Call(ast.Attribute(ast.Call(function, [a], []), method), options, keywords):
            yield ast.Call(function, [ast.Call(ast.Attribute(a, method), options, keywords)], [])
    match node:  # what a method applies to
        case ast.BinOp(a, operator, ast.Call(ast.Attribute(b, method), options, keywords)):
            yield ast.Call(ast.Attribute(ast.BinOp(a, operator, b), method), options, keywords)
        case ast.Compare(a, tests, [ast.Call(ast.Attribute(b, method), options, keywords)]):
            yield ast.Call(ast.Attribute(ast.Compare(a, tests, [b]), method), options, keywords)


def _operator(node: Any) -> Iterator[Any]:
    if isinstance(node, ast.BinOp | ast.AugAssign):
        for operator in _OPERATORS:
            node.op = operator()
            yield node
    if isinstance(node, ast.Compare):
        for test in (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE):
            yield ast.Compare(node.left, [test()], node.comparators[:1])


def _order(node: Any) -> Iterator[Any]:
    if isinstance(node, ast.BinOp):
        yield ast.BinOp(node.right, node.op, node.left)
    if isinstance(node, ast.Tuple):
        yield ast.Tuple(node.elts[::-1])
    if isinstance(node, ast.Call):
        yield ast.Call(node.func, node.args[1::-1] + node.args[2:], node.keywords)


def _by_one(node: Any) -> Iterator[Any]:
    match node:
        case ast.BinOp(rest, ast.Add() | ast.Sub(), ast.Constant(1)):
            yield rest
        case ast.Call(ast.Name("range"), ends):
            for i, step in product(range(len(ends)), (1, -1)):
                moved = ast.BinOp(ends[i], ast.Add(), ast.Constant(step))
                yield ast.Call(node.func, [*ends[:i], moved, *ends[i + 1 :]], [])


def _shorter(node: Any) -> Iterator[Any]:
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Attribute | ast.Subscript | ast.Call):
        yield from (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    if _called(node):
        yield node.func.value
    if isinstance(node, ast.AugAssign | ast.Break):
        yield from (ast.Pass(), ast.Continue())
    if isinstance(node, ast.If):
        yield from (
            ast.If(ast.Constant(always), node.body, node.orelse) for always in (True, False)
        )


def _variable(node: Any, variables: tuple[str, ...], grown: set[str]) -> Iterator[Any]:
    """Yields the whole of the part around each name, since a name alone is hard to find."""
    for name in ast.iter_child_nodes(node):
        if isinstance(name, ast.Name) and (original := name.id) in variables:
            for name.id in (other for other in variables if other not in grown):  # noqa: B020
                yield node
            name.id = original


def _longer(node: Any) -> Iterator[Any]:
    if isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript):
        for step in ("-({})", "({}).T", "({})[:, None]", "np.log({})", "np.exp({})", "abs({})"):
            yield ast.parse(step.format(ast.unparse(node)), mode="eval").body
