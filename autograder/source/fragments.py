"""Find an author's fragment in a solution, however the solution is laid out.

A fragment need not be a whole expression ("future = q[next_state, "), so it is matched against
the leaves of the syntax tree, in order. Comments, docstrings, blank lines, wrapped lines, spaces,
the kind of quotes, and parentheses or commas that leave the tree as it is make no difference.
"""

from __future__ import annotations

import ast
import re
import textwrap
from contextlib import suppress
from functools import lru_cache

from autograder.source.syntax import statements_in

_STRING = "|".join(rf"{quote}(?:\\.|[^\\])*?{quote}" for quote in ('"{3}', "'{3}", '"', "'"))
PIECE = re.compile(rf"{_STRING}|#[^\n]*|\\?\n[ \t]*|\w+| +|.", re.DOTALL)
NESTING = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)


def _pieces(text: str) -> list[str]:
    """Without comments or blank lines, and with each statement on one line."""
    pieces: list[str] = []
    depth = 0
    for piece in PIECE.findall(text):
        if piece[0] == "#":
            continue
        if piece[0] == "\n" and not depth:
            while pieces and pieces[-1].isspace():
                pieces.pop()
        elif piece.lstrip("\\")[:1] == "\n":
            piece = " "
        depth = max(depth + NESTING.get(piece, 0), 0)
        pieces.append(piece)
    return pieces


@lru_cache(maxsize=500)
def tidy(source: str) -> str:
    """The same program with one statement to a line, and nothing that is only for the reader."""
    lines = [line.encode() for line in source.split("\n")]  # the tree counts columns in bytes
    tree = ast.parse(source)
    for node in [tree, *statements_in(tree.body)]:
        match node:
            case ast.FunctionDef(body=body) | ast.ClassDef(body=body) | ast.Module(body=body):
                if ast.get_docstring(node) is not None:
                    first, last = body[0].lineno - 1, body[0].end_lineno or 0
                    kept = lines[first][: body[0].col_offset] + (b"" if body[1:] else b"pass")
                    lines[first:last] = [kept, *[b""] * (last - first - 1)]
    return "".join(_pieces(b"\n".join(lines).decode())).strip() + "\n"


@lru_cache(maxsize=500)
def _without_spare_marks(source: str) -> str:
    """Tidy source without the parentheses and last commas that its tree does not need."""
    pieces, tree = _pieces(source), ast.dump(ast.parse(source))

    def drop(*indices: int) -> None:
        fewer = ["" if index in indices else piece for index, piece in enumerate(pieces)]
        with suppress(SyntaxError):
            # Newer Pythons need fewer, and the result must be the same on all of them.
            if ast.dump(ast.parse("".join(fewer), feature_version=(3, 10))) == tree:
                pieces[:] = fewer

    opened, previous = [], 0
    for index, piece in enumerate(list(pieces)):
        if NESTING.get(piece) == 1:
            opened.append(index)
        elif piece in NESTING:
            start = opened.pop()
            if pieces[previous] == ",":
                drop(previous)
            if piece == ")" and not re.match(r"[\w)\]]", pieces[start - 1]):  # so not a call
                drop(start, index)
        previous = previous if piece.isspace() else index
    return "".join(_pieces("".join(pieces)))  # once more, for the spaces that they leave


@lru_cache(maxsize=2000)
def leaves(source: str) -> list[str]:
    """What is left of a program once its layout is taken away."""
    pieces = _pieces(_without_spare_marks(tidy(source)))
    return [piece.replace("'", '"') for piece in pieces if piece.strip(" ")]


@lru_cache(maxsize=2000)
def _pattern(fragment: str) -> re.Pattern[str]:
    pieces, parts = _pieces(fragment), []
    for index, piece in enumerate(pieces):
        if piece[0] == "\n" or (index == 0 and piece.startswith("  ")):
            parts.append(re.escape(piece))  # indentation is part of the tree
        elif piece.strip():
            leaf = re.sub("[\"']", "[\"']", re.escape(piece))
            if index and "\n" not in pieces[index - 1] and "".join(pieces[:index]).strip():
                leaf = r"(?:\b| +|(?<=\W))" + leaf if re.match(r"\w", piece) else " *" + leaf
            parts.append(leaf)
    return re.compile("".join(parts))


def replaced(source: str, old: str, new: str) -> str | None:
    """Tidy `source` with `new` wherever `old` stands, or None if it stands nowhere."""
    if all(word in source for word in re.findall(r"\w+", re.sub("#.*", "", old))):
        pattern = _pattern(old)
        if not pattern.search(source):
            with suppress(SyntaxError):  # an edit in several parts may be only half made
                source = _without_spare_marks(source)
        changed, times = pattern.subn(lambda _: new, source)
        if times:
            return changed
    return None


def words(text: str) -> list[str]:
    """Names, numbers and operators: a measure of size that long names do not change."""
    return re.findall(r"[\w.]+|[-+*/@<>=]+", text)


def code_size(source: str) -> int:
    """The words of tidy source, but for those in the heads of its functions."""
    return len(words(re.sub(r"(?m)^ *def .*?:$", "", source)))


def starting_with(source: str, function: str, code: str) -> str:
    """Tidy `source` with `code` as the first statements of a function."""
    lines = source.split("\n")
    header = max(i for i, line in enumerate(lines) if line.startswith(f"def {function}("))
    margin = lines[header + 1].removesuffix(lines[header + 1].lstrip())
    lines.insert(header + 1, textwrap.indent(code, margin))
    return "\n".join(lines)
