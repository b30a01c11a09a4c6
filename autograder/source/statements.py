"""What each top-level statement defines, reads and calls, found without running it."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.model.packages import PROVIDED
from autograder.source.syntax import Unit, first_line

SEEDERS = {"seed", "default_rng", "RandomState", "Random", "PCG64", "MT19937", "SeedSequence"}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(eq=False)
class Statement:
    unit: Unit
    index: int
    node: ast.stmt
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # as in `name[key] = ...` or `global name`
    reads: set[str] = field(default_factory=set)  # global names, now or when called later
    calls: set[str] = field(default_factory=set)  # the names that it calls right now
    calls_later: set[str] = field(default_factory=set)  # its functions call these by name
    words: set[str] = field(default_factory=set)  # attributes and imported names
    strings: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    seedings: list[tuple[int, ast.expr]] = field(default_factory=list)  # inside functions

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def imports_own_star(self) -> bool:
        """`from helper import *` or `%run helper`, which may bring in any exercise."""
        libraries = {*sys.stdlib_module_names, *PROVIDED}
        is_library = any(name.split(".")[0] in libraries for name in self.imports)
        return "*" in self.binds and not is_library

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @property
    def is_constant(self) -> bool:
        """As in `GAMMA = 0.9`."""
        return isinstance(getattr(self.node, "value", None), ast.Constant)

    @property
    def is_stub(self) -> bool:
        """A function or a class with nothing in it, or a table of answers with none filled in."""
        match self.node:
            case ast.FunctionDef(body=body):
                return all(map(_does_nothing, body))
            case ast.ClassDef(body=body) if any(isinstance(one, ast.FunctionDef) for one in body):
                inside = (one for inner in body for one in getattr(inner, "body", [inner]))
                return all(map(_does_nothing, inside))
            case ast.Assign(value=ast.Dict(values=values)):
                return all(isinstance(one, ast.Constant) and one.value is None for one in values)
        return False

    @property
    def text(self) -> str:
        """Its whole lines, with any decorators."""
        lines = self.unit.text.split("\n")
        return "\n".join(lines[first_line(self.node) - 1 : self.node.end_lineno])


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def statements_of(units: Iterable[Unit]) -> list[Statement]:
    statements = []
    for unit in units:
        for index, node in enumerate(unit.tree.body):
            statement = Statement(unit, index, node)
            statement.reads, statement.binds = _scan(statement, [node], later=False, top=True)
            if "run_line_magic" in statement.words and "run" in statement.strings:
                statement.binds.add("*")
            statements.append(statement)
    if any(one.unit.inside for one in statements):
        statements.sort(key=lambda one: one.unit.inside or one.node.lineno)
    return statements


def _scan(
    statement: Statement, nodes: Iterable[ast.AST], later: bool, top: bool = False
) -> tuple[set[str], set[str]]:
    """The names that one scope reads, and those that it binds. `later` is inside a function."""
    reads: set[str] = set()
    binds: set[str] = set()
    declared: set[str] = set()
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            (reads if isinstance(node.ctx, ast.Load) else binds).add(node.id)
            continue
        if isinstance(node, ast.Constant):
            if isinstance(node.value, str) and len(node.value) < 200:
                statement.strings.add(node.value)
            continue
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            binds.add(node.name)
            waiting += node.decorator_list
        if isinstance(node, FUNCTIONS):
            waiting += [*node.args.defaults, *filter(None, node.args.kw_defaults)]
            body = node.body if isinstance(node.body, list) else [node.body]
            inner, own = _scan(statement, body, later=True)
            signature = ast.iter_child_nodes(node.args)
            arguments = {one.arg for one in signature if isinstance(one, ast.arg)}
            reads |= inner - own - arguments
        elif isinstance(node, ast.ClassDef):
            reads |= _scan(statement, [*node.bases, *node.keywords, *node.body], later)[0]
        elif isinstance(node, COMPREHENSIONS):
            inner, own = _scan(statement, ast.iter_child_nodes(node), later)
            reads |= inner - own
        else:
            if isinstance(node, ast.Global):
                declared.update(node.names)
                statement.changes.update(node.names)
            elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                reads.add(node.target.id)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                binds |= _note_import(statement, node)
            else:
                _note(statement, node, later, top)
            waiting += ast.iter_child_nodes(node)
    return reads, binds - declared


def _note_import(statement: Statement, node: ast.Import | ast.ImportFrom) -> set[str]:
    for alias in node.names:
        statement.words.add(alias.name)
        if isinstance(node, ast.ImportFrom) and node.module:
            statement.imports |= {node.module, f"{node.module}.{alias.name}"}
        else:
            statement.imports.add(alias.name)
    return {alias.asname or alias.name.split(".")[0] for alias in node.names}


def _note(statement: Statement, node: ast.AST, later: bool, top: bool) -> None:
    if isinstance(node, ast.Attribute):
        statement.words.add(node.attr)
    if isinstance(node, ast.Attribute | ast.Subscript):
        if top and not isinstance(node.ctx, ast.Load):
            statement.changes.add(_root(node))
    elif isinstance(node, ast.Call):
        if not later or isinstance(node.func, ast.Name):
            (statement.calls_later if later else statement.calls).add(_root(node.func))
        if later and getattr(node.func, "attr", getattr(node.func, "id", "")) in SEEDERS:
            arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
            statement.seedings += [(node.lineno, argument) for argument in arguments[:1]]


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def closure(statements: list[Statement], names: Iterable[str]) -> list[Statement]:
    """The statements that make or change these names, and those that they in turn rest on."""
    makers: dict[str, list[Statement]] = {}
    for statement in statements:
        for name in statement.binds | statement.changes:
            makers.setdefault(name, []).append(statement)
    waiting, found = list(names), set()
    while waiting:
        for statement in makers.pop(waiting.pop(), ()):
            found.add(statement)
            waiting += statement.reads
    return [statement for statement in statements if statement in found]


def needed_for(statements: list[Statement], names: set[str], exercises: set[str]) -> set[Statement]:
    """Their closure, and whatever may fill a table in it, as `TABLE.update(...)` does."""
    found = closure(statements, names)
    tables = {"exec", "globals", "setattr", "importlib"}  # these can reach any name
    for one in found:
        if one.changes or not (one.is_definition or one.is_import or one.is_constant):
            tables |= one.binds - exercises
    functions = [one for one in statements if one.is_definition and not one.binds & exercises]
    while more := {name for one in functions if one.reads & tables for name in one.binds} - tables:
        tables |= more
    filling = [one for one in statements if one.reads & tables and not one.is_definition]
    return {*found, *filling, *closure(statements, (n for one in filling for n in one.reads))}
