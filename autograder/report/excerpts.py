"""The part of a student's code that a failure is about, with the lines to look at marked."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from autograder.model.results import ExerciseResult
from autograder.source.syntax import make_readable, statements_in

PLACE = r"(.+)(?::|, line )(\d+)"  # as `Unit.place` writes it
WHOLE, AROUND = 16, 4  # a function of more lines than the first is cut to those around a mark
MOST_LINES, MOST_LETTERS = 60, 200


class Row(NamedTuple):
    number: int
    code: str
    after_gap: bool
    mark: str | None  # what is said of the line, if it is marked


class Excerpt(NamedTuple):
    label: str
    rows: list[Row]


def excerpts(exercise: ExerciseResult, code: Mapping[str, str]) -> list[Excerpt]:
    """One for each file or cell with a mark. With no mark, the exercise's own function."""
    marks: dict[str, dict[int, str | None]] = {}
    for place, words in _places(exercise):
        if (found := re.fullmatch(PLACE, place)) and found[1] in code:
            marks.setdefault(found[1], {})[int(found[2])] = words
    return [Excerpt(label, _rows(code[label], lines)) for label, lines in marks.items()]


def _places(exercise: ExerciseResult) -> list[tuple[str, str | None]]:
    if exercise.spots:
        return [(spot.place, spot.idea) for spot in exercise.spots]
    details = "\n".join(check.detail for check in exercise.checks)
    if frames := re.findall(rf"(?m)^({PLACE}), in \S+$", details):
        return [(frames[-1][0], "It stopped here.")]
    return [(exercise.where, None)]


def _rows(source: str, marks: Mapping[int, str | None]) -> list[Row]:
    lines = source.expandtabs(4).split("\n")
    wanted = {number for line in marks for number in _around(source, line, marks[line] is None)}
    numbers = [n for n in sorted(wanted) if 0 < n <= len(lines)]
    return [
        Row(n, lines[n - 1][:MOST_LETTERS], n != numbers[0] and n - 1 not in wanted, marks.get(n))
        for n in numbers
    ]


def _around(source: str, line: int, whole: bool) -> Collection[int]:
    """The lines of the function or class that this line is in, without docstrings."""
    near = range(line - AROUND, line + AROUND + 1)
    blocks, docstrings = _outline(source)
    block = next((block for block in reversed(blocks) if line in block), None)
    if block is None:  # at the top level, or in a function that Python cannot read
        return near
    numbers = [number for number in block if number not in docstrings or number == line]
    if whole or len(numbers) <= WHOLE:
        return numbers[:MOST_LINES]
    return [block[0], *(number for number in numbers if number in near)]


@lru_cache(maxsize=4)
def _outline(source: str) -> tuple[list[range], set[int]]:
    """The lines of each definition, outer ones first, and those of docstrings."""
    blocks, docstrings = [], set[int]()
    for node in statements_in(make_readable(source).tree.body):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            blocks.append(_span(node))
            if ast.get_docstring(node) and node.body[0].lineno > node.lineno:
                docstrings.update(_span(node.body[0]))
    return blocks, docstrings


def _span(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
