"""Make a file parse, keeping its line numbers: rewrite what we can, and blank what is broken."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from autograder.source.dialects import rewritten

# A line at the margin starts a statement, unless it plainly continues the one before.
STARTS = re.compile(r"(?!(else|elif|except|finally|return|yield|break|continue)\b)[^\s#)\]}]")
DEFINES = re.compile(
    r"(?m)(?:^|\A\s+)(?:def|class)\s+(\w+)|^(\w+)\s*(?::[^=\n]*)?=|^(?:\w+ )?(\w+)\(.*:\s*$"
)
DEFINITION = re.compile(r"\s*(def |class |@)")
TOP_LEVEL = re.compile(r"\b(def|class) \w|^#|^\s*(@|[A-Z_]+ =)")
SURE_START = re.compile(r"def |class |@|import |from |\w+ = ")
UNFINISHED = ("never closed", "unterminated triple", "unexpected EOF")
MAX_REREAD = 2_000_000  # lines read again while joining blocks


class Broken(NamedTuple):
    """A top-level statement that Python cannot read, and the name that it would have defined."""

    name: str
    line: int
    message: str
    first: int  # the line on which it starts
    text: str


class Unit(NamedTuple):
    """A whole file, or one cell. Its line numbers are the student's own."""

    label: str
    text: str
    tree: ast.Module
    broken: list[Broken]
    inside: int = 0  # for a cell that a script holds as a string: the script's line

    @property
    def as_written(self) -> str:
        """With the statements that Python cannot read put back."""
        lines = self.text.split("\n")
        for one in self.broken:
            lines[one.first - 1 : one.first + one.text.count("\n")] = one.text.split("\n")
        return "\n".join(lines)

    def line(self, number: int) -> str:
        return "".join(self.text.split("\n")[number - 1 : number]).strip()[:200]

    def place(self, line: int) -> str:
        return f"{self.label}, line {line}" if ", cell " in self.label else f"{self.label}:{line}"


class Readable(NamedTuple):
    text: str
    tree: ast.Module
    broken: list[Broken]


def parse(text: str, whole: bool = True) -> ast.Module:
    """Parse, and also find the errors that only compiling finds, such as a stray `return`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            if whole:
                compile(text, "", "exec", dont_inherit=True)
            return ast.parse(text)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(f"too complex to read ({type(error).__name__})") from None


def statements_in(nodes: Iterable[Any]) -> Iterator[ast.stmt]:
    """These statements and all inside them. Quicker than `ast.walk`, which visits every name."""
    for node in nodes:
        if isinstance(node, ast.stmt):
            yield node
        for field in ("body", "handlers", "cases", "orelse", "finalbody"):
            yield from statements_in(getattr(node, field, ()))


def first_line(node: ast.stmt) -> int:
    """That of its first decorator, if it has any."""
    return min(one.lineno for one in [node, *getattr(node, "decorator_list", ())])


def make_readable(text: str) -> Readable:
    try:
        return Readable(text, parse(text), [])
    except SyntaxError:
        pass
    blocks = _blocks(text.split("\n"))
    kept: list[str] = []
    broken: list[Broken] = []
    start = reread = 0
    while start < len(blocks):
        # A string or bracket may run on past the margin, so join blocks while one is left open.
        end, lines = start + 1, blocks[start]
        error = _as_python(lines)
        while error and end < len(blocks) and _is_open(error, lines) and reread < MAX_REREAD:
            lines, end, reread = lines + blocks[end], end + 1, reread + len(lines)
            error = _as_python(lines)
        if error and (cut := _stray_start(error, own := blocks[start])):
            blocks[start : start + 1] = own[:cut], own[cut:]
            continue
        if error:
            end, lines = _broken_span(blocks, start, end)
            broken.append(_describe(_as_python(lines) or error, lines, len(kept)))
            lines = [""] * len(lines)
        kept += lines
        start = end
    text = "\n".join(kept)
    # Not compiled as a whole: statements are run one by one, so they need only be fine alone.
    return Readable(text, parse(text, whole=False), broken)


def _stray_start(error: SyntaxError, lines: list[str]) -> int:
    """Where a statement begins that lost its place at the margin, or 0 if there is none."""
    at = min(error.lineno or 1, len(lines)) - 1
    if isinstance(error, IndentationError) and not any(map(DEFINITION.match, lines[:at])):
        cut = at
    else:
        gaps = [i for i in range(2, at + 1) if not (lines[i - 2] + lines[i - 1]).strip()]
        cut = max((i for i in gaps if TOP_LEVEL.search(lines[i])), default=0)
    return cut if cut and not _as_python(lines[:cut]) else 0


def _blocks(lines: list[str]) -> list[list[str]]:
    blocks: list[list[str]] = [[]]
    margin = ""
    for line in lines:
        if STARTS.match(line):
            if blocks[-1] and not margin.startswith("@"):
                blocks.append([])
            margin = line
        blocks[-1].append(line)
    return blocks


def _is_open(error: SyntaxError, lines: list[str]) -> bool:
    return any(words in error.msg for words in UNFINISHED) or lines[-1].endswith("\\")


def _broken_span(blocks: list[list[str]], start: int, end: int) -> tuple[int, list[str]]:
    """Joining did not help. Give up the joined blocks, but never another definition."""
    stop = next((i for i in range(start + 1, end) if SURE_START.match(blocks[i][0])), end)
    return stop, [line for block in blocks[start:stop] for line in block]


def _as_python(lines: list[str]) -> SyntaxError | None:
    """Rewrite, in place, the lines that this Python trips on. Return the error that is left.

    Going by Python's own complaints leaves alone a `%` in a string or on a continued line.
    """
    for _ in range(200):
        try:
            parse("\n".join(lines))
        except SyntaxError as error:
            first = last = min(error.lineno or 1, len(lines)) - 1
            while lines[last].endswith("\\") and last + 1 < len(lines):
                last += 1
            line = "".join(one.removesuffix("\\") for one in lines[first : last + 1])
            new = rewritten(line, in_function=any(map(DEFINITION.match, lines[:first])))
            if new == line:
                return error
            lines[first : last + 1] = [new, *[""] * (last - first)]
        else:
            return None
    return SyntaxError("too many notebook lines in one statement")


def _describe(error: SyntaxError, lines: list[str], offset: int) -> Broken:
    index = min(error.lineno or 1, len(lines)) - 1
    line = lines[index].rstrip()
    indent = len(line) - len(line.lstrip())
    caret = " " * min(max((error.offset or 1) - 1 - indent, 0), 200) + "^"
    words = re.sub(r"line (\d+)", lambda m: f"line {int(m[1]) + offset}", error.msg)
    defined = DEFINES.search("\n".join(lines))
    return Broken(
        next(filter(None, defined.groups())) if defined else "",
        offset + index + 1,
        f"    {line.strip()[:200]}\n    {caret}\n{type(error).__name__}: {words}",
        offset + 1,
        "\n".join(lines),
    )
