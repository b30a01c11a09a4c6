"""Draw the runs of a convergence check over the reference's range."""

import base64
import io

from matplotlib.figure import Figure

from autograder.model.results import Runs


def image(runs: Runs) -> str:
    """A PNG of about 10 KB, as a data URI."""
    figure = Figure(figsize=(6.4, 2.1), dpi=80)
    axes = figure.add_axes((0.11, 0.21, 0.65, 0.65))
    numbers = range(1, len(runs.values) + 1)
    axes.axhspan(runs.low, runs.high, color="#cfe3f5", label="reference,\n9 runs in 10")
    if runs.truth is not None:
        axes.axhline(runs.truth, color="#555555", linestyle="--", linewidth=1, label="true value")
    values = [max(min(value, 1e100), -1e100) for value in runs.values]
    axes.plot(numbers, values, "o", color="#c2410c", label="your runs")
    axes.set_title(runs.measure, fontsize=10, loc="left")
    axes.set(xlabel="run", xticks=numbers, xlim=(0.5, len(numbers) + 0.5))
    axes.margins(y=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=9)
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
