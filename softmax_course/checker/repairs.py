"""Find the place of a fault by experiment: make one small change, and see if all comes right.

The changes are made to a copy of its syntax tree, so they need its source, as in a notebook.
The learner is told where, and seldom what.
"""

import ast
import inspect
import re
import textwrap
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain, combinations, permutations, product
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from softmax_course.checker.behaviour import measures
from softmax_course.checker.kinds import Case
from softmax_course.checker.running import COPY, Function, attempt, for_a_while
from softmax_course.checker.trials import Finding, Trial
from softmax_course.checker.values import numbers, same
from softmax_course.language import tr

_Edit = Callable[[Any], Iterable[Any]]
_Kind = tuple[str, str, _Edit]  # a mistake's name, the question to ask, and the edit
_ALONG = "sum mean max min argmax argmin amax std var any logsumexp roll sort argsort".split()
_CONFUSED = [
    *("sum mean", "max argmax", "min argmin", "max min", "argmax argmin", "log log2 log10 log1p"),
    *("zeros ones empty", "std var", "len sum", "ceil floor round int", "any all", "sort argsort"),
]
_OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult]
_STEPS = ["-({})", "np.log({})", "np.exp({})", "abs({})", "({}) ** 2", "({})[::-1]"]


class Copy(NamedTuple):
    """The answer with one small change. `on(case)` is its result, worked out once."""

    id: str
    question: str
    places: Callable[[], str]
    on: Callable[[Case], Any]

    def mends(self, trials: Iterable[Trial]) -> bool:
        return all(same(self.on(t.case), t.want, t.case.within) for t in trials)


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


def _changed(node: Any, changes: dict[Any, Any]) -> Any:
    """A tree with these new nodes in place of the old."""
    if isinstance(node, list):
        return [_changed(item, changes) for item in node]
    if not isinstance(node, ast.AST) or node in changes or not node._fields:
        return changes.get(node, node)
    return type(node)(**{name: _changed(value, changes) for name, value in vars(node).items()})


def _runner(definition: ast.FunctionDef, answer: Function) -> Callable[[Case], Any]:
    names: dict[str, Any] = answer.__globals__ | {definition.name: None}
    # The change may make no sense, or cause a warning, as 1[:, None] does.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        exec(compile(ast.unparse(definition), COPY, "exec"), names)

    def on(case: Case) -> Any:
        run = attempt(names[definition.name], case.arguments, steps=40_000)
        is_worse = run.changed_input and not attempt(answer, case.arguments).changed_input
        return None if is_worse else run.value

    return cache(on)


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
    for node in texts:  # a size in place of a factor would only cancel a division
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and not _is_fixed(node):
            factors = (texts[side] for side in (node.left, node.right) if _is_fixed(side))
            suspects |= dict.fromkeys(factors, [size for size in sizes if size in names])
    tries = (
        dict(zip(chosen, needed, strict=True))
        for count in (1, 2)
        for chosen in combinations(suspects, count)
        for needed in product(*(suspects[suspect] for suspect in chosen))
    )

    def mends(swaps: dict[str, str], more: str = "") -> bool:
        slots = {old: ast.parse(f"_needed[{i}]", mode="eval").body for i, old in enumerate(swaps)}
        changed = _changed(definition, {n: slots[t] for n, t in texts.items() if t in slots})
        # Each value is taken on entry, since the function may go on to reuse an argument's name.
        changed.body[:0] = ast.parse(f"_needed = [{', '.join(swaps.values())}{more}]").body
        return Copy("", "", str, _runner(changed, answer)).mends(trials)

    variable = tr("Your function reads the notebook's {}, which is not one of its arguments.")
    number = tr("The number {} is written into your function, and does not suit every input.")
    for swaps in filter(mends, for_a_while(tries, 150_000)):
        # Where any large number would do, the size that happened to be tried means nothing.
        ask = "" if mends(swaps, " + 1") else " " + tr("Should it be {}?")
        said = [((variable if k in variables else number) + ask).format(k, swaps[k]) for k in swaps]
        is_variable = next(iter(swaps)) in variables
        yield Finding("notebook_variable" if is_variable else "hard_coded", " ".join(said))


