"""The figures of homework 3."""

from collections import Counter

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from assignments.hw3_control import checks
from autograder.authoring import Curve, Line, Proxy, figure
from shared import Table
from shared.envs import CliffWalking, MaximizationBias, Recorder, WindyGridworld, World
from shared.envs.grids import Grid
from shared.plots import draw_grid, draw_path

Path = tuple[int, ...]
METHODS = {
    "Sarsa": checks.sarsa,
    "Q-learning": checks.q_learning,
    "Expected Sarsa": checks.expected_sarsa,
}


def train(
    learn: Proxy, rng: Generator, world: World, n_episodes: int, alpha: float, tables: int = 1
) -> Recorder:
    """Tables start a hair above 0, at random, so that no rule for breaking ties can matter.

    Below 0, the first action to earn nothing would stay ahead, and hide the maximisation bias.
    """
    env = Recorder(world)
    initial = rng.uniform(0, 1e-6, (tables, world.n_states, world.n_actions))
    learn(env, *initial, n_episodes=n_episodes, gamma=1.0, alpha=alpha, epsilon=0.1, rng=rng)
    return env


def usual_path(env: Recorder) -> Path:
    """The commonest of the last 50 episodes; the shortest, if several are as common."""
    paths = [(steps[0].state, *(step.next_state for step in steps)) for steps in env.episodes[-50:]]
    return Counter(sorted(paths, key=len)).most_common(1)[0][0]


def draw_paths(lines: list[Line], axes: Axes, world: Grid) -> None:
    draw_grid(axes, world)
    axes.set_title("Usual path at the end: each run faint, the commonest bold")
    for index, line in enumerate(lines):
        shift = 0.16 * (index - (len(lines) - 1) / 2)
        for path in line.extras:
            draw_path(axes, world, path, shift, color=line.colour, alpha=0.06, linewidth=1.5)
        for path, _ in Counter(sorted(line.extras, key=len)).most_common(1):
            draw_path(axes, world, path, shift, color=line.colour, linewidth=2.8, zorder=3)


STEPS = np.arange(0, 8001, 400)


def in_the_wind(learn: Proxy, rng: Generator) -> tuple[Table, Path]:
    env = train(learn, rng, WindyGridworld(), 220, 0.5)
    return np.searchsorted(np.cumsum(env.lengths), STEPS, side="right"), usual_path(env)


@figure("The windy gridworld", Curve("Sarsa", in_the_wind, checks.sarsa), runs=30, widths=(5, 5.5))
def windy(lines: list[Line], axes: Axes, grid: Axes) -> None:
    """Sutton & Barto, Example 6.5, with α = 0.5 and ε = 0.1. The curve steepens as the goal is
    reached sooner. The shortest path takes 15 steps."""
    lines[0].plot(axes, STEPS)
    axes.set(xlabel="time steps", ylabel="episodes finished", xlim=(0, 8000), ylim=(0, None))
    draw_paths(lines, grid, WindyGridworld())


def on_the_cliff(learn: Proxy, rng: Generator) -> tuple[Table, Path]:
    env = train(learn, rng, CliffWalking(), 500, 0.5)
    return np.reshape(env.returns, (-1, 25)).mean(axis=1), usual_path(env)


@figure(
    "Cliff walking",
    *(Curve(label, on_the_cliff, exercise) for label, exercise in METHODS.items()),
    runs=60,
    widths=(5, 5.5),
)
def cliff(lines: list[Line], axes: Axes, grid: Axes) -> None:
    """Sutton & Barto, Example 6.6, with α = 0.5 and ε = 0.1. Q-learning finds the shortest path and
    falls off it while exploring. The other two allow for their own exploring, and keep clear."""
    for line in lines:
        line.plot(axes, range(13, 500, 25))
    # The first episodes would flatten the rest, but a curve that stays low must still be seen.
    floor = np.nanmin([-100, *(1.2 * line.mean[-1] for line in lines)])
    axes.set(xlabel="episodes", ylabel="return, averaged over 25 episodes")
    axes.set(xlim=(0, 500), ylim=(floor, -10))
    draw_paths(lines, grid, CliffWalking())


ALPHAS = [0.1, 0.2, 0.4, 0.6, 0.8, 1.0]


def across_alpha(learn: Proxy, rng: Generator) -> list[float]:
    runs = (train(learn, rng, CliffWalking(max_steps=1000), 100, alpha) for alpha in ALPHAS)
    return [float(np.mean(env.returns)) for env in runs]


@figure(
    "Expected Sarsa can take full steps",
    *(Curve(label, across_alpha, exercise) for label, exercise in METHODS.items()),
    runs=25,
)
def step_sizes(lines: list[Line], axes: Axes) -> None:
    """The interim curves of Sutton & Barto, Figure 6.3: the cliff with ε = 0.1, and here at most
    1,000 steps an episode. Sarsa's noisy target stops it from gaining by larger steps."""
    for line in lines:
        line.plot(axes, ALPHAS, marker="o")
    axes.set(xlabel="step size α", ylabel="mean return of the first 100 episodes")


def going_left(learn: Proxy, rng: Generator, tables: int) -> Table:
    env = train(learn, rng, MaximizationBias(), 300, 0.1, tables)
    return np.asarray(100 * (np.reshape(env.lengths, (-1, 5)) == 2).mean(axis=1))


@figure(
    "Maximisation bias",
    Curve("Q-learning", going_left, checks.q_learning, tables=1, colour="#d9541e"),
    Curve("Double Q-learning", going_left, checks.double_q_learning, tables=2, colour="#8450a8"),
    runs=400,
)
def maximization_bias(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 6.5, with α = ε = 0.1. Going left loses on average, but the largest of
    ten noisy estimates looks like a gain. Exploring alone goes left 5% of the time (dashed)."""
    axes.axhline(5, color="0.4", linestyle="--", linewidth=1)
    for line in lines:
        line.plot(axes, range(3, 300, 5))
    axes.set(
        xlabel="episodes", ylabel="% that go left, over 5 episodes", xlim=(0, 300), ylim=(0, 102)
    )
