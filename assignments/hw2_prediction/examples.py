"""The episodes of the lectures' examples."""

import numpy as np
from numpy.random import Generator

from shared import Episode, Step, rollouts

# Brunskill's rover goes s3, s2, s2, s1 and collects 1. State s1 has the index 0.
ROVER = [
    Step(2, 0, 0.0, 1, False),
    Step(1, 0, 0.0, 1, False),
    Step(1, 0, 0.0, 0, False),
    Step(0, 0, 1.0, 0, True),
]

# Sutton & Barto, Example 6.4. A is state 0 and B is state 1.
AB = [
    [Step(0, 0, 0.0, 1, False), Step(1, 0, 0.0, 1, True)],
    *([Step(1, 0, 1.0, 1, True)] for _ in range(6)),
    [Step(1, 0, 0.0, 1, True)],
]

# Sutton & Barto, Example 6.1. The rewards are the minutes that each leg of the way home takes.
DRIVE = [
    Step(leg, 0, float(minutes), min(leg + 1, 4), leg == 4)
    for leg, minutes in enumerate([5, 15, 10, 10, 3])
]
FIRST_GUESSES = np.array([30.0, 35.0, 15.0, 10.0, 3.0])

WALK_VALUES = np.arange(1, 6) / 6


def walks(rng: Generator, count: int) -> list[Episode]:
    """Random walks (Sutton & Barto, Example 6.2)."""
    from shared.envs import RandomWalk  # not at the top: exact checks need no Gymnasium

    return rollouts(RandomWalk(), np.full((5, 2), 0.5), count, rng)


def random_drives(rng: Generator, count: int) -> list[Episode]:
    from shared.envs import MarsRover

    return rollouts(MarsRover(slip=0.25), np.full((7, 2), 0.5), count, rng)


def resampled(rng: Generator, count: int) -> list[Episode]:
    return [AB[index] for index in rng.integers(len(AB), size=count)]


def loops(rng: Generator, count: int) -> list[Episode]:
    """One episode for each state, which pays 1 a step and ends with chance 1/4: it is worth 4."""
    return [
        [Step(state, 0, 1.0, state, time == length - 1) for time in range(length)]
        for state, length in enumerate(rng.geometric(1 / 4, count).tolist())
    ]