def unused(answer: Function, names: list[str]) -> Iterator[Finding]:
    """Arguments that a loop's variable replaces, or of which the code uses at most the size."""
    if not (definition := _definition(answer)):
        return
    for loop in (node for node in _parts(definition) if isinstance(node, ast.For)):
        name = ast.unparse(loop.target)
        if name in names and not re.search(rf"\b{name}\b", ast.unparse(loop.iter)):
            text = tr("The loop variable {} replaces the argument of the same name.")
            yield Finding("replaced_argument", text.format(name))
    source = "\n".join(map(ast.unparse, definition.body))
    words = re.findall(r"\w+", re.sub(r"len\(\w+\)|\w+\.(shape|size)\b", "", source))
    if unread := [n for n in names if n not in words and n in answer.__code__.co_varnames]:
        text = tr("Your function never uses the value of {}. Should the result depend on it?")
        if any(re.search(rf"\b{name}\b", source) for name in unread):
            text = tr("Your function uses at most the size of {}. Do the values in it matter?")
        yield Finding("ignores_input", text.format(", ".join(unread)))


def _is_fixed(node: ast.AST) -> bool:
    """True for a number other than 0 and 1, and for arithmetic on such, as in 28 * 28."""
    if isinstance(node, ast.BinOp):
        return _is_fixed(node.left) and _is_fixed(node.right)
    value = node.value if isinstance(node, ast.Constant) else None
    return type(value) in (int, float) and value not in (0, 1)


def unstored(answer: Function) -> Iterator[Copy]:
    """A value that is worked out and dropped, which is the cause whatever the result looks like."""
    question = tr("Nothing is assigned there. Is an = missing, or written as ==?")
    return _copies(answer, [("not_stored", question, _stored)])


def small_edits(answer: Function, trials: list[Trial], names: list[str]) -> Iterator[Copy]:
    """Change one thing, in each of the ways in which people slip."""
    tree = _definition(answer) or ast.Pass()
    unpacked = re.findall(r"(\w+), (\w+)\)? = \w+\.shape$", ast.unparse(tree), re.MULTILINE)
    sizes = [*measures(trials[0].case, names), *chain(*unpacked)]
    written = Counter(filter(None, map(_written, ast.walk(tree))))
    # A variable that is written twice may be a list, which could double at each turn of a loop.
    once = [name for name, count in written.items() if count == 1]
    got, want = numbers(trials[0].got), numbers(trials[0].want)
    ratio = 1.0 if got is None or want is None else abs(got).sum() / abs(want).sum()
    brackets = tr("In which order is this done? Check its brackets and signs.")
    kinds: list[_Kind] = [
        ("truncated", tr("Are fractions cut off here?"), _fractions),
        ("wrong_indent", tr("Does this line belong inside the loop, or outside it?"), _moves),
        ("ends_loop", tr("Should this end the loop, or only skip one turn?"), _skipping),
        ("wrong_start", tr("Is this the right value to start from?"), _start),
        ("overwritten", tr("Should this replace the old value, or act as += or -= does?"), _adding),
        ("missing_keepdims", tr("Should the axis be kept, with keepdims?"), _keepdims),
        ("wrong_axis", tr("Which axis should this run along?"), _axis),
        ("wrong_function", tr("Is this the function that you need?"), _function),
        ("no_brackets", brackets, _brackets),
        ("off_by_one", tr("Is a number here out by one?"), _by_one),
        ("wrong_operator", tr("Is this the right operator?"), _operator),
        ("wrong_rows", tr("Which rows does this pick, and which should it?"), _rows),
        ("no_step", tr("What step should this range take?"), partial(_stepping, names)),
        ("wrong_order", tr("Are these in the right order?"), _order),
        ("wrong_size", tr("Does this count the right thing?"), partial(_size, sizes)),
        # Only now, since swapping the names in n, K = X.shape also mends one use of the wrong one.
        ("wrong_order", tr("Are these in the right order?"), partial(_reordered, ast.Store)),
        ("extra_step", tr("Is every step here needed?"), _shorter),
        ("no_brackets", brackets, _out_of_call),  # only now, since the term may just cancel there
        ("wrong_number", tr("Is this the right number?"), partial(_number, ratio)),
        ("wrong_index", tr("Is this the right index?"), partial(_index, list(written))),
        ("missing_factor", tr("Is a factor missing here?"), partial(_factor, once)),
        ("missing_step", tr("Are its rows and columns the right way round?"), _transposed),
        ("missing_step", tr("Does this have the shape that you need?"), _as_column),
    ]
    # What is often right lacks a special case, which a new step or variable could hide by luck.
    if np.mean([trial.right for trial in trials]) <= 1 / 3:
        others = partial(_others, once, written)
        kinds.append(("wrong_variable", tr("Is this the right variable?"), others))
        kinds.append(("missing_step", tr("Is a step missing here?"), partial(_longer, _STEPS)))
    return _copies(answer, kinds)


