"""Draw a gridworld, and paths through it, on matplotlib axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from shared.envs.grids import Grid


def draw_grid(axes: Axes, world: Grid) -> None:
    """The cells, with the start, the goal, and any cliff or wind."""
    shade = np.tile(np.array(world.wind) * 0.08, world.height) + 0.07
    columns, rows = np.arange(world.width + 1) - 0.5, np.arange(world.height + 1) - 0.5
    cells = shade.reshape(world.height, world.width)
    axes.pcolormesh(columns, rows, cells, cmap="Greys", vmin=0, vmax=1, edgecolor="white")
    axes.set(aspect="equal", ylim=(rows[-1], rows[0]))
    axes.set_axis_off()

    def write(state: float, words: str, **style: Any) -> None:
        row, column = divmod(state, world.width)
        axes.text(column, row, words, ha="center", va="center_baseline", zorder=5, **style)

    for state, letter in ((world.start, "S"), (world.goal, "G")):
        write(state, letter, weight="bold", bbox={"boxstyle": "circle", "fc": "white", "ec": "0.4"})
    if world.cliff:
        axes.fill_between([0.5, len(world.cliff) + 0.5], rows[-2], rows[-1], color="0.45", lw=0)
        write(float(np.mean(world.cliff)), "the cliff", color="white", weight="bold")
    for column, wind in enumerate(world.wind):
        write(world.n_states - world.width + column, "↑" * wind, color="0.4", size=13)


def draw_path(
    axes: Axes, world: Grid, states: Sequence[int], shift: float = 0.0, **style: Any
) -> None:
    """A line through the states. `shift` moves it off centre, to part it from others."""
    rows, columns = np.divmod(states, world.width)
    axes.plot(columns + shift, rows + shift, **style)
