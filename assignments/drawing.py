"""Draw worlds and episodes for the pages, from their definitions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch, Rectangle

from shared import Episode
from shared.envs import MarsRover, Outcome, Tabular
from shared.envs.grids import MOVES, Grid
from shared.plots import draw_grid, draw_path

BLUE, ORANGE, PALE, GREY = "#1f6fb5", "#c8480f", "#d5e6f6", "#555555"
RADIUS = 0.26  # of a state, where neighbours are 1 apart
SITES = [f"s{number + 1}" for number in range(MarsRover.n_states)]
Point = tuple[float, float]


def canvas(axes: Axes, x: Point, y: Point, title: str = "") -> None:
    axes.set(xlim=x, ylim=y, aspect="equal")
    axes.set_title(title, size=10)
    axes.set_axis_off()


def write(axes: Axes, x: float, y: float, words: str, **style: Any) -> None:
    axes.text(x, y, words, {"ha": "center", "va": "center"} | style)


def state(axes: Axes, at: Point, name: str, start: bool = False) -> None:
    axes.add_patch(Circle(at, RADIUS, fc=PALE if start else "white", ec=GREY, lw=1 + start))
    write(axes, *at, name)


def end(axes: Axes, at: Point) -> None:
    corner = at[0] - 0.2, at[1] - 0.2
    axes.add_patch(Rectangle(corner, 0.4, 0.4, color=GREY))
    write(axes, *at, "end", color="white", size=8)


def arrow(
    axes: Axes,
    a: Point,
    b: Point,
    label: str = "",
    colour: str = GREY,
    bend: float = 0,
    **style: Any,
) -> None:
    """From one state's edge to another's, with the label on its left. It may lead back to `a`."""
    first, last = complex(*a), complex(*b)
    if first == last:
        tail, head = first + RADIUS * np.exp(2.2j), first + RADIUS * np.exp(0.94j)
        place, bend = first + 0.66j, 2.0
    else:
        along = (last - first) / abs(last - first)
        tail = first + RADIUS * along * np.exp(1.5j * bend)
        head = last - RADIUS * along * np.exp(-1.5j * bend)
        place = (tail + head) / 2 + 1j * along * (0.15 + bend * abs(head - tail) / 2)
    style |= {"arrowstyle": "-|>", "connectionstyle": f"arc3,rad={-bend}", "mutation_scale": 11}
    ends = (tail.real, tail.imag), (head.real, head.imag)
    axes.add_patch(FancyArrowPatch(*ends, color=colour, shrinkA=0, shrinkB=0, **style))
    write(axes, place.real, place.imag, label, color=colour, size=9)


def signed(reward: float) -> str:
    return f"{reward:+g}".replace("-", "−") if reward else "0"


def likeliest(world: Tabular, at: int, action: int) -> Outcome:
    return max(world.outcomes(at, action), key=lambda one: one.chance)


def chain(axes: Axes, world: Tabular, names: Mapping[int, str]) -> None:
    """A world whose states lie in a row, with the actions left and right.

    States without a name are left out, and dots stand for them.
    """
    places, ends, x = dict[int, int](), set[int](), 0
    for at in names:
        if at and at - 1 not in names:
            write(axes, x, 0, "· · ·")
            x += 1
        places[at], x = x, x + 1
    for at, place in places.items():
        state(axes, (place, 0), names[at], at == world.start)
        left, right = (likeliest(world, at, action) for action in (0, 1))
        for move, colour in [(left, GREY)] if left == right else [(left, ORANGE), (right, BLUE)]:
            if move.terminated:
                to, bend = x if at else -1, 0.0
                ends.add(to)
            else:
                to, bend = place + move.next_state - at, 0.35
            arrow(axes, (place, 0), (to, 0), signed(move.reward), colour, bend)
    for place in ends:
        end(axes, (place, 0))
    loops = any(one.next_state == 0 and not one.terminated for one in world.outcomes(0, 0))
    canvas(axes, (min(0, *ends) - 0.4, max(x - 1, *ends) + 0.4), (-0.8, 0.8 if loops else 0.5))
    write(axes, places[world.start], -0.5, "start", size=9)
    for words, colour in (("action 0: left", ORANGE), ("action 1: right", BLUE)):
        axes.plot([], [], color=colour, label=words)
    axes.legend(loc="lower center", ncols=2, frameon=False, fontsize=9, borderaxespad=-1)


def mars_rover(axes: Axes) -> None:
    chain(axes, MarsRover(), dict(enumerate(SITES)))


def episode(
    axes: Axes, steps: Episode, names: Sequence[str], y: float = 0, actions: bool = False
) -> None:
    """The states in the order of time, with each step's reward."""
    for time, step in enumerate(steps):
        state(axes, (time, y), names[step.state])
        arrow(axes, (time, y), (time + 1, y), signed(step.reward))
        write(axes, time + 0.5, y - 0.33, f"action {step.action}" * actions, size=9, color=GREY)
    if steps[-1].terminated:
        end(axes, (len(steps), y))
    else:
        state(axes, (len(steps), y), names[steps[-1].next_state])
    canvas(axes, (-0.4, len(steps) + 0.4), (y - 0.45, y + 0.35))


def shortest_path(world: Grid) -> list[int]:
    """The states from the start to the goal."""
    paths, seen = [[world.start]], {world.start}
    for path in paths:
        if path[-1] == world.goal:
            return path
        for action in range(world.n_actions):
            if (after := likeliest(world, path[-1], action).next_state) not in seen:
                seen.add(after)
                paths.append([*path, after])
    raise ValueError("No path leads to the goal.")


def grid(axes: Axes, compass: Axes, world: Grid) -> None:
    """The cells with their numbers and a shortest path; and beside them, the actions."""
    draw_grid(axes, world)
    walls = getattr(world, "walls", ())
    for cell in range(world.n_states):
        row, column = divmod(cell, world.width)
        if cell in walls:
            axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, color=GREY))
        elif column in (0, world.width - 1) and cell not in (world.start, world.goal):
            write(axes, column - 0.22, row - 0.28, str(cell), size=7, color=GREY)
    draw_path(axes, world, shortest_path(world), color=BLUE, linewidth=2, marker="o", markersize=4)
    for action, (down, right) in enumerate(MOVES):
        arrow(compass, (0, 0), (1.2 * right, -1.2 * down))
        write(compass, 1.2 * right, -1.2 * down, str(action))
    canvas(compass, (-1.5, 1.5), (-1.5, 1.5), "actions")


def board(axes: Axes, at: Point, cells: str, marked: Mapping[int, str]) -> None:
    """Tic-tac-toe, 0.9 wide. `marked` gives some cells a colour."""
    for number, mark in enumerate(cells):
        x, y = at[0] + 0.3 * (number % 3 - 1), at[1] - 0.3 * (number // 3 - 1)
        colour = marked.get(number, "white")
        axes.add_patch(Rectangle((x - 0.15, y - 0.15), 0.3, 0.3, fc=colour, ec=GREY))
        write(axes, x, y, mark.strip("."))
