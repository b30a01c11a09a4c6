"""The figures of homework 5."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from assignments.hw5_exploration import checks
from assignments.hw5_exploration.frequencies import arms_pulled
from assignments.hw5_exploration.scripts import sampler
from autograder.authoring import Curve, Line, Proxy, figure
from shared import StepSize, Table, constant, decaying
from shared.envs import Recorder
from shared.envs.bandits import GaussianBandit
from shared.envs.mazes import DynaMaze

BEST = 1.539  # the expected largest of ten draws from N(0, 1)
# Pulls are averaged between these edges, which lie closest where the curves change fastest.
EDGES = np.array([0, 1, 5, 10, 11, 15, 25, 50, 75, *range(100, 1001, 50)])
PULLS = (EDGES[:-1] + 1 + EDGES[1:]) / 2
REWARD, OPTIMAL = 0, 1  # the rows that a run on the testbed gives
MEAN = decaying()


def on_the_testbed(
    learn: Proxy, rng: Generator, *tables: Table, centre: float = 0.0, **settings: Any
) -> Table:
    """The reward, and the percentage of pulls that take the best arm.

    The reward is counted as the best arm's usual mean less the pull's regret. That has the same
    expectation as the reward itself, and needs far fewer runs.
    """
    means = rng.normal(centre, 1, 10)
    arms = arms_pulled(learn, GaussianBandit(means.tolist(), 1000), *tables, **settings, rng=rng)
    regret = means.max() - means[arms]
    rows = np.array([centre + BEST - regret, 100 * (regret == 0)])
    return np.asarray(np.add.reduceat(rows, EDGES[:-1], axis=1) / np.diff(EDGES))


def plot(lines: list[Line], axes: Axes, row: int) -> None:
    for line in lines:
        line.plot(axes, PULLS, row)
    axes.set(xlabel="pulls", xlim=(-10, 1000))
    if row == OPTIMAL:
        axes.set(ylabel="% optimal action", ylim=(0, 100))
    else:
        axes.set(ylabel="average reward", ylim=(-0.2, 1.6))


def by_estimates(
    learn: Proxy, rng: Generator, epsilon: float, start: float = 0.0, step_size: StepSize = MEAN
) -> Table:
    return on_the_testbed(learn, rng, np.full(10, start), epsilon=epsilon, step_size=step_size)


def estimates(label: str, **options: Any) -> Curve:
    return Curve(label, by_estimates, checks.epsilon_greedy_bandit, **options)


@figure(
    "The ten-armed testbed",
    estimates("ε = 0.1", epsilon=0.1),
    estimates("ε = 0.01", epsilon=0.01),
    estimates("greedy", epsilon=0.0),
    runs=100,
    widths=(5, 5),
)
def testbed(lines: list[Line], reward: Axes, optimal: Axes) -> None:
    """Sutton & Barto, Figure 2.2, with far fewer than its 2,000 runs and with neighbouring pulls
    averaged. Estimates are sample averages. The greedy method often stays with a worse arm."""
    plot(lines, reward, REWARD)
    plot(lines, optimal, OPTIMAL)


@figure(
    "Optimistic initial values",
    estimates("greedy, from 5", epsilon=0.0, start=5.0, step_size=constant(0.1)),
    estimates("ε = 0.1, from 0", epsilon=0.1, step_size=constant(0.1)),
    runs=100,
)
def optimism(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 2.3, with α = 0.1, far fewer runs, and neighbouring pulls averaged.
    The optimist does worse while it tries everything, and better once it has stopped."""
    plot(lines, axes, OPTIMAL)


def by_bounds(learn: Proxy, rng: Generator) -> Table:
    return on_the_testbed(learn, rng, n_actions=10, c=2.0)


@figure(
    "Upper confidence bounds",
    Curve("UCB, c = 2", by_bounds, checks.ucb_bandit),
    estimates("ε = 0.1", epsilon=0.1),
    runs=70,
)
def upper_bounds(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 2.4, with far fewer runs and with neighbouring pulls averaged. UCB
    tries each arm once, jumps at pull 11, and later draws ahead."""
    plot(lines, axes, REWARD)


def by_preferences(learn: Proxy, rng: Generator, alpha: float, baseline: bool) -> Table:
    return on_the_testbed(learn, rng, np.zeros(10), centre=4.0, alpha=alpha, baseline=baseline)


@figure(
    "The gradient bandit's baseline",
    *(
        Curve(
            f"α = {alpha}, {words}",
            by_preferences,
            checks.gradient_bandit,
            alpha=alpha,
            baseline=on,
        )
        for on, words in ((True, "with baseline"), (False, "without"))
        for alpha in (0.1, 0.4)
    ),
    runs=70,
)
def baselines(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 2.5, with far fewer runs and with neighbouring pulls averaged. The
    arms' means lie around 4. Without a baseline every pull looks good, and early luck decides."""
    plot(lines, axes, OPTIMAL)


def in_the_maze(learn: Proxy, rng: Generator, n: int) -> list[int]:
    env = Recorder(DynaMaze(max_steps=3000))
    settings = {"gamma": 0.95, "alpha": 0.1, "epsilon": 0.1, "n_planning": n}
    learn(env, np.zeros((54, 4)), n_episodes=50, **settings, rng=rng, sampler=sampler(rng))
    return env.lengths[1:]


@figure(
    "Planning in the Dyna maze",
    *(Curve(f"{n} planning steps", in_the_maze, checks.dyna_q, n=n) for n in (0, 5, 50)),
    runs=10,
    caveat="Right code does that too if it always breaks ties the same way.",
)
def dyna_maze(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 8.2, with 10 runs, and at most 3,000 steps an episode. α = ε = 0.1
    and γ = 0.95. The first episode is a random walk, and is left out. The shortest path takes 14
    steps (dashed). Unlike the checks, this figure needs ties to be broken at random."""
    axes.axhline(14, color="0.4", linestyle="--", linewidth=1)
    for line in lines:
        line.plot(axes, range(2, 51))
    axes.set(xlabel="episodes", ylabel="steps per episode", xlim=(1, 50), ylim=(0, None))
