"""Reduce code to what a copier is unlikely to change: the shapes of its statements, and which of
them feeds which. Names, comments, order, prints and code that does nothing are left out."""

from __future__ import annotations

import ast
import builtins
import copy
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from autograder.source.statements import Statement
from autograder.submission.plan import Submission

BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
MAX_STATEMENTS = 1500


def describe(submission: Submission) -> dict[str, Any]:
    """For each exercise that is begun: its features, and its code as it was written."""
    features, code = {}, {}
    for name, exercise in submission.homework.required.items():
        behind = submission.code_behind(name)
        if behind and not submission.is_untouched(name):
            given = features_of(ast.parse(exercise.starter).body)
            features[name] = sorted(features_of(one.node for one in behind) - given)
            others = submission.homework.exercises.keys() - {name}
            own = [one for one in behind if name in one.binds]
            own += [one for one in behind if one not in own and not one.binds & others]
            code[name] = "\n\n".join(map(_without_docstring, own))[:20_000]
    return {"features": features, "code": code}


def _without_docstring(statement: Statement) -> str:
    node, lines = statement.node, statement.text.split("\n")
    if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
        first = (node.end_lineno or 0) - len(lines) + 1
        del lines[node.body[0].lineno - first : (node.body[0].end_lineno or 0) - first + 1]
    return "\n".join(lines)


def features_of(nodes: Iterable[ast.stmt]) -> set[int]:
    texts: set[str] = set()
    for node in nodes:
        heads = _live(list(map(_head, _reachable([node])))[:MAX_STATEMENTS], node)
        shapes = [_shape(head) for head in heads]
        makers = defaultdict(list)
        for head, shape in zip(heads, shapes, strict=True):
            for name in _names(head, ast.Store):
                makers[name].append(shape)
        for head, shape in zip(heads, shapes, strict=True):
            texts.add(shape)
            texts |= {f"{one} > {shape}" for n in _names(head, ast.Load) for one in makers[n][:4]}
    return {zlib.crc32(text.encode(errors="replace")) for text in texts}


def _reachable(nodes: list[Any]) -> Iterator[ast.stmt]:
    for node in nodes:
        test = getattr(node, "test", None)
        never = isinstance(test, ast.Constant) and not test.value
        if isinstance(node, ast.stmt) and not (never or _says_nothing(node)):
            yield node
        for block in BLOCKS[1:] if never else BLOCKS:  # the body of `if False:` never runs
            yield from _reachable(getattr(node, block, []))
        if isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue):
            return


def _says_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
    silent = ast.Pass | ast.Assert | ast.Raise | ast.Import | ast.ImportFrom
    return isinstance(node, silent | ast.FunctionDef | ast.ClassDef)


def _head(node: ast.stmt) -> ast.stmt:
    head = copy.copy(node)
    if isinstance(head, ast.AnnAssign) and head.value:
        return ast.Assign([head.target], head.value, lineno=0)
    vars(head).update({block: [] for block in BLOCKS if hasattr(head, block)})
    return head


def _names(node: ast.AST, use: type) -> list[str]:
    return [one.id for one in ast.walk(node) if isinstance(one, ast.Name) and type(one.ctx) is use]


def _live(heads: list[ast.stmt], whole: ast.stmt) -> list[ast.stmt]:
    """Without assignments to names that nothing else reads."""
    while isinstance(whole, ast.FunctionDef | ast.ClassDef):
        read = {n for head in heads for n in {*_names(head, ast.Load)} - _assigned(head)}
        kept = [head for head in heads if not _assigned(head) or _assigned(head) & read]
        if len(kept) == len(heads):
            break
        heads = kept
    return heads


def _assigned(head: ast.stmt) -> set[str]:
    """The names, if all that it does is to give them values."""
    if not isinstance(head, ast.Assign | ast.AugAssign):
        return set()
    targets = head.targets if isinstance(head, ast.Assign) else [head.target]
    return {one.id for one in targets if isinstance(one, ast.Name)} if len(targets) == 1 else set()


def _shape(head: ast.stmt) -> str:
    numbers: dict[str, int] = {}

    def of(node: Any) -> str:
        match node:
            case ast.Name(name) if not hasattr(builtins, name):
                return f"v{numbers.setdefault(name, len(numbers))}"
            case ast.arg():
                return "parameter"
            case ast.Attribute(ast.Name("self")):
                return f"v{numbers.setdefault('.' + node.attr, len(numbers))}"
            case ast.AST():
                inner = (of(value) for key, value in ast.iter_fields(node) if key != "ctx")
                return f"{type(node).__name__}({','.join(inner)})"
            case list():
                return ",".join(map(of, node))
        return "" if node is None else repr(node)

    return of(head)
