"""Stands in for the terminal in the worker, and keeps only the head and tail of what it gets."""

import ast
import io
import os
import re
import sys
from collections import deque
from contextlib import AbstractContextManager, nullcontext
from types import CodeType

import numpy as np

from autograder.source.syntax import statements_in

KEEP = 800  # characters at each end
FLOOD = 50_000
SHOWS = re.compile(r"p?print|display|.*(stdout|stderr|tqdm)\.write|.*\.(info|debug|set_[dp]\w+)")


class HeadAndTail(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.buffer = open(os.devnull, "wb")  # noqa: SIM115
        self._head, self._length = "", 0
        self._tail: deque[str] = deque(maxlen=KEEP)
        self._total = 0

    def write(self, text: str) -> int:
        self._length += len(text)
        if len(self._head) < KEEP:
            room = KEEP - len(self._head)
            self._head += text[:room]
            self._tail.append(text[room:][-KEEP:])
        elif text:
            self._tail.append(text[-KEEP:])
        self._total += len(text)
        return len(text)

    def briefly(self) -> AbstractContextManager[object]:
        """Formatting a whole table at every step would cost far more than the algorithm."""
        if self._total < FLOOD:
            return nullcontext()
        return np.printoptions(threshold=8, edgeitems=1, formatter={"float_kind": "{:.8g}".format})

    def fileno(self) -> int:
        return self.buffer.fileno()

    def close(self) -> None:
        pass

    def take(self) -> str:
        head, tail = self._head, "".join(self._tail)[-KEEP:]
        cut = self._length - len(head) - len(tail)
        self._head, self._length = "", 0
        self._tail.clear()
        return f"{head}\n... {cut:,} characters left out ...\n{tail}" if cut else head + tail


def showing() -> AbstractContextManager[object]:
    return sys.stdout.briefly() if isinstance(sys.stdout, HeadAndTail) else nullcontext()


def compiled(tree: ast.Module, file: str, flags: int = 0) -> CodeType:
    """Compile, with each statement that only prints put inside `with showing():`.

    So tables are cut short only where they are printed, and `str(table)` stays whole elsewhere.
    """
    for node in [tree, *statements_in(tree.body)]:
        for block in ("body", "orelse"):
            body = getattr(node, block, [])
            for index, one in enumerate(body):
                if _only_prints(one) and not hasattr(one, "is_wrapped"):
                    outer = ast.parse("with __showing__(): pass").body[0]
                    for part in ast.walk(outer):
                        ast.copy_location(part, one)
                    one.is_wrapped = True
                    outer.body = [one]  # type: ignore[attr-defined]
                    body[index] = outer
    code: CodeType = compile(tree, file, "exec", flags, dont_inherit=True)
    return code


def _only_prints(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name() | ast.Attribute() as function, _, keywords)):
            elsewhere = any(k.arg == "file" and "std" not in ast.unparse(k.value) for k in keywords)
            return bool(SHOWS.fullmatch(ast.unparse(function))) and not elsewhere
    return False
