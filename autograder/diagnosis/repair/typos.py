"""Mend a statement that Python cannot read, by one small change at or just before the error."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import chain, islice

from autograder.diagnosis.repair import ideas
from autograder.model.diagnosis import Spot
from autograder.source.statements import statements_of
from autograder.source.syntax import Broken, Unit, make_readable, parse
from autograder.submission.plan import Submission

MOST, MAX_LINES, MAX_WIDTH = 4, 300, 200
# Each is a common typo or another language's spelling, with what Python wants.
SPELLINGS = {"else if": "elif", "&&": " and ", "||": " or ", "=<": "<=", "=>": ">=", "++": " += 1"}
SPELLINGS |= {" = ": " == ", "!": "not ", "\t": "    ", ";": ":"}
# What a page or a PDF puts in place of plain characters, often on many lines at once.
PASTED = str.maketrans("“”‘’−\N{NO-BREAK SPACE}", "\"\"''- ")


def mended_submissions(submission: Submission, exercise: str) -> Iterator[tuple[Submission, Spot]]:
    """A few corrections of the first broken statement that the exercise needs."""
    needed = submission.names_used(exercise) - submission.main.defined
    for unit in submission.main.units:
        for broken in unit.broken:
            if broken.name in needed and broken.text.count("\n") < MAX_LINES:
                for lines, index in islice(_readable(broken), MOST):
                    mended = _with_lines(submission, unit, broken, lines)
                    yield mended, _spot(unit, broken, lines, index)
                return


def _readable(broken: Broken) -> Iterator[tuple[list[str], int]]:
    lines, seen = broken.text.split("\n"), set()
    at = broken.line - broken.first
    before = [index for index in range(at) if lines[index].strip()][-1:]
    edited = (
        ([*lines[:index], line, *lines[index + 1 :]], index)
        for index in (at, *before)
        if len(lines[index]) <= MAX_WIDTH
        for line in _changes(lines, index)
    )
    for changed, index in chain([([line.translate(PASTED) for line in lines], at)], edited):
        try:
            tree = ast.dump(parse("\n".join(changed)))
        except SyntaxError:
            continue
        if tree not in seen:
            seen.add(tree)
            yield changed, index


def _changes(lines: list[str], index: int) -> Iterator[str]:
    line = re.sub(r"\s*#[^'\"]*$", "", lines[index]).rstrip()
    yield from (line + mark for mark in ":)]")
    yield from (line.replace(old, new) for old, new in SPELLINGS.items())
    margins = [one[: len(one) - len(one.lstrip())] for one in lines[index::-1] if one.strip()]
    for margin in dict.fromkeys([*margins, *(one + "    " for one in margins), ""]):
        yield margin + line.lstrip()
    for gap in reversed([found.start() for found in re.finditer(r"\b|\W", line)]):
        if line[gap : gap + 1] in ("(", ")", "[", "]", ",", ":", "="):
            yield line[:gap] + line[gap + 1 :]
        yield from (line[:gap] + mark + line[gap:] for mark in ")],*(")


def _with_lines(submission: Submission, unit: Unit, broken: Broken, new: list[str]) -> Submission:
    lines = unit.text.split("\n")
    lines[broken.first - 1 : broken.first - 1 + len(new)] = new
    text, tree, _ = make_readable("\n".join(lines))
    others = [one for one in unit.broken if one is not broken]
    mended = unit._replace(text=text, tree=tree, broken=others)
    main = submission.main
    units = [mended if one is unit else one for one in main.units]
    main = main._replace(units=units, statements=statements_of(units))
    return Submission(submission.upload, main, submission.homework)


def _spot(unit: Unit, broken: Broken, lines: list[str], index: int) -> Spot:
    number, old = broken.first + index, broken.text.split("\n")[index]
    return Spot(unit.place(number), number, old.strip(), ideas.SYNTAX, f"- {old}\n+ {lines[index]}")
