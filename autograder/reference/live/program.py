"""A reference solution, or an edit of one, ready to run in the grader's own process."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from autograder.model.calls import TIMEOUT, Call, NoResult, Reply
from autograder.model.mistakes import FIRST, Edit
from autograder.runner.calling import InProcess, made
from autograder.source import fragments
from autograder.source.syntax import statements_in

MAX_TURNS = 8000  # of `while` loops in one call, since a mistake may loop for ever


class Program(InProcess):
    """One exercise with the helpers that it calls.

    `modules` are the globals of the solution, and then of any other solution files that it uses.
    """

    def __init__(self, name: str, source: str, modules: Sequence[dict[str, Any]]) -> None:
        self.name, self.source, self.modules = name, source, modules
        self.is_reference = True
        self.turns = 0

    def edited(self, edit: Edit) -> Program | None:
        """This program with the edit made, or None if some of the edit's code is not in it."""
        source = fragments.tidy(self.source) if self.is_reference else self.source
        for old, new in edit.items():
            if old == FIRST:
                source = fragments.starting_with(source, self.name, new)
            elif changed := fragments.replaced(source, old, new):
                source = changed
            else:
                return None
        program = Program(self.name, source, self.modules)
        program.is_reference = False
        return program

    @cached_property
    def names(self) -> dict[str, Any]:  # type: ignore[override]
        tree = ast.parse(self.source)
        for node in statements_in(tree.body):
            if isinstance(node, ast.While):
                node.body.insert(0, ast.parse("_turn()").body[0])
        names = self.modules[0] | {"_turn": self._turn}
        exec(compile(tree, f"<{self.name}>", "exec"), names)
        return names

    def error(self) -> SyntaxError | None:
        try:
            self.names  # noqa: B018
        except SyntaxError as error:
            return error
        return None

    def _turn(self) -> None:
        self.turns -= 1
        if self.turns < 0:
            raise NoResult(TIMEOUT, "It did not stop.")

    def run(self, name: str, n_parts: int, call: Call, seconds: float = 0) -> Reply:
        self.turns = MAX_TURNS * (1 if call.env is None else 100)
        with np.errstate(all="ignore"):
            return super().run(name, n_parts, call, seconds)

    def call_with(self, swaps: dict[str, Any], call: Call) -> Any:
        """Call the exercise with some global names standing for something else."""
        spaces = [self.names, *self.modules[1:]]
        before = [{key: names[key] for key in swaps if key in names} for names in spaces]
        for names, kept in zip(spaces, before, strict=True):
            names.update({key: swaps[key] for key in kept})
        self.turns = MAX_TURNS
        try:
            with np.errstate(all="ignore"):
                return made(self.names[self.name], call)
        finally:
            for names, kept in zip(spaces, before, strict=True):
                names.update(kept)
