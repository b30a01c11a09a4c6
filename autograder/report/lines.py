"""A curve's runs, and the reference's band beneath them."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from autograder.model.calls import NOT_STARTED, Call, Fault, Reply, Runner, Table
from autograder.model.errors import Problem
from autograder.model.figures import Curve, Figure
from autograder.model.homework import Exercise, Homework
from autograder.model.seeds import generator
from autograder.reference.bands import FOR_FIGURES, read_bands
from autograder.runner.proxy import Failed, Proxy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

REFERENCE_FACTOR = 3  # the reference makes this many times a figure's runs
Z = 2.58  # standard errors, for 99%
# Right code leaves the band at 1% of points, and then often at many in a row, since neighbours
# share their luck. So it takes this share of a curve, this many times as far out, to get a remark.
STRAY_SHARE, STRAY_WIDTHS = 0.2, 2
COLOURS = ["#1f6fb5", "#d9541e", "#23885b", "#8450a8", "#b8860b", "#555555"]


def run_once(figure: Figure, curve: Curve, proxies: list[Proxy], number: int) -> tuple[Table, Any]:
    """The numbers and the extra. Curves share seeds, to be compared on the same data."""
    with np.errstate(all="ignore"):
        result = curve.measure(*proxies, generator(figure.name, number), **curve.options)
    numbers, extra = result if isinstance(result, tuple) else (result, None)
    return np.asarray(numbers, dtype=float), extra


@dataclass
class Line:
    figure: Figure
    curve: Curve
    colour: str
    centre: Table  # the reference's mean
    spread: Table  # and the standard deviation of one of its runs
    runs: dict[int, tuple[Table, Any]] = field(default_factory=dict)
    skipped: str = ""  # why it is not drawn

    def add_run(self, homework: Homework, runner: Runner, number: int) -> None:
        def proxy(exercise: Exercise) -> Proxy:
            def ask(call: Call) -> Reply:
                parts = exercise.n_parts
                return runner.run(exercise.name, parts, call, homework.seconds_per_run)

            return Proxy(ask)

        if self.skipped:
            return
        runner.begin(homework.seconds_per_exercise)
        try:
            run = run_once(self.figure, self.curve, list(map(proxy, self.curve.exercises)), number)
            if run[0].shape != self.centre.shape:
                raise ValueError
        except Failed as failed:
            self.skipped = _cause(failed.fault)
        except (IndexError, ValueError, TypeError):
            self.skipped = "It returned a table of the wrong shape."
        else:
            self.runs[number] = run
            if not (np.abs(run[0]) < 1e100).all():
                self.skipped = "Its values grow too large to draw."

    @property
    def mean(self) -> Table:
        """Of the student's runs. NaN, which draws nothing, if the curve is skipped."""
        if self.skipped:
            return np.full_like(self.centre, np.nan)
        return np.asarray(np.mean([numbers for numbers, _ in self.runs.values()], axis=0))

    @property
    def extras(self) -> list[Any]:
        return [] if self.skipped else [self.runs[number][1] for number in sorted(self.runs)]

    def band(self, runs: int, log: bool = False) -> tuple[Table, Table]:
        """Where the mean of that many runs should fall, allowing for the reference's own luck."""
        error = Z * self.spread * np.sqrt(1 / runs + 1 / (REFERENCE_FACTOR * self.figure.runs))
        if log:  # such quantities are skewed, and never negative
            factor = np.exp(error / self.centre)
            return self.centre / factor, self.centre * factor
        return self.centre - error, self.centre + error

    @property
    def strays(self) -> bool:
        """Is the mean further from its band than the luck of right code would put it?"""
        if self.skipped:
            return False
        width = self.band(len(self.runs))[1] - self.centre
        rounding = 1e-3 * np.abs(self.centre) + 1e-6  # bands are stored to four digits
        far = np.abs(self.mean - self.centre) > STRAY_WIDTHS * width + rounding
        return bool(far.mean() >= STRAY_SHARE)

    def plot(self, axes: Axes, x: ArrayLike, row: Any = ..., **style: Any) -> None:
        """Draw the mean over the band, or one `row` of each. Set a log scale before this."""
        runs = self.figure.runs if self.skipped else len(self.runs)
        low, high = self.band(runs, log=axes.get_yscale() == "log")
        # Where nothing is random the band has no width, so it is drawn as a broad stroke.
        if self.spread.any():
            axes.fill_between(x, low[row], high[row], color=self.colour, alpha=0.17, linewidth=0)
        else:
            axes.plot(x, self.centre[row], color=self.colour, alpha=0.17, linewidth=8)
        axes.plot(x, self.mean[row], color=self.colour, **style)


def _cause(fault: Fault) -> str:
    if fault.kind == NOT_STARTED and fault.frames:
        return f"{fault.frames[-1][2]} is not started."
    return " ".join(fault.message.split())[:160]


def lines_of(homework: Homework, figure: Figure) -> list[Line]:
    """One for each curve, with no runs yet."""
    bands = read_bands(homework, FOR_FIGURES).get(figure.name, {}).get("curves", {})
    if any(curve.label not in bands for curve in figure.curves):
        raise Problem(f"The figure {figure.name} has no band yet. Staff can run: rlgrade generate")
    return [
        Line(figure, curve, curve.colour or colour, *np.array(bands[curve.label]))
        for curve, colour in zip(figure.curves, cycle(COLOURS))
    ]


def omissions(lines: list[Line]) -> list[str]:
    """Which curves are missing and why, with one line for each cause."""
    labels: dict[str, list[str]] = {}
    for line in lines:
        labels.setdefault(line.skipped, []).append(line.curve.label)
    return [
        f"No curve for {', '.join(map(repr, group))}: {why}" for why, group in labels.items() if why
    ]


def departures(lines: list[Line]) -> list[str]:
    """Which curves have left their bands, and what to do about it."""
    curves = [line.curve for line in lines if line.strays]
    if not curves:
        return []
    names = dict.fromkeys(exercise.name for curve in curves for exercise in curve.exercises)
    return [
        f"Far outside the band: {', '.join(repr(curve.label) for curve in curves)}.",
        *filter(None, [lines[0].figure.caveat]),
        f"See whether the checks of {' and '.join(names)} pass. Only they carry points.",
    ]
