"""Find the place of a fault by experiment: make one small change, and see if all comes right.

The changes are made to a copy of its syntax tree, so they need its source, as in a notebook.
The learner is told where, and seldom what.
"""

import ast
import copy
import inspect
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, product
from types import FunctionType
from typing import Any

import numpy as np

from softmax_course.checker.behaviour import measures
from softmax_course.checker.running import Function, attempt, for_a_while
from softmax_course.checker.trials import Finding, Trial
from softmax_course.checker.values import same
from softmax_course.language import tr

_Edit = Callable[[Any], Iterable[Any]]
_Kind = tuple[str, str, _Edit]  # a mistake's name, the question to ask, and the edit
_REDUCTIONS = {"sum", "mean", "max", "min", "argmax", "argmin", "amax", "std", "logsumexp"}
_CONFUSED = [
    *("sum mean", "max argmax min argmin", "log log2 log10 log1p", "zeros ones empty"),
    *("std var", "len sum", "ceil floor round int", "any all", "sort argsort"),
]
_OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult]
_TURNS = ["({}).T", "({})[:, None]"]
_STEPS = ["-({})", "np.log({})", "np.exp({})", "abs({})", "({}) ** 2"]


def _definition(answer: Function) -> ast.FunctionDef | None:
    if not isinstance(answer, FunctionType) or answer.__name__ == "<lambda>":
        return None
    try:
        source = textwrap.dedent(inspect.getsource(answer))
        first = ast.parse("\n" * (answer.__code__.co_firstlineno - 1) + source).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    return first if isinstance(first, ast.FunctionDef) else None


def _parts(definition: ast.FunctionDef) -> list[Any]:
    """Every node of the body, and in each statement the smallest first."""
    return [node for statement in definition.body for node in reversed([*ast.walk(statement)])]


def _mends(
    changes: dict[Any, Any], definition: ast.FunctionDef, answer: Function, trials: list[Trial]
) -> bool:
    """True if the function passes every trial with these new nodes in place of the old."""
    changed = copy.deepcopy(definition, {id(old): new for old, new in changes.items()})
    names = dict(answer.__globals__)
    try:
        with warnings.catch_warnings(action="ignore"):  # such as of 1[:, None]
            exec(ast.unparse(changed), names)
    except Exception:  # the change made no sense
        return False
    runs = (attempt(names[definition.name], t.case.arguments, steps=30_000) for t in trials)
    return all(same(r.value, t.want, t.case.within) for r, t in zip(runs, trials, strict=True))


def notebook_data(answer: Function) -> dict[str, Any]:
    """The variables from outside that the function reads, other than functions and modules."""
    if not (definition := _definition(answer)):
        return {}
    names = [node for node in _parts(definition) if isinstance(node, ast.Name)]
    own = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    own |= {node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)}
    read = {name.id: answer.__globals__.get(name.id) for name in names if name.id not in own}
    kinds = int | float | list | tuple | np.ndarray | np.number
    return {name: value for name, value in read.items() if isinstance(value, kinds)}


def fixed_values(answer: Function, trials: list[Trial], names: list[str]) -> Iterator[Finding]:
    """Put an argument, or its size, in place of a notebook's variable or a number in the code."""
    if not (definition := _definition(answer)):
        return
    sizes, variables = list(measures(trials[0].case, names)), notebook_data(answer)
    texts = {n: ast.unparse(n) for n in _parts(definition) if isinstance(n, ast.expr)}
    suspects = dict.fromkeys(variables, list(dict.fromkeys(names + sizes)))
    suspects |= {text: sizes for node, text in texts.items() if _is_fixed(node)}
    tries = (
        dict(zip(chosen, needed, strict=True))
        for count in (1, 2)
        for chosen in combinations(suspects, count)
        for needed in product(*(suspects[suspect] for suspect in chosen))
    )
    for swaps in for_a_while(tries):
        # Each value is taken on entry, since the function may go on to reuse an argument's name.
        entry = ast.parse(f"_needed = [{', '.join(swaps.values())}]").body
        slots = {old: ast.parse(f"_needed[{i}]", mode="eval").body for i, old in enumerate(swaps)}
        changes = {node: slots[text] for node, text in texts.items() if text in slots}
        prepared = copy.copy(definition)
        prepared.body = entry + definition.body
        if _mends(changes, prepared, answer, trials):
            variable = tr("Your function reads the notebook's variable {}. Should that be {}?")
            number = tr("The number {} is written into your function. Should it be {}?")
            said = [(variable if k in variables else number).format(k, v) for k, v in swaps.items()]
            is_variable = next(iter(swaps)) in variables
            yield Finding("notebook_variable" if is_variable else "hard_coded", " ".join(said))


def replaced_arguments(answer: Function, names: list[str]) -> Iterator[Finding]:
    for node in ast.walk(_definition(answer) or ast.Pass()):
        if isinstance(node, ast.For) and (name := ast.unparse(node.target)) in names:
            text = tr("The loop variable {} replaces the argument of the same name.")
            yield Finding("replaced_argument", text.format(name))


