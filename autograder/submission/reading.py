"""Read a `.py` file or a notebook as pieces of code that parse."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.model.errors import Refused
from autograder.source.dialects import WRAPPERS
from autograder.source.statements import Statement, statements_of
from autograder.source.syntax import Unit, make_readable
from autograder.submission.files import MB

MAX_CODE = 1 * MB
MAX_LISTS, MAX_ITEMS = 1_000_000, 5_000_000  # in a notebook: they cost far more than their text
CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)\n?")
OUTPUTS = re.compile(rb'(\n +)"outputs": \[\r?\n')


class Code(NamedTuple):
    """One file of code, read."""

    name: PurePosixPath
    label: str
    units: list[Unit]
    statements: list[Statement]
    written: dict[str, list[tuple[str, str]]]  # by `%%writefile`: each file's cells, with labels

    @property
    def defined(self) -> set[str]:
        """The names that it gives to more than a stub."""
        return {name for one in self.statements if not one.is_stub for name in one.binds}


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace")


def read_code(name: PurePosixPath, label: str, data: bytes) -> Code:
    # By content as well, since a browser may save a notebook as .json, .txt or even .py.
    opening = re.match(r'\s*\{\s*"(cells|metadata|nbformat)"', decode(data[:200]))
    is_notebook = opening or name.suffix.lower() == ".ipynb"
    text = decode(without_outputs(data) if is_notebook else data)
    if "\0" in text:
        raise Refused(f"{label} is not UTF-8 text (it may be UTF-16). Save it again as UTF-8.")
    return code_of(name, label, list(_cells(label, text)) if is_notebook else [(label, text)])


def code_of(name: PurePosixPath, label: str, cells: Iterable[tuple[str, str]]) -> Code:
    """Each cell is given as its label and its text. A script is one cell, with the file's label."""
    code, size = Code(name, label, [], [], {}), 0
    for place, text in cells:
        if (size := size + len(text)) > MAX_CODE:
            raise Refused(f"{label} holds more than {MAX_CODE // MB} MB of code, the limit.")
        text = re.sub(r"\r\n?", "\n", text)
        if place == label:
            code.units.append(Unit(label, *make_readable(text)))
            for line, cell in _cells_in_script(code.units[-1]):
                _add_cell(code, f"{label}, cell on line {line}", cell, line)
        else:
            _add_cell(code, place, text)
    return code._replace(statements=statements_of(code.units))


def _add_cell(code: Code, place: str, text: str, inside: int = 0) -> None:
    while magic := CELL_MAGIC.match(text):
        text = "\n" * magic[0].count("\n") + text[magic.end() :]
        if magic[1] in ("writefile", "file") and (words := magic[2].split()):
            file = str(PurePosixPath(words[-1].strip("'\"")))
            earlier = code.written.get(file, []) if {"-a", "--append"} & {*words} else []
            code.written[file] = [*earlier, (place, text)]
            return
        if magic[1] not in WRAPPERS:
            text = f"get_ipython().run_cell_magic({magic[1]!r})"
    code.units.append(Unit(place, *make_readable(textwrap.dedent(text)), inside))


def _cells_in_script(script: Unit) -> Iterator[tuple[int, str]]:
    """In a notebook exported as a script, a cell with a magic has become three strings."""
    for node in script.tree.body:
        match node:
            case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [_, _, _] as given)):
                magic, words, body = (getattr(one, "value", "") for one in given)
                yield node.lineno, f"%%{magic} {words}\n{body}"


def without_outputs(notebook: bytes) -> bytes:
    """Editors indent a notebook, so a cell's outputs end at the next bracket of equal margin."""
    kept, at = [], 0
    while found := OUTPUTS.search(notebook, at):
        if (end := notebook.find(found[1] + b"]", found.end() - 1)) < 0:
            break
        kept.append(notebook[at : found.end()])
        at = end
    return b"".join([*kept, notebook[at:]])


def _cells(label: str, text: str) -> Iterator[tuple[str, str]]:
    from nbformat import convert, reader

    if sum(map(text.count, "[{")) > MAX_LISTS or text.count(",") > MAX_ITEMS:
        raise Refused(f"{label} has too much in its outputs. Clear them and save it again.")
    try:
        cells = [
            (cell.get("cell_type"), "".join(cell.get("source") or ""))
            for cell in convert(reader.reads(text), 4).cells
        ]
    except Exception as error:  # nbformat raises a different type for each kind of damage
        conflict = "it has a merge conflict. Resolve what git marked with <<<<<<<."
        cause = conflict if "\n<<<<<<<" in text else str(error)[:200]
        raise Refused(f"{label} is not a readable notebook: {cause}") from None
    for number, (kind, code) in enumerate(cells, 1):
        if kind == "code":
            yield f"{label}, cell {number}", code
