"""Mechanical mutants of a program: one operator, constant, name or statement changed in each."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.Or: [ast.And],
    ast.Lt: [ast.Gt, ast.LtE],
    ast.Gt: [ast.Lt, ast.GtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.NotIn: [ast.In],
}
CONFUSED = [
    ["state", "next_state"],
    ["action", "next_action"],
    ["state", "action"],
    ["terminated", "truncated"],
    ["gamma", "alpha", "epsilon", "target_epsilon"],
    ["target", "behavior"],
    ["n_states", "n_actions"],
    ["n_rounds", "n_sweeps"],
    ["v", "new_v"],
    ["q", "other", "q1", "q2"],
    ["g", "reward"],
    ["action", "observation"],
    ["mean", "truth"],
]
METHODS = [["max", "min", "mean", "sum"], ["argmax", "argmin"], ["zeros", "ones"], ["any", "all"]]
METHODS += [["maximum", "minimum"], ["state", "next_state", "action"]]


def _others(name: str, groups: list[list[str]]) -> list[str]:
    return [other for group in groups if name in group for other in group if other != name]


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def _replacements(node: ast.AST, names: set[str]) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp():
            yield from (_changed(node, op=op()) for op in OPERATORS.get(type(node.op), []))
        case ast.Compare(ops=[first]):
            yield from (_changed(node, ops=[op()]) for op in OPERATORS.get(type(first), []))
    match node:
        case ast.BinOp(left, _, right) | ast.BoolOp(_, [left, right]):
            yield from (left, right)
        case ast.AugAssign(target, _, value):
            yield ast.Assign([target], value, lineno=0)
        case ast.UnaryOp(_, operand) | ast.Call(
            ast.Name("reversed") | ast.Attribute(attr="abs"), [operand]
        ):
            yield operand
        case ast.Call(ast.Name("range"), [stop]):
            for op in (ast.Add(), ast.Sub()):
                yield _changed(node, args=[ast.BinOp(stop, op, ast.Constant(1))])
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (
                ast.Constant(new) for new in sorted({value + 1, value - 1, value * 2} - {value})
            )
        case ast.Name(name, ast.Load()):
            yield from (
                ast.Name(new, ast.Load()) for new in _others(name, CONFUSED) if new in names
            )
        case ast.Attribute(attr=name):
            yield from (_changed(node, attr=new) for new in _others(name, METHODS))
        case ast.Tuple([one, two], ast.Load()):
            yield _changed(node, elts=[two, one])
        case ast.Break():
            yield ast.Continue()


def _rearranged(body: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
    """Each statement dropped, swapped with the next, or moved into or out of a block."""
    for i, one in enumerate(body):
        before, after = body[:i], body[i + 1 :]
        yield [*before, ast.Pass(), *after]
        if after:
            yield [*before, after[0], one, *after[1:]]
        if isinstance(one, ast.For | ast.While | ast.If):
            blocks = []
            if len(one.body) > 1:
                blocks.append((before, one.body[:-1], [one.body[-1], *after]))
            if after:
                blocks.append((before, [*one.body, after[0]], after[1:]))
            if before:
                blocks.append((before[:-1], [before[-1], *one.body], after))
            for head, inside, tail in blocks:
                block = _changed(one, body=inside)
                assert isinstance(block, ast.stmt)
                yield [*head, block, *tail]


def mutants(source: str) -> list[str]:
    tree = ast.parse(source)
    found = {ast.unparse(tree): None}
    for function in tree.body:
        assert isinstance(function, ast.FunctionDef)
        names = {getattr(node, "id", getattr(node, "arg", "")) for node in ast.walk(function)}
        for parent in [function, *(node for one in function.body for node in ast.walk(one))]:
            for field, value in ast.iter_fields(parent):
                options: list[object] = []
                if field == "body" and isinstance(value, list):
                    options += _rearranged(value)
                if field in ("annotation", "returns") or (parent is function and field != "body"):
                    continue
                if isinstance(value, list):
                    options += [
                        [*value[:i], new, *value[i + 1 :]]
                        for i, item in enumerate(value)
                        for new in _replacements(item, names)
                    ]
                else:
                    options += _replacements(value, names)
                for option in options:
                    setattr(parent, field, option)
                    found[ast.unparse(tree)] = None
                setattr(parent, field, value)
    return [text for text in list(found)[1:] if _compiles(text)]


def _compiles(text: str) -> bool:
    try:
        compile(text, "", "exec")
    except SyntaxError:
        return False
    return True
