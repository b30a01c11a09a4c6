"""The frame that every figure shares: title, caption, legend and number of runs."""

from __future__ import annotations

import io
import textwrap
from math import ceil
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure as Canvas
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D

from autograder.report.lines import Line

HEIGHT, GREY = 5.0, "#5a6068"
STYLE: dict[Any, Any] = {
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa0a6",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#eceef0",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "lines.linewidth": 1.8,
    "lines.markersize": 4,
}


def _in_legend(line: Line) -> Line2D:
    return Line2D([], [], color=line.colour, lw=3, alpha=0.25 if line.skipped else 1)


def png(lines: list[Line], dpi: int = 120) -> bytes:
    """The figure that these lines belong to. At least one of them has runs."""
    figure = lines[0].figure
    width = sum(figure.widths)
    caption = textwrap.fill(figure.caption.replace(" = ", "\xa0=\xa0"), int(width * 13.5))
    below_caption = 0.87 - 0.033 * caption.count("\n")
    runs = max(len(line.runs) for line in lines)
    footer = (
        f"Lines: your code, mean of {runs} runs. "
        "Bands: where the reference's mean should fall (99% at each point)."
        if any(line.spread.any() for line in lines)
        else "Thin lines: your code, in one run, as nothing is random. Broad lines: the reference."
    )
    with rc_context(STYLE):
        rows = 2 if len(lines) > 4 else 1  # of the legend
        top = below_caption - 0.02 - 0.05 * rows
        layout = ConstrainedLayoutEngine(rect=(0.01, 0.055, 0.975, top - 0.055), wspace=0.05)
        canvas = Canvas((width, HEIGHT), dpi, layout=layout)
        panels = canvas.subplots(1, len(figure.widths), width_ratios=figure.widths, squeeze=False)
        figure.draw(lines, *panels[0])
        left = 0.15 / width
        canvas.text(left, 0.97, figure.title, size=14, weight="bold", va="top")
        canvas.text(left, 0.905, caption, size=9.5, color=GREY, va="top")
        canvas.text(left, 0.022, footer, size=8.5, color=GREY)
        canvas.legend(
            handles=list(map(_in_legend, lines)),
            labels=[one.curve.label + (" (band only)" if one.skipped else "") for one in lines],
            loc="upper left",
            bbox_to_anchor=(left, below_caption - 0.02),
            ncols=ceil(len(lines) / rows),
            frameon=False,
            borderaxespad=0,
            handlelength=1.2,
            fontsize=9.5,
        )
        data = io.BytesIO()
        canvas.savefig(data, format="png")
    return data.getvalue()
