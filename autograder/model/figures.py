"""What an author declares in `figures.py`. docs/figures.md is the guide."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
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
    caveat: str = ""


def figure(
    title: str, *curves: Curve, runs: int = 1, widths: tuple[float, ...] = (7.5,), caveat: str = ""
) -> Callable[[Callable[..., None]], Figure]:
    """Decorates `draw(lines, *axes)`, which names the figure. Its docstring is the caption.

    There is one panel for each of `widths`, in inches. A `caveat` says how right code may leave
    the band, and is shown when a curve does.
    """

    def declare(draw: Callable[..., None]) -> Figure:
        caption = " ".join((draw.__doc__ or "").split())
        return Figure(draw.__name__, title, caption, runs, list(curves), draw, widths, caveat)

    return declare


def figures_of(homework: Homework) -> dict[str, Figure]:
    """By name, with those of included exercises, and without curves of any that it lacks."""
    figures = {}
    for owner in (*homework.origins, homework):
        if (owner.folder / "figures.py").exists():
            for one in vars(import_module(f"assignments.{owner.name}.figures")).values():
                if isinstance(one, Figure) and (curves := list(_curves_in(homework, one))):
                    figures[one.name] = one._replace(curves=curves)
    return figures


def _curves_in(homework: Homework, figure: Figure) -> Iterator[Curve]:
    for curve in figure.curves:
        if all(exercise.name in homework.exercises for exercise in curve.exercises):
            own = copy.copy(curve)
            own.exercises = tuple(homework.exercises[one.name] for one in curve.exercises)
            yield own
