"""The code behind an exercise as a plain list of lines, and edits of that list.

It is written anew from the syntax tree, one statement to a line, so that comments and layout make
no difference to what is tried or in which order.
"""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from autograder.source.fragments import code_size
from autograder.source.syntax import Unit, statements_in

CLAUSE = re.compile(r"(else|elif|except|finally|case)\b.*:$")


class Line(NamedTuple):
    depth: int
    text: str
    origin: int  # its line in the student's file
    number: int  # which tells equal lines apart

    @property
    def opens_block(self) -> bool:
        return self.text.endswith(":")

    def reading(self, text: str) -> Line:
        return Line(self.depth, text, self.origin, self.number)


Lines = tuple[Line, ...]


class Part(NamedTuple):
    """One top-level statement."""

    file: str
    unit: Unit
    first: int  # its line there
    binds: frozenset[str]
    lines: Lines
    editable: bool = True


class Edit(NamedTuple):
    part: int
    changes: tuple[tuple[Line, Lines], ...]  # each line to change, and what takes its place
    idea: str  # what a student may be told
    rank: int  # 0 for the likeliest
    old: str = ""  # the expression that it is about, if any

    @property
    def origin(self) -> int:
        return self.changes[0][0].origin


Listing = tuple[Part, ...]


def lines_of(node: ast.stmt) -> Lines:
    node = copy.deepcopy(node)
    for inner in statements_in([node]):
        if isinstance(inner, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(inner):
            inner.body = inner.body[1:] or [ast.copy_location(ast.Pass(), inner.body[0])]
    _name_what_is_thrown_away(node)
    text = ast.unparse(node)
    pairs = zip(statements_in(ast.parse(text).body), statements_in([node]), strict=True)
    origins = {new.lineno: old.lineno for new, old in pairs}
    lines, origin = [], node.lineno
    for number, line in enumerate(text.split("\n"), 1):
        origin = origins.get(number, origin)
        if code := line.lstrip(" "):
            lines.append(Line((len(line) - len(code)) // 4, code, origin, number))
    return tuple(lines)


def _name_what_is_thrown_away(node: ast.stmt) -> None:
    """`_, _ = ...` gets two names, since a repair may need either value."""
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return
    names = [one for one in ast.walk(node) if isinstance(one, ast.Name)]
    read = {one.id for one in names if isinstance(one.ctx, ast.Load)}
    unread = [one for one in names if one.id not in read and one.id.startswith("_")]
    for number, one in enumerate(unread):
        if not one.id.strip("_"):
            one.id = f"_{number + 1}"


@lru_cache(maxsize=5000)
def parsed(text: str) -> ast.stmt | None:
    """The statement on one line, with an empty body. Its columns are those of the text."""
    if text.startswith("elif "):
        text = "if  " + text[4:]
    try:
        return ast.parse(f"{text} pass" if text.endswith(":") else text).body[0]
    except (SyntaxError, IndexError):
        return None


def unparsed(node: ast.stmt, like: str) -> str:
    """The inverse of `parsed`, for a line that was `like`."""
    text = ast.unparse(node).split("\n")[0]
    return f"el{text}" if like.startswith("elif ") else text


def changed(lines: Lines, edit: Edit) -> Lines | None:
    """None if another edit has changed the same lines."""
    changes, result = dict(edit.changes), list[Line]()
    for line in lines:
        result += changes.pop(line, (line,))
    return None if changes else tuple(result)


def applied(listing: Listing, edits: Iterable[Edit]) -> Listing | None:
    parts = list(listing)
    for edit in edits:
        lines = changed(parts[edit.part].lines, edit)
        if lines is None:
            return None
        new = {line for _, others in edit.changes for line in others}
        lines = tuple(_tidied(line) if line in new else line for line in lines)
        parts[edit.part] = parts[edit.part]._replace(lines=lines)
    return tuple(parts)


def _tidied(line: Line) -> Line:
    """Without the spare parentheses that an edit puts in to be safe."""
    node = parsed(line.text)
    return line.reading(unparsed(node, line.text)) if node else line


@lru_cache(maxsize=5000)
def _guarded(line: Line) -> str:
    text = line.text
    if " for " in text and (node := parsed(text)):
        sources = [one.iter for one in ast.walk(node) if isinstance(one, ast.comprehension)]
        ends = [(one.col_offset, b"__rl__.steps(") for one in sources]
        ends += [(one.end_col_offset or 0, b")") for one in sources]
        data = text.encode()
        for column, mark in sorted(ends, reverse=True):
            data = data[:column] + mark + data[column:]
        text = data.decode()
    if line.opens_block and text.startswith("while "):
        text = f"while __rl__.turn() and ({text[6:-1]}):"
    elif line.opens_block and text.startswith("for "):
        target, _, items = text[:-1].partition(" in ")
        text = f"{target} in __rl__.steps({items}):"
    return " " * line.depth + text


def runnable(lines: Sequence[Line]) -> str:
    """With every loop drawing on the worker's supply of steps. Line n is `lines[n - 1]`."""
    return "\n".join(map(_guarded, lines))


def end_of(lines: Sequence[Line], start: int) -> int:
    """The index just past the statement that starts at `start`, with its body and clauses."""
    depth, end = lines[start].depth, start + 1
    while end < len(lines) and (
        lines[end].depth > depth or (lines[end].depth == depth and CLAUSE.match(lines[end].text))
    ):
        end += 1
    return end


def size_of(listing: Listing) -> int:
    return sum(code_size("\n".join(line.text for line in part.lines)) for part in listing)
