"""The figures of homework 2."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from numpy.random import Generator

from assignments.hw2_prediction import checks
from assignments.hw2_prediction.examples import DRIVE, FIRST_GUESSES, WALK_VALUES, loops, walks
from autograder.authoring import Curve, Line, Proxy, figure
from shared import Table, constant, decaying

BLUES, REDS = ["#6db1e3", "#1f6fb5", "#123a66"], ["#f0a25e", "#d9541e", "#862a10"]
PLACES = ["leave\noffice", "reach\ncar", "exit\nhighway", "side\nroad", "home\nstreet", "arrive"]
ELAPSED = np.cumsum([0, *(step.reward for step in DRIVE)])


def one_drive(learn: Proxy, rng: Generator) -> Table:
    to_go = learn([DRIVE], FIRST_GUESSES, gamma=1.0, step_size=constant(1))
    return np.asarray(ELAPSED + np.append(to_go, 0))


@figure(
    "Driving home",
    Curve("Monte Carlo", one_drive, checks.incremental_mc, colour=REDS[1]),
    Curve("TD(0)", one_drive, checks.td0, colour=BLUES[1]),
    widths=(5, 5),
)
def driving_home(lines: list[Line], *panels: Axes) -> None:
    """Sutton & Barto, Example 6.1 and Figure 6.1, with α = 1. From the first guesses (grey), Monte
    Carlo moves each prediction to the outcome, and TD(0) moves it to the next prediction."""
    before = ELAPSED + np.append(FIRST_GUESSES, 0)
    for line, axes in zip(lines, panels, strict=False):
        axes.plot(PLACES, before, "o-", color="0.55")
        line.plot(axes, range(6), marker="o")
        arrow = {"arrowstyle": "-|>", "color": line.colour, "shrinkA": 4, "shrinkB": 4}
        for place in np.flatnonzero(np.abs(line.mean - before) > 0.5).tolist():
            axes.annotate("", (place, line.mean[place]), (place, before[place]), arrowprops=arrow)
        axes.set(ylabel="predicted total minutes")


def estimates(learn: Proxy, rng: Generator, n_episodes: int) -> Table:
    v: Table = learn(walks(rng, n_episodes), np.full(5, 0.5), gamma=1.0, step_size=constant(0.1))
    return v


@figure(
    "TD(0) on the random walk",
    Curve("after 1 episode", estimates, checks.td0, n_episodes=1, colour=BLUES[0]),
    Curve("after 10", estimates, checks.td0, n_episodes=10, colour=BLUES[1]),
    Curve("after 100", estimates, checks.td0, n_episodes=100, colour=BLUES[2]),
    runs=40,
)
def walk_values(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Example 6.2, with α = 0.1. Values spread inward from the two ends, toward
    the true ones (dashed)."""
    axes.plot(list("ABCDE"), WALK_VALUES, "--", color="0.4", linewidth=1)
    for line in lines:
        line.plot(axes, range(5), marker="o")
    axes.set(xlabel="state", ylabel="estimated value")


def rms(v: Table) -> float:
    return float(np.sqrt(np.mean((v - WALK_VALUES) ** 2)))


EPISODES = [0, 5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90, 100]


def online_errors(learn: Proxy, rng: Generator, alpha: float) -> list[float]:
    data, values = walks(rng, EPISODES[-1]), [np.full(5, 0.5)]
    for start, stop in pairwise(EPISODES):
        values.append(learn(data[start:stop], values[-1], gamma=1.0, step_size=constant(alpha)))
    return list(map(rms, values))


@figure(
    "TD(0) against Monte Carlo",
    *(
        Curve(f"{name}, α = {alpha}", online_errors, exercise, alpha=alpha, colour=colours[shade])
        for shade in range(3)
        for name, exercise, alpha, colours in [
            ("TD", checks.td0, [0.05, 0.1, 0.15][shade], BLUES),
            ("MC", checks.incremental_mc, [0.01, 0.02, 0.04][shade], REDS),
        ]
    ),
    runs=200,
)
def walk_error(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Example 6.2: the random walk. Larger steps learn sooner but are noisier."""
    for line in lines:
        line.plot(axes, EPISODES)
    axes.set(xlabel="episodes", ylabel="RMS error over the states", xlim=(0, 100), ylim=(0, None))


BATCHES = [3, 6, 10, 15, 25, 40, 65, 100]


def batch_errors(learn: Proxy, rng: Generator) -> list[float]:
    data, values = walks(rng, BATCHES[-1]), [np.full(5, 0.5)]
    for size in BATCHES:
        # A safe step that is large enough, from the last answer, to settle in few passes.
        visits = np.bincount([step.state for episode in data[:size] for step in episode])
        values.append(
            learn(data[:size], values[-1], gamma=1.0, alpha=1 / visits.max(), n_passes=30)
        )
    return list(map(rms, values[1:]))


@figure(
    "Batch TD(0) against batch Monte Carlo",
    Curve("batch TD(0)", batch_errors, checks.batch_td),
    Curve("batch Monte Carlo", batch_errors, checks.batch_mc),
    runs=100,
)
def batch(lines: list[Line], axes: Axes) -> None:
    """Sutton & Barto, Figure 6.2. Monte Carlo fits the random walk's returns best, yet TD(0) comes
    closer to the true values."""
    for line in lines:
        line.plot(axes, BATCHES, marker="o")
    axes.set(xlabel="episodes in the batch", ylabel="RMS error over the states", ylim=(0, None))


SAMPLES, COPIES = [1, 2, 4, 8, 16], 100


def moments(estimate: Proxy, summarise: Proxy, rng: Generator, online: bool = False) -> Table:
    """Each copy of the looping state gives an estimate of its own, so one call makes many."""
    rows = []
    for count in SAMPLES:
        data = [episode for _ in range(count) for episode in loops(rng, COPIES)]
        if online:
            v = estimate(data, np.zeros(COPIES), gamma=1.0, step_size=decaying(1, 0.6))
        else:
            v = estimate(data, n_states=COPIES, gamma=1.0)
        rows.append(np.ravel(summarise(v.reshape(COPIES, 1), np.array([4.0]))))
    return np.transpose(rows)


@figure(
    "Bias, variance and mean squared error",
    Curve(
        "TD(0) from 0, shrinking steps", moments, checks.td0, checks.bias_variance_mse, online=True
    ),
    Curve("first-visit Monte Carlo", moments, checks.first_visit_mc, checks.bias_variance_mse),
    Curve("every-visit Monte Carlo", moments, checks.every_visit_mc, checks.bias_variance_mse),
    runs=40,
    widths=(3.5, 3.5, 3.5),
)
def bias_variance(lines: list[Line], *panels: Axes) -> None:
    """One state pays 1 a step and ends with chance 1/4, so it is worth 4. Only first-visit Monte
    Carlo is unbiased, but early on it has the largest error. A run makes 100 estimates."""
    panels[0].axhline(0, color="0.4", linestyle="--", linewidth=1)
    for row, axes in enumerate(panels):
        axes.set(title=["Bias", "Variance", "Mean squared error"][row], xlabel="episodes")
        for line in lines:
            line.plot(axes, range(len(SAMPLES)), row, marker="o")
        axes.set_xticks(range(len(SAMPLES)), map(str, SAMPLES))
