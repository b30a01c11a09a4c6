"""What an author declares in `figures.py`. docs/figures.md is the guide."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from autograder.model.homework import Exercise, Homework


class Curve:
    """`measure(*exercises, rng, **options)` makes one run and returns its numbers.

    It may return a tuple of the numbers and an extra, such as a path, that is not averaged.
    """

    def __init__(
        self,
        label: str,
        measure: Callable[..., Any],
        *exercises: Exercise,
        colour: str = "",
        **options: Any,
    ) -> None:
        self.label, self.measure, self.exercises = label, measure, exercises
        self.colour, self.options = colour, options


class Figure(NamedTuple):
    name: str
    title: str
    caption: str
    runs: int
    curves: list[Curve]
    draw: Callable[..., None]
    widths: tuple[float, ...]


def figure(
    title: str, *curves: Curve, runs: int = 1, widths: tuple[float, ...] = (7.5,)
) -> Callable[[Callable[..., None]], Figure]:
    """Decorates `draw(lines, *axes)`, which names the figure. Its docstring is the caption.

    There is one panel for each of `widths`, in inches.
    """

    def declare(draw: Callable[..., None]) -> Figure:
        caption = " ".join((draw.__doc__ or "").split())
        return Figure(draw.__name__, title, caption, runs, list(curves), draw, widths)

    return declare


def figures_of(homework: Homework) -> dict[str, Figure]:
    """By name, without the curves of exercises that the homework leaves out."""
    if not (homework.folder / "figures.py").exists():
        return {}
    figures = {}
    for one in vars(import_module(f"assignments.{homework.name}.figures")).values():
        if isinstance(one, Figure):
            curves = [curve for curve in one.curves if all(e.points for e in curve.exercises)]
            if curves:
                figures[one.name] = one._replace(curves=curves)
    return figures
