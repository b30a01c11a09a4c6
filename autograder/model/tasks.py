"""What a task's judge uses: a way to read an answer, and a way to refuse one."""

from __future__ import annotations

from typing import Any

import numpy as np

from autograder.model.calls import Table

LARGEST = 1e12  # of a number in an answer, so that a judge's arithmetic stays finite


class Miss(Exception):
    """The latest answer lacks the property. The message says what it led to instead."""


def numbers(
    answer: Any,
    name: str,
    shape: tuple[int | None, ...] = (),
    low: float = -LARGEST,
    high: float = LARGEST,
    *,
    whole: bool = False,
) -> Table:
    """The answer as an array, or else a `Miss` that says what `name` should be.

    A None in `shape` stands for any length. Both `low` and `high` are allowed.
    """
    try:
        table = np.array(answer)
    except ValueError:  # ragged
        table = np.array(None)
    wanted = f"numbers of shape {shape}".replace("None", "any") if shape else "one number"
    if table.dtype.kind not in "biuf":
        raise Miss(f"{name} should be {wanted}.")
    if table.ndim != len(shape) or any(
        length not in (None, got) for length, got in zip(shape, table.shape, strict=True)
    ):
        raise Miss(f"{name} should be {wanted}, but has shape {table.shape}.")
    table = table.astype(float)
    slack = 1e-7 * np.abs([low, high])  # a bound that is written in float32 is still allowed
    outside = table[~((low - slack[0] <= table) & (table <= high + slack[1]))]
    if outside.size:
        raise Miss(f"{name} should be from {low:g} to {high:g}, and {outside[0]:.8g} is not.")
    if whole and (broken := table[table % 1 != 0]).size:
        raise Miss(f"{name} should be whole, and {broken[0]:.8g} is not.")
    return table.astype(int) if whole else table.clip(low, high)
