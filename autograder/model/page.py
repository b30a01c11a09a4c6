"""What an author declares in `page.py`. docs/pages.md is the guide."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from autograder.model.homework import Exercise, Homework


class Picture(NamedTuple):
    draw: Callable[..., None]
    widths: tuple[float, ...]
    height: float


def picture(*widths: float, height: float) -> Callable[[Callable[..., None]], Picture]:
    """Decorates `draw(*axes)`. There is one panel for each of `widths`. Sizes are in inches."""
    return lambda draw: Picture(draw, widths, height)


class Runs:
    """`measure(*exercises, rng)` makes one run of the solution, as a convergence check does.

    `changed` replaces keyword arguments in its calls to the last of the exercises.
    """

    def __init__(
        self, measure: Callable[..., Any], *exercises: Exercise, runs: int = 100, **changed: Any
    ) -> None:
        self.measure, self.exercises, self.runs, self.changed = measure, exercises, runs, changed


def declared(homework: Homework) -> dict[str, Any]:
    """Every name in the homework's `page.py`, if it has one."""
    if not (homework.folder / "page.py").exists():
        return {}
    return dict(vars(import_module(f"assignments.{homework.name}.page")))
