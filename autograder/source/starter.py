"""Cut a solution down to what students start from: heads, docstrings, and lines marked as given."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from autograder.model.errors import Problem
from autograder.source.syntax import first_line, statements_in

BEGIN, END = "# BEGIN GIVEN", "# END GIVEN"
TODO = "raise NotImplementedError  # Replace this line"


@lru_cache(maxsize=20)
def _read(source: str) -> tuple[ast.Module, list[str], frozenset[int]]:
    """The tree, the lines from number 1, and the numbers of those that are given."""
    lines, given, opened = ["", *source.splitlines()], set(), 0
    for number, line in enumerate(lines):
        if line.strip() == (BEGIN if opened else END):
            raise Problem(f"Line {number} of the solution has a stray `{line.strip()}`.")
        if line.strip() in (BEGIN, END):
            opened = 0 if opened else number
        elif opened:
            given.add(number)
    if opened:
        raise Problem(f"The `{BEGIN}` on line {opened} of the solution needs its `{END}`.")
    return ast.parse(source), lines, frozenset(given)


def given_at_top(source: str) -> list[str]:
    """The helpers and constants that are handed out whole."""
    tree, lines, given = _read(source)
    return [
        "\n".join(lines[first_line(node) : (node.end_lineno or 0) + 1])
        for node in tree.body
        if node.lineno in given and not isinstance(node, ast.Import | ast.ImportFrom)
    ]


def stub_of(source: str, name: str) -> str:
    tree, lines, given = _read(source)
    node = next((one for one in tree.body if getattr(one, "name", "") == name), None)
    if not isinstance(node, ast.FunctionDef | ast.ClassDef) or not ast.get_docstring(node):
        raise Problem(f"The solution needs a function or class {name} with a docstring.")
    if node.lineno in given:
        raise Problem(f"All of {name} is given. Put the `{BEGIN}` inside it.")
    cut = _cut(node, lines, given, f"{TODO}, then: make grade ONLY={name}")
    text = "\n".join(one if len(one) <= 100 else re.sub(", then: make .*", ".", one) for one in cut)
    try:
        ast.parse(text)
    except SyntaxError as error:
        raise Problem(
            f"The given lines of {name} do not stand by themselves ({error.msg}). Give whole "
            "statements, and the head of each loop or `if` around them."
        ) from None
    return text


def _cut(
    node: ast.FunctionDef | ast.ClassDef, lines: list[str], given: frozenset[int], todo: str
) -> Iterator[str]:
    if ast.get_docstring(node):
        body, head_end = node.body[1:], node.body[0].end_lineno or 0
    else:
        body, head_end = node.body, first_line(node.body[0]) - 1
    while lines[head_end].lstrip()[:1] in ("#", ""):  # a comment here is about the solution
        head_end -= 1
    keeps_decorators = node.col_offset or isinstance(node, ast.ClassDef)
    yield from lines[first_line(node) if keeps_decorators else node.lineno : head_end + 1]
    if isinstance(node, ast.ClassDef):
        for one in body:
            if one.lineno in given:
                yield from ["", *lines[first_line(one) : (one.end_lineno or 0) + 1]]
            elif (isinstance(one, ast.FunctionDef) and one.name[0] != "_") or _is_special(one):
                yield from ["", *_cut(one, lines, given, todo)]  # type: ignore[arg-type]
        return
    starts, in_hole = {one.lineno: one for one in statements_in(body)}, False
    for number in range(head_end + 1, (node.end_lineno or 0) + 1):
        if number in given:
            in_hole = False
            yield lines[number]
        elif number in starts and not in_hole:
            in_hole = True
            yield lines[number].removesuffix(lines[number].lstrip()) + todo
    if not body:
        yield " " * node.body[0].col_offset + todo


def _is_special(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name.endswith("__")


def bare(node: ast.stmt) -> str:
    """Its code, whatever its comments, docstrings and layout."""
    copy = ast.parse(ast.unparse(node))
    for one in statements_in(copy.body):
        if isinstance(one, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(one):
            one.body = one.body[1:]
    return ast.dump(copy)