def _is_fixed(node: ast.AST) -> bool:
    """True for a number other than 0 and 1, and for arithmetic on such, as in 28 * 28."""
    if isinstance(node, ast.BinOp):
        return _is_fixed(node.left) and _is_fixed(node.right)
    value = node.value if isinstance(node, ast.Constant) else None
    return type(value) in (int, float) and value not in (0, 1)


def unstored(answer: Function, trials: list[Trial]) -> Iterator[Finding]:
    """A value that is worked out and dropped, which is the cause whatever the result looks like."""
    question = tr("Nothing is assigned there. Is an = missing, or written as ==?")
    return _repairs(answer, trials, [("not_stored", question, _stored)])


def small_edits(answer: Function, trials: list[Trial], names: list[str]) -> Iterator[Finding]:
    """Change one thing, in each of the ways in which people slip."""
    kinds: list[_Kind] = [
        ("return_in_loop", tr("The return is inside the loop, which ends it early."), _loop_end),
        ("wrong_indent", tr("Which lines belong inside this loop, and which after it?"), _indent),
        ("ends_loop", tr("Should this end the loop, or only skip one turn?"), _skipping),
        ("truncated", tr("Are fractions cut off here?"), _fractions),
        ("wrong_start", tr("Is this the right value to start from?"), _start),
        ("not_reset", tr("Should a total start from 0 again at each turn of this loop?"), _reset),
        ("overwritten", tr("Should this replace the old value, or add to it?"), _adding),
        ("missing_keepdims", tr("Should the axis be kept, with keepdims?"), _keepdims),
        ("wrong_axis", tr("Which axis should this run along?"), _axis),
        ("wrong_function", tr("Is this the function that you need?"), _function),
        ("no_brackets", tr("In which order are these operations done?"), _brackets),
        ("off_by_one", tr("Is a number here out by one?"), _by_one),
        ("wrong_rows", tr("Which rows does this pick, and which should it?"), _rows),
        ("no_step", tr("What step should this range take?"), partial(_stepping, names)),
        ("wrong_operator", tr("Is this the right operator?"), _operator),
        ("wrong_order", tr("Are these in the right order?"), _order),
        ("extra_step", tr("Is every step here needed?"), _shorter),
        ("missing_step", tr("Does this have the shape that you need?"), partial(_longer, _TURNS)),
    ]
    # What is often right lacks a special case, which a new step or variable could hide by luck.
    if np.mean([trial.right for trial in trials]) <= 1 / 3:
        kinds.append(("wrong_variable", tr("Is this the right variable?"), _others(answer)))
        kinds.append(("missing_step", tr("Is a step missing here?"), partial(_longer, _STEPS)))
    return _repairs(answer, trials, kinds)


def _repairs(answer: Function, trials: list[Trial], kinds: list[_Kind]) -> Iterator[Finding]:
    if not (definition := _definition(answer)):
        return
    texts = {node: ast.unparse(node) for node in _parts(definition)}
    edits = (
        (name, question, old, new)
        for (name, question, edit), old in product(kinds, texts)
        for new in edit(copy.copy(old))
    )
    for name, question, old, new in for_a_while(edits):
        # A slip is often made twice over, as in X[i:size], labels[i:size].
        twins = [node for node in texts if texts[node] == texts[old]]
        places = [[old], twins] if twins[1:] and not isinstance(old, ast.Name) else [[old]]
        if any(_mends(dict.fromkeys(nodes, new), definition, answer, trials) for nodes in places):
            text = tr("One small change, at the place shown below, makes this result right.")
            code = texts[old].splitlines()[0][:200]
            place = tr("look at:  {}   (line {})").format(code, old.lineno)
            yield Finding(name, f"{text} {question}\n{place}")


def _others(answer: Function) -> _Edit:
    """A variable that is written twice is not put in: it may be a list, which would double."""
    written = Counter(map(_written, ast.walk(_definition(answer) or ast.Pass())))
    names = [ast.Name(name) for name, count in written.items() if count == 1]
    return lambda node: names if getattr(node, "id", None) in written and not _written(node) else []


def _stepping(names: list[str], node: Any) -> Iterator[Any]:
    match node:
        case ast.Call(ast.Name("range"), [end] | [ast.Constant(0), end]):
            yield from (ast.Call(node.func, [ast.Constant(0), end, ast.Name(n)], []) for n in names)


def _written(node: Any) -> str:
    match node:
        case ast.arg(name) | ast.Name(name, ast.Store()):
            return name
        case ast.Subscript(owner, _, ast.Store()) | ast.Expr(ast.Call(ast.Attribute(owner))):
            return ast.unparse(owner)
    return ""


def _called(node: Any) -> str:
    return getattr(node.func, "attr", "") if isinstance(node, ast.Call) else ""


