"""Read a `.py` file or a notebook as pieces of code that parse."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.model.errors import Refused
from autograder.source.syntax import Unit, make_readable
from autograder.submission.files import MB

MAX_CODE = 1 * MB
MAX_NOTEBOOK_ITEMS = 2_000_000  # lists and objects cost far more memory than their text
RUNS_ITS_BODY = ("time", "timeit", "capture", "prun")


class Source(NamedTuple):
    units: list[Unit]
    written: dict[str, Unit]  # the modules that a notebook's `%%writefile` cells make


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace")


def read_source(name: PurePosixPath, label: str, data: bytes) -> Source:
    text = decode(data)
    if "\0" in text:
        raise Refused(f"{label} is not UTF-8 text (it may be UTF-16). Save it again as UTF-8.")
    # By content as well, since a browser may save a notebook as .json, .txt or even .py.
    if name.suffix.lower() == ".ipynb" or re.match(r'\s*\{\s*"(cells|metadata|nbformat)"', text):
        pieces = list(_cells(label, text))
    else:
        pieces = [(label, text)]
    if sum(len(code) for _, code in pieces) > MAX_CODE:
        raise Refused(f"{label} holds more than {MAX_CODE // MB} MB of code, which is the limit.")
    if [place for place, _ in pieces] == [label]:
        return Source(list(_units(label, re.sub(r"\r\n?", "\n", text))), {})
    return source_of_cells(pieces)


def source_of_cells(cells: Iterable[tuple[str, str]]) -> Source:
    """Each cell is given as its label and its text."""
    source = Source([], {})
    for place, code in cells:
        code = re.sub(r"\r\n?", "\n", code)
        if magic := re.match(r"\s*%%(\w+)(.*)", code):
            code = "\n" * code.count("\n", 0, magic.end()) + code[magic.end() :]
        code = textwrap.dedent(code)
        if not magic or magic[1] in RUNS_ITS_BODY:
            source.units.extend(_units(place, code))
        elif magic[1] in ("writefile", "file") and magic[2].strip().endswith(".py"):
            source.written[PurePosixPath(magic[2].split()[-1]).stem] = Unit(
                place, *make_readable(code)
            )
    return source


def _cells(label: str, text: str) -> Iterator[tuple[str, str]]:
    from nbformat import convert, reader

    if sum(map(text.count, "[{,")) > MAX_NOTEBOOK_ITEMS:
        raise Refused(f"{label} has too much in its outputs. Clear them and save it again.")
    try:
        cells = [
            (cell.get("cell_type"), "".join(cell.get("source") or ""))
            for cell in convert(reader.reads(text), 4).cells
        ]
    except Exception as error:  # nbformat raises a different type for each kind of damage
        raise Refused(f"{label} is not a readable notebook: {str(error)[:200]}") from None
    for number, (kind, code) in enumerate(cells, 1):
        if kind == "code":
            yield f"{label}, cell {number}", code


def _units(label: str, code: str) -> Iterator[Unit]:
    unit = Unit(label, *make_readable(code))
    yield unit
    # In a notebook exported as a script, a `%%time` cell has become a string.
    for node in unit.tree.body:
        match node:
            case ast.Expr(
                ast.Call(
                    ast.Attribute(attr="run_cell_magic"),
                    [ast.Constant(magic), _, ast.Constant(str(body))],
                )
            ) if magic in RUNS_ITS_BODY:
                yield Unit(f"{label}, cell on line {node.lineno}", *make_readable(body))