def _copies(answer: Function, kinds: list[_Kind]) -> Iterator[Copy]:
    if not (definition := _definition(answer)):
        return
    texts = {node: ast.unparse(node) for node in [*_parts(definition), definition]}
    # A slip is often made twice over, as in X[i:size], labels[i:size], or in the steps of W and b.
    twins = defaultdict(list)
    for node in (node for node in texts if not isinstance(node, ast.Name) and not _written(node)):
        twins[texts[node], "same"].append(node)
        twins[re.sub(r"[^\W\d]\w*", "_", texts[node]), "but for names"].append(node)
    groups = dict.fromkeys([*zip(texts), *map(tuple, twins.values())])
    for (name, question, edit), nodes in product(kinds, groups):
        for edits in zip(*map(edit, nodes), strict=False):
            pairs = zip(nodes, edits, strict=True)
            parts = [new if isinstance(new, dict) else {old: new} for old, new in pairs]
            changes = {old: new for part in parts for old, new in part.items()}
            shown = {next(iter(part)) for part in parts} | {k for k in changes if changes[k] == []}
            places = partial(_places, definition, shown)
            yield Copy(name, question, places, _runner(_changed(definition, changes), answer))


def _places(definition: ast.FunctionDef, nodes: set[Any]) -> str:
    """A line for each. Code that occurs twice on its line is marked in that line."""
    lines = []
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
        text = ast.unparse(node).split("\n")[0]
        text = text[1:-1] if isinstance(node, ast.Tuple) else text  # an index has no brackets
        marked = ast.unparse(_changed(definition, {node: ast.Name(f"«{text}»")})).split("\n")
        line = next((line.strip() for line in marked if f"«{text}»" in line), "")
        text = line if isinstance(node, ast.expr) and line.count(text) > 1 else text
        lines.append(tr("look at:  {}   (line {})").format(text, node.lineno))
    return "\n".join(lines)


def _others(names: list[str], written: Iterable[str], node: Any) -> Iterable[Any]:
    return map(ast.Name, names) if getattr(node, "id", "") in written and not _written(node) else []


def _index(names: list[str], node: Any) -> Iterator[Any]:
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name | ast.Constant):
        for index in ["-1", *names, *(f"{name}[{ast.unparse(node.slice)}]" for name in names[:3])]:
            yield ast.Subscript(node.value, ast.parse(index, mode="eval").body)


def _factor(names: list[str], node: Any) -> Iterator[Any]:
    match node:
        case ast.BinOp(_, ast.Sub(), term) | ast.AugAssign(_, _, term):
            yield from ({term: ast.BinOp(ast.Name(name), ast.Mult(), term)} for name in names)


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
    is_axis = "axis" in values and node.args and re.match(r"-?\d$", ast.unparse(node.args[-1]))
    return ast.Call(node.func, node.args[:-1] if is_axis else node.args, kept + added)


def _moves(node: Any) -> Iterator[dict[Any, Any]]:
    """One or two lines move into a loop, or out of it. A list of statements may replace one."""
    block = node.body if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If) else []
    for i, loop in enumerate(block):
        if isinstance(loop, ast.For | ast.While):
            first, last = loop.body[0], loop.body[-1]
            for n in (1, 2):
                out, after = loop.body[-n:], block[i + 1 : i + 1 + n]
                yield dict.fromkeys(out, []) | {loop: [_changed(loop, dict.fromkeys(out, [])), out]}
                yield from [dict.fromkeys(after, []) | {last: [last, after]}] if after else []
            yield {first: [], loop: [first, _changed(loop, {first: []})]}
            for start in (line for line in block[:i] if isinstance(line, ast.Assign)):
                yield {start: start, first: [start, first]}
            yield from [{block[i - 1]: [], first: [block[i - 2 : i], first]}] if i > 1 else []


def _skipping(node: Any) -> list[Any]:
    return [ast.Continue()] if isinstance(node, ast.Break) else []