def _with_keywords(node: ast.Call, **values: Any) -> ast.Call:
    kept = [keyword for keyword in node.keywords if keyword.arg not in values]
    added = [ast.keyword(name, ast.Constant(value)) for name, value in values.items()]
    return ast.Call(node.func, node.args, kept + added)


def _loop_end(node: Any) -> Iterator[Any]:
    if isinstance(node, ast.For | ast.While) and isinstance(node.body[-1], ast.Return):
        node.body, node.orelse = node.body[:-1], node.body[-1:]
        yield node


def _indent(node: Any) -> Iterator[Any]:
    """The last one or two lines of a loop move out of it."""
    for count in (1, 2) if isinstance(node, ast.For) else ():
        yield ast.For(node.target, node.iter, node.body[:-count], node.body[-count:], lineno=0)


def _skipping(node: Any) -> list[Any]:
    return [ast.Continue()] if isinstance(node, ast.Break) else []


def _reset(node: Any) -> Iterator[Any]:
    for part in ast.walk(node) if isinstance(node, ast.For) else []:
        if isinstance(part, ast.AugAssign) and isinstance(part.target, ast.Name):
            reset = ast.Assign([part.target], ast.Constant(0), lineno=0)
            yield ast.For(node.target, node.iter, [reset, *node.body], node.orelse, lineno=0)


def _rows(node: Any) -> Iterator[Any]:
    match node:
        case ast.Slice(ast.expr() as number, ast.BinOp(_, ast.Add(), size)):  # of a batch
            first = ast.BinOp(number, ast.Mult(), size)
            yield ast.Slice(first, ast.BinOp(first, ast.Add(), size))
        case ast.Slice(ast.expr() as start, ast.expr() as size):
            yield ast.Slice(start, ast.BinOp(start, ast.Add(), size))
        case ast.Subscript(table, ast.Name() as mask):
            yield ast.Subscript(table, ast.Compare(mask, [ast.Eq()], [ast.Constant(1)]))
        case ast.Subscript(table, ast.Tuple([ast.Slice(None, None), columns])):
            each = ast.parse(f"range(len({ast.unparse(table)}))", mode="eval").body
            yield ast.Subscript(table, ast.Tuple([each, columns]))


def _stored(node: Any) -> Iterator[Any]:
    match node:
        case ast.Expr(ast.Compare(target, [ast.Eq()], [value])):
            yield ast.Assign([target], value, lineno=0)
        case ast.Expr(value):
            for name in (part for part in ast.walk(value) if isinstance(part, ast.Name)):
                yield ast.Assign([name], value, lineno=0)


def _fractions(node: Any) -> Iterator[Any]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.FloorDiv):
        yield ast.BinOp(node.left, ast.Div(), node.right)
    if _called(node) in ("zeros", "zeros_like", "empty_like", "array"):
        yield _with_keywords(node, dtype="float")


def _start(node: Any) -> Iterator[Any]:
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant):
        for start in (0, -np.inf, np.inf):
            yield ast.Assign(node.targets, ast.Constant(start), lineno=0)
    if _called(node) == "copy":
        yield ast.BinOp(ast.Constant(0), ast.Mult(), node)


def _adding(node: Any) -> Iterator[Any]:
    if not isinstance(node, ast.Assign):
        return
    read = {name.id for name in ast.walk(node.value) if isinstance(name, ast.Name)}
    variable = ast.unparse(node.targets[0]).partition("[")[0]
    if variable not in read:  # otherwise it would double at every turn of a loop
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
        case ast.Subscript(table, ast.Tuple([*_, ast.Slice() as cut]) | (ast.Slice() as cut)):
            yield ast.Subscript(table, ast.Tuple([ast.Constant(...), cut]))


def _function(node: Any) -> Iterator[Any]:
    match node:
        case ast.Call(ast.Attribute(_, name) | ast.Name(name) as function, arguments, keywords):
            owner = getattr(function, "value", ast.Name("np"))
            for group in (group.split() for group in _CONFUSED if name in group.split()):
                yield from (ast.Call(ast.Attribute(owner, f), arguments, keywords) for f in group)


def _brackets(node: Any) -> Iterator[Any]:
    match node:
        case ast.BinOp(ast.BinOp(a, first, b), second, c):
            yield ast.BinOp(a, first, ast.BinOp(b, second, c))
    match node:
        case ast.BinOp(a, first, ast.BinOp(b, second, c)):
            yield ast.BinOp(ast.BinOp(a, first, b), second, c)
    match node:  # a function's closing bracket. Inside len(), a term would only vanish.
        case ast.BinOp(ast.Call(function, [a], []), operator, b) if ast.unparse(function) != "len":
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
        yield ast.Pass()
    if isinstance(node, ast.If):
        yield from (
            ast.If(ast.Constant(always), node.body, node.orelse) for always in (True, False)
        )


def _longer(steps: list[str], node: Any) -> Iterator[Any]:
    if isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript):
        yield from (ast.parse(step.format(ast.unparse(node)), mode="eval").body for step in steps)
