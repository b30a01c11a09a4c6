"""A case is a call with what is known of its answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.model.calls import Call, Table
from autograder.model.homework import Check


@dataclass(eq=False)
class Case:
    """`answers` lists the right results; without any, the reference solution is asked.

    A boolean table in an answer marks, along its last axis, every index that is right.
    `slack` is the absolute error allowed on top of the exercise's tolerance.
    """

    call: Call
    answers: list[list[Table]] = field(default_factory=list)
    slack: float = 0.0
    key: str = ""  # its place in a frozen answer key
    unless: list[Table] | None = None  # a result that is wrong, though within the slack


def expect(call: Call, *answers: Any, slack: float = 0.0, unless: Any = None) -> Case:
    """A call with its right answer, or with several of which any is right. Tuples stay tuples."""

    def tables(answer: Any) -> list[Table]:
        return [np.asarray(part) for part in (answer if isinstance(answer, tuple) else (answer,))]

    refused = None if unless is None else tables(unless)
    return Case(call, list(map(tables, answers)), slack, unless=refused)


def made_by(check: Check, *arguments: Any) -> Iterator[Case]:
    """Ask a check's function once for its cases, giving it as many arguments as it takes."""
    made = check.function(*arguments[: check.function.__code__.co_argcount])
    for item in [made] if isinstance(made, Call | Case) else made:
        yield item if isinstance(item, Case) else Case(item)