def _rows(node: Any) -> Iterator[Any]:
    match node:
        case ast.Slice(ast.expr() as number, ast.BinOp(_, ast.Add(), size)):  # of a batch
            first = ast.BinOp(number, ast.Mult(), size)
            yield ast.Slice(first, ast.BinOp(first, ast.Add(), size))
        case ast.Slice(ast.expr() as start, ast.expr() as size):
            yield ast.Slice(start, ast.BinOp(start, ast.Add(), size))
        case ast.Subscript(table, ast.Tuple([ast.Slice(None, None), columns])):
            each = ast.parse(f"range(len({ast.unparse(table)}))", mode="eval").body
            yield ast.Subscript(table, ast.Tuple([each, columns]))
        case ast.Subscript(table, ast.Name(name)):  # 0s and 1s that were meant as a mask
            yield ast.Subscript(table, ast.parse(f"{name}[:] != 0", mode="eval").body)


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
    if _called(node) in ("zeros", "full"):
        yield ast.BinOp(node, ast.Sub(), ast.Constant(np.inf))
    if _called(node) == "copy":
        yield ast.BinOp(ast.Constant(0), ast.Mult(), node)


def _adding(node: Any) -> Iterator[Any]:
    match node:
        case ast.Assign([target], value) if ast.unparse(value) != "0":
            read = {name.id for name in ast.walk(value) if isinstance(name, ast.Name)}
            # If it reads itself, it would double at every turn of a loop.
            if ast.unparse(target).partition("[")[0] not in read:
                for operator in (ast.Add(), ast.Sub()):  # += could overwrite an argument
                    yield ast.Assign([target], ast.BinOp(target, operator, value), lineno=0)
        case ast.For(body=body):  # a total that also has no start
            for line in (line for line in body if isinstance(line, ast.Assign)):
                start = ast.Assign(line.targets, ast.Constant(0), lineno=0)
                for new in _adding(line):
                    yield {line: new, node: [start, _changed(node, {line: new})]}


def _number(ratio: float, node: Any) -> Iterator[Any]:
    if _is_fixed(node) and (n := getattr(node, "value", None)):
        yield from map(ast.Constant, (n + 1, n - 1, float(n * ratio), float(n / ratio)))


def _keepdims(node: Any) -> Iterator[Any]:
    if _called(node) in _ALONG:
        yield from (_with_keywords(node, keepdims=keep) for keep in (True, False))


def _axis(node: Any) -> Iterator[Any]:
    for axis in (-1, 0, None) if _called(node) in _ALONG else ():
        yield _with_keywords(node, axis=axis)
        yield from _keepdims(_with_keywords(node, axis=axis))
    match node:
        case ast.Subscript(table, ast.Tuple([*_, ast.Slice() as cut]) | (ast.Slice() as cut)):
            yield ast.Subscript(table, ast.Tuple([ast.Constant(...), cut]))


def _size(sizes: list[str], node: Any) -> Iterator[Any]:
    """One size for another: of the same array, or of an argument."""
    text = ast.unparse(node) if isinstance(node, ast.expr) else ""
    array = re.fullmatch(r"len\((\w+)\)|(\w+)\.(?:size|shape\[-?\d\])", text)
    own = [f"{array[1] or array[2]}.shape[{axis}]" for axis in (0, -1)] if array else []
    if array or text in sizes:
        yield from (ast.parse(size, mode="eval").body for size in own + sizes)


def _function(node: Any) -> Iterator[Any]:
    match node:
        case ast.Call(ast.Attribute(_, name) | ast.Name(name) as function, arguments, keywords):
            owner = getattr(function, "value", ast.Name("np"))
            others = (f for group in _CONFUSED if name in group.split() for f in group.split())
            if not any(isinstance(a, ast.GeneratorExp) for a in arguments):  # one item, to numpy
                yield from (ast.Call(ast.Attribute(owner, f), arguments, keywords) for f in others)


