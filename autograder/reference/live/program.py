"""A reference solution, or an edit of one, ready to run in the grader's own process."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from autograder.model.calls import TIMEOUT, Call, Reply
from autograder.model.mistakes import FIRST, Edit
from autograder.runner.calling import InProcess, Refusal

MAX_TURNS = 8000  # of `while` loops in one call, since a mistake may loop for ever


def definitions(source: str) -> dict[str, str]:
    """The text of each top-level function, class or constant, without decorators or docstring."""
    lines, found = source.splitlines(keepends=True), {}
    for node in ast.parse(source).body:
        text = lines[node.lineno - 1 : node.end_lineno]
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            if ast.get_docstring(node):
                doc = node.body[0]
                text = (
                    lines[node.lineno - 1 : doc.lineno - 1]
                    + lines[doc.end_lineno : node.end_lineno]
                )
            found[node.name] = "".join(text)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            for name in re.findall(r"\w+", ast.unparse(target)):
                found[name] = "".join(text)
    return found


def reachable(defined: dict[str, str], text: str) -> Iterable[str]:
    """The names in `defined` that `text` mentions, and those that they mention in turn."""
    names: dict[str, None] = {}
    waiting = [text]
    while waiting:
        for word in re.findall(r"(?<![.\w])\w+", waiting.pop()):
            if word in defined and word not in names:
                names[word] = None
                waiting.append(defined[word])
    return names


class Program(InProcess):
    """One exercise with the helpers that it calls."""

    def __init__(self, name: str, source: str, module: dict[str, Any]) -> None:
        self.name, self.source, self.module = name, source, module
        self.is_reference = True
        self.turns = 0

    def edited(self, edit: Edit) -> Program | None:
        """This program with the edit made, or None if some of the edit's text is not in it."""
        source = self.source
        for old, new in edit.items():
            if old == FIRST:
                body = re.search(rf"(?ms)^def {self.name}\(.*?:\n", source)
                assert body
                new = textwrap.indent(new, "    ") + "\n"
                source = source[: body.end()] + new + source[body.end() :]
            elif old in source:
                source = source.replace(old, new)
            else:
                return None
        program = Program(self.name, source, self.module)
        program.is_reference = False
        return program

    @cached_property
    def names(self) -> dict[str, Any]:  # type: ignore[override]
        names = self.module | {"_turn": self._turn}
        bounded = re.sub(r"(?m)^( *)while (.+):$", r"\1while _turn() and (\2):", self.source)
        exec(compile(bounded, f"<{self.name}>", "exec"), names)
        return names

    def error(self) -> SyntaxError | None:
        try:
            self.names  # noqa: B018
        except SyntaxError as error:
            return error
        return None

    def _turn(self) -> bool:
        self.turns -= 1
        if self.turns < 0:
            raise Refusal(TIMEOUT, "It did not stop.")
        return True

    def run(self, name: str, n_parts: int, call: Call, seconds: float = 0) -> Reply:
        self.turns = MAX_TURNS * (1 if call.env is None else 100)
        with np.errstate(all="ignore"):
            return super().run(name, n_parts, call, seconds)

    def call_with(self, swaps: dict[str, Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
        """Call the exercise with some of its module's names standing for something else."""
        names = self.names
        before = {key: names.get(key) for key in swaps}
        names.update(swaps)
        self.turns = MAX_TURNS
        try:
            with np.errstate(all="ignore"):
                return names[self.name](*args, **kwargs)
        finally:
            names.update(before)
