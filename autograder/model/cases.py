"""A case is a call with what is known of its answer; and how two answers are compared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.model.calls import Call, Rng
from autograder.model.homework import Check
from shared import Table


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


def expect(call: Call, *answers: Any, slack: float = 0.0) -> Case:
    """A call with its right answer, or with several of which any is right. Tuples stay tuples."""
    parts = [answer if isinstance(answer, tuple) else (answer,) for answer in answers]
    return Case(call, [[np.asarray(part) for part in answer] for answer in parts], slack)


def made_by(check: Check, *arguments: Any) -> Iterator[Case]:
    """Ask a check's function once for its cases, giving it as many arguments as it takes."""
    made = check.function(*arguments[: check.function.__code__.co_argcount])
    for item in [made] if isinstance(made, Call | Case) else made:
        yield item if isinstance(item, Case) else Case(item)


def reseeded(call: Call, seed: int) -> Call:
    kwargs = {key: Rng(seed) if isinstance(arg, Rng) else arg for key, arg in call.kwargs.items()}
    return call._replace(kwargs=kwargs)


def shape_of(right: Table) -> tuple[int, ...]:
    shape: tuple[int, ...] = right.shape[:-1] if right.dtype == bool else right.shape
    return shape


def wrong_entries(got: Table, right: Table, tolerance: float, slack: float = 0.0) -> Table:
    """Marks where `got`, of the right shape, is not `right`. NaN matches only NaN."""
    if right.dtype == bool:
        return np.asarray(~(right & (got[..., None] == np.arange(right.shape[-1]))).any(axis=-1))
    with np.errstate(invalid="ignore", over="ignore"):
        wrong: Table = ~(np.abs(got - right) <= tolerance * (1 + np.abs(right)) + slack)
    if not np.isfinite(right).all():
        wrong = np.where(np.isfinite(right), wrong, np.isfinite(got))
    return wrong


def agree(got: Sequence[Table], right: Sequence[Table], tolerance: float, slack: float) -> bool:
    return len(got) == len(right) and all(
        mine.shape == shape_of(theirs) and not wrong_entries(mine, theirs, tolerance, slack).any()
        for mine, theirs in zip(got, right, strict=True)
    )