def _brackets(node: Any) -> Iterator[Any]:
    match node:
        case ast.BinOp(ast.BinOp(a, first, b), second, c):
            for right in [ast.BinOp(b, second, c), *_brackets(ast.BinOp(b, second, c))]:
                yield ast.BinOp(a, first, right)
    match node:
        case ast.BinOp(a, first, ast.BinOp(b, second, c)):
            yield ast.BinOp(ast.BinOp(a, first, b), second, c)
        case ast.BinOp(a, ast.Sub(), ast.Call(function, [b], [])):
            yield ast.BinOp(a, ast.Add(), ast.Call(function, [ast.UnaryOp(ast.USub(), b)], []))
    match node:
        case ast.BinOp(ast.BinOp(a, first, b), second, ast.BinOp(c, third, d)):
            yield ast.BinOp(ast.BinOp(a, first, ast.BinOp(b, second, c)), third, d)
    match node:  # a function's closing bracket. Inside len(), a term would only vanish.
        case ast.BinOp(ast.Call(f, [*rest, a], []), operator, b) if ast.unparse(f) != "len":
            if not (rest and isinstance(a, ast.Constant)):  # an axis, which a term would change
                yield ast.Call(f, [*rest, ast.BinOp(a, operator, b)], [])
        case ast.Call(function, [ast.Subscript(table, index)], []):
            yield ast.Subscript(ast.Call(function, [table], []), index)
        case ast.Call(ast.Attribute(ast.Call(function, [a], []), method), options, keywords):
            yield ast.Call(function, [ast.Call(ast.Attribute(a, method), options, keywords)], [])
        case ast.Call(outer, [ast.Call(inner, [a], [])], keywords):
            yield ast.Call(inner, [ast.Call(outer, [a], keywords)], [])
    match node:  # what a method or a minus applies to
        case ast.Call(function, [ast.UnaryOp(sign, a)], []):
            yield ast.UnaryOp(sign, ast.Call(function, [a], []))
        case ast.Call(function, [ast.Call(ast.Attribute(a, method), options, keywords)], []):
            yield ast.Call(ast.Attribute(ast.Call(function, [a], []), method), options, keywords)
        case ast.BinOp(a, operator, ast.Call(ast.Attribute(b, method), options, keywords)):
            yield ast.Call(ast.Attribute(ast.BinOp(a, operator, b), method), options, keywords)
        case ast.Compare(a, tests, [ast.Call(ast.Attribute(b, method), options, keywords)]):
            yield ast.Call(ast.Attribute(ast.Compare(a, tests, [b]), method), options, keywords)


def _out_of_call(node: Any) -> Iterator[Any]:
    match node:
        case ast.Call(function, [*rest, ast.BinOp(a, operator, b)], keywords):
            yield ast.BinOp(ast.Call(function, [*rest, a], keywords), operator, b)


def _operator(node: Any) -> Iterator[Any]:
    for operator in _OPERATORS if isinstance(node, ast.BinOp | ast.AugAssign) else []:
        if not isinstance(node.op, operator):
            yield type(node)(**vars(node) | {"op": operator()})
    if isinstance(node, ast.Compare):
        for test in (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE):
            yield ast.Compare(node.left, [test()], node.comparators[:1])


def _order(node: Any) -> Iterator[Any]:
    if isinstance(node, ast.BinOp):
        yield ast.BinOp(node.right, node.op, node.left)
    yield from _reordered(ast.Load, node)
    if isinstance(node, ast.Call) and len(node.args) < 4:
        kept = _called(node) == "where"  # whose condition cannot be a value
        for rest in [*permutations(node.args[kept:])][1:]:
            yield ast.Call(node.func, [*node.args[:kept], *rest], node.keywords)


def _reordered(use: type, node: Any) -> Iterator[Any]:
    if isinstance(node, ast.Tuple) and isinstance(node.ctx, use) and len(node.elts) < 4:
        yield from (ast.Tuple(list(items)) for items in [*permutations(node.elts)][1:])


def _by_one(node: Any) -> Iterator[Any]:
    match node:
        case ast.BinOp(rest, ast.Add() | ast.Sub(), ast.Constant(1)):
            yield rest
        case ast.Subscript(table, ast.Name() | ast.Call() as index):
            yield ast.Subscript(table, ast.BinOp(index, ast.Sub(), ast.Constant(1)))
        case ast.Call(ast.Name("range"), ends):
            for i, step in product(range(len(ends)), (1, -1)):
                moved = ast.BinOp(ends[i], ast.Add(), ast.Constant(step))
                yield ast.Call(node.func, [*ends[:i], moved, *ends[i + 1 :]], [])


def _shorter(node: Any) -> Iterator[Any]:
    is_step = isinstance(node, ast.BinOp | ast.UnaryOp | ast.Attribute | ast.Subscript | ast.Call)
    if is_step and not _written(node):  # without its index, an assignment does something else
        yield from (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    if _called(node):
        yield node.func.value
    if isinstance(node, ast.AugAssign | ast.Assign | ast.Break):
        yield ast.Pass()
    if isinstance(node, ast.If):
        yield from (node.body, node.orelse)


def _longer(steps: list[str], node: Any) -> Iterator[Any]:
    if isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript):
        yield from (ast.parse(step.format(ast.unparse(node)), mode="eval").body for step in steps)


_transposed, _as_column = partial(_longer, ["({}).T"]), partial(_longer, ["({})[:, None]"])
