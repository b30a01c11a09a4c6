"""The short corridor, and the features that homework 8's policies see."""

from collections.abc import Callable, Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from shared.envs.tabular import Outcome, Tabular
from shared.episodes import Table

AnyEnv = gym.Env[Any, int]  # its states need not be numbered
Features = Callable[[Any], Table]  # from a state to its vector of features


class ShortCorridor(Tabular):
    """Sutton & Barto, Example 13.1. Three cells lead to the goal, at -1 a step.

    Action 0 is left and 1 is right, but in the middle cell they are swapped.

    >>> env = ShortCorridor()
    >>> env.reset()[0], [env.step(action)[0] for action in (0, 1, 1, 1, 0)], env.step(1)[2]
    (0, [0, 1, 0, 1, 2], True)
    """

    n_states, n_actions = 3, 2

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        forward = action == (0 if state == 1 else 1)
        if forward and state == 2:
            return [Outcome(1, state, -1, True)]
        return [Outcome(1, state + 1 if forward else max(state - 1, 0), -1)]


def corridor_features(state: int) -> Table:
    """One feature that is always 1, so that all cells look alike."""
    return np.ones(1)


def pole_features(state: Table) -> Table:
    """For `CartPole-v1`: 1, the pole's scaled angle and spin, and the square of their sum.

    The sum says where the pole is heading. A policy needs its sign, and a value its size.
    """
    angle, spin = 5 * float(state[2]), float(state[3])
    return np.array([1.0, angle, spin, (angle + spin) ** 2 / 4])


def listed_features(state: int, rows: Sequence[Sequence[float]]) -> Table:
    """A state's own row. Fix the rows with `functools.partial`."""
    return np.array(rows[state], dtype=float)


def unit_features(state: int, n_states: int) -> Table:
    """1 at the state's index and 0 elsewhere, which makes the weights a table."""
    x = np.zeros(n_states)
    x[state] = 1.0
    return x
