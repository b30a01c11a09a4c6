"""A case is a call with what is known of its answer."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from autograder.model.calls import Call, Table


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
    written: tuple[Any, ...] = ()  # `unless`, then the answers, as the author gave them


def expect(call: Call, *answers: Any, slack: float = 0.0, unless: Any = None) -> Case:
    """A call with its right answer, or with several of which any is right."""
    return Case(call, slack=slack, written=(unless, *answers))
