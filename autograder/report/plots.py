"""Draw a convergence check: how the code learned, and where its runs fell."""

from __future__ import annotations

import base64
import io
import textwrap

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from PIL import Image  # which matplotlib brings

from autograder.judge.convergence import PASS_AT
from autograder.model.results import Runs
from autograder.report.figures import GREY, STYLE
from autograder.report.learning import Learning, learning

# In inches. A phone shows the picture at about this size, so the letters stay as large as text.
WIDTH, LEARNING_HEIGHT, RUNS_HEIGHT, LINE_HEIGHT = 3.3, 2.3, 1.15, 0.17
DPI, LETTERS_IN_A_LINE = 160, 40
BLUE, RED, BAND = "#1f6fb5", "#b42318", "#b5d9c0"
FAINT = 6  # single calls that are drawn behind the mean
LARGEST = 1e100


def image(runs: Runs) -> str:
    """A PNG of 5 to 20 KB, as a data URI."""
    learned = learning(runs.plays)
    title = textwrap.fill(runs.measure, LETTERS_IN_A_LINE)
    heights = [LEARNING_HEIGHT] if learned else []
    heights.append(RUNS_HEIGHT + LINE_HEIGHT * len(title.splitlines()))
    with rc_context(STYLE | {"text.parse_math": False}):
        figure = Figure((WIDTH, sum(heights)), DPI, layout="constrained")
        panels = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        if learned:
            heading = f"Your learning curve, mean of {len(learned.curves)} calls"
            panels[0].suptitle(heading, x=0.02, ha="left", size=10)
            _draw_learning(panels[0].subplots(), learned)
        panels[-1].suptitle(title, x=0.02, ha="left", size=10)
        _draw_runs(panels[-1].subplots(), runs)
        panels[-1].legend(
            loc="outside lower left",
            ncols=2,
            frameon=False,
            fontsize=9,
            columnspacing=1,
            handlelength=1.2,
            handletextpad=0.4,
            borderpad=0,
            labelspacing=0.2,
        )
        drawn, png = io.BytesIO(), io.BytesIO()
        figure.savefig(drawn, format="tiff")
    # With a palette it takes a quarter of the room, of which Gradescope gives little.
    Image.open(drawn).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE).save(png, "png")
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()


def _draw_learning(axes: Axes, learned: Learning) -> None:
    axes.plot(learned.times, learned.curves[:FAINT].T, color=BLUE, alpha=0.22, linewidth=1)
    axes.plot(learned.times, learned.curves.mean(axis=0), color=BLUE)
    averaged = f", averaged in groups of {learned.together}" if learned.together > 1 else ""
    axes.set(xlabel=f"{learned.unit}s{averaged}", ylabel=learned.quantity, xlim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(useOffset=False)


def _draw_runs(axes: Axes, runs: Runs) -> None:
    """A number line. Each run has a height of its own, so that equal ones can be counted."""
    values = np.clip(np.nan_to_num(runs.values, nan=LARGEST), -LARGEST, LARGEST)
    heights = (np.arange(len(values)) + 1) / (len(values) + 1)
    inside = (runs.low <= values) & (values <= runs.high)
    colour_outside = RED if inside.sum() < PASS_AT else GREY  # right code has such runs too
    # The edge keeps a range of no width in sight.
    axes.axvspan(runs.low, runs.high, color=BAND, linewidth=4, label="reference, 9 runs in 10")
    marks = [*values, runs.low, runs.high]
    if runs.truth is not None:
        axes.axvline(runs.truth, color=GREY, linestyle="--", linewidth=1, label="true value")
        marks.append(runs.truth)
    for which, marker, colour, label in (
        (inside, "o", BLUE, "your runs, in range"),
        (~inside, "X", colour_outside, "yours, outside"),
    ):
        if which.any():
            axes.plot(values[which], heights[which], marker, color=colour, ms=6, label=label)
    low, high = min(marks), max(marks)
    # Runs that agree to many digits are drawn as one number, and not spread over the last digit.
    margin = max(0.1 * (high - low), 0.04 * max(abs(low), abs(high))) or 1
    axes.set(xlim=(low - margin, high + margin), ylim=(0, 1), yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3))
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda x, _: f"{x:g}".replace("-", "\N{MINUS SIGN}"))
    )
    axes.spines["left"].set_visible(False)
