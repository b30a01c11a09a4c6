"""Episodes logged by playing at random, and the true values to compare with."""

import numpy as np
from numpy.random import Generator

from shared import Episode, Table, rollouts
from shared.envs import MarsRover
from shared.envs.nineteen_walk import NineteenWalk

WALK_VALUES = np.arange(-9, 10) / 10
# The rover's target policy, and its value of going right from the start with gamma = 0.9.
MOSTLY_RIGHT, ROVER_VALUE = np.tile([0.25, 0.75], (7, 1)), 6.188821


def walks(rng: Generator, count: int, max_steps: int | None = None) -> list[Episode]:
    """Walks over 19 states (Sutton & Barto, Example 7.1)."""
    return rollouts(NineteenWalk(max_steps), np.full((19, 2), 0.5), count, rng)


def rms(v: Table) -> float:
    """The root of the mean squared error, over the walk's states."""
    return float(np.sqrt(np.mean((v - WALK_VALUES) ** 2)))


def toward(returns: Table, episode: Episode, v: Table, alpha: float) -> Table:
    """The updates of the off-line lambda-return algorithm (Sutton & Barto, section 12.1)."""
    values = v.tolist()
    for t, g in enumerate(returns.tolist()):
        state = episode[t].state
        values[state] += alpha * (g - values[state])
    return np.array(values)


def random_drives(rng: Generator, count: int) -> list[Episode]:
    return rollouts(MarsRover(), np.full((7, 2), 0.5), count, rng)
