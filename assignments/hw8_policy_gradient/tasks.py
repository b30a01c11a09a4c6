"""The judges of homework 8's tasks. They search a fine grid, and take no gradient."""

import numpy as np
from numpy.random import Generator

from assignments.cases import chances, uniform
from autograder.authoring import Miss, Proxy, numbers
from shared import Table

GRID = 0.0005


def best_chance(costs: Table) -> float:
    """Of going right, in the short corridor with these costs."""
    right = np.arange(GRID, 1, GRID)
    left = 1 - right
    visits = np.array([(1 + left) / (right * left), 1 / (right * left), 1 / right])
    return float(right[(costs @ visits).argmin()])


def prefers_that_chance(solve: Proxy, rng: Generator) -> None:
    """Makes the given chance of going right the best one in the corridor."""
    for percent in rng.permutation(range(52, 91))[:6].tolist():
        costs = numbers(solve(chance := percent / 100), "The costs", (3,), 1, 1000)
        if abs((best := best_chance(costs)) - chance) > 0.002 + GRID:
            raise Miss(f"With these costs, it is best to go right with chance {best:.4g}.")


def variances(policy: Table, rewards: Table, baselines: Table) -> Table:
    """The total over the gradient's entries, for each baseline."""
    squared_lengths = 1 - 2 * policy + policy @ policy
    mean = policy * (rewards - policy @ rewards)
    total: Table = (rewards - baselines[:, None]) ** 2 @ (policy * squared_lengths) - mean @ mean
    return total


def steadies_the_gradient(solve: Proxy, rng: Generator) -> None:
    """Chooses a baseline under which the gradient varies least."""
    solved = 0
    while solved < 6:
        n_actions = 3 + solved // 2
        policy, rewards = chances(rng, (n_actions,)), uniform(rng, 0, 10, n_actions, digits=1)
        least = variances(policy, rewards, np.linspace(0, 10, 2001)).min()
        usual = variances(policy, rewards, np.array([policy @ rewards]))[0]
        if least < 0.05 or usual < 1.05 * least:  # the mean reward would nearly do
            continue
        baseline = numbers(solve(policy, rewards), "The baseline")
        if (got := variances(policy, rewards, baseline[None])[0]) > 1.01 * least:
            raise Miss(
                f"With this baseline, the variance is {got:.4g}. The least possible is {least:.4g}."
            )
        solved += 1
