"""Checks of how often the bandit algorithms pull each arm.

The rewards are chosen so that nothing is learned, and the right chances are then known at every
pull. Settings are the same in every run, so that the counts of a known mistake are comparable.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.hw3_control.frequencies import choice_counts
from assignments.hw5_exploration.scripts import bandit
from autograder.authoring import Count, Proxy, count, repeats
from shared import Table, constant
from shared.envs import Env, Recorder


def arms_pulled(learn: Proxy, world: Env, *tables: Table, **settings: Any) -> Table:
    env = Recorder(world)
    learn(env, *tables, **settings)
    return np.array([step.action for episode in env.episodes for step in episode])


def exploration(learn: Proxy, rng: Generator) -> Iterator[Count]:
    """Explores with probability epsilon, evenly and independently, from start to finish."""

    def pulled(ranks: list[int], epsilon: float, pulls: int) -> Table:
        q = 1.5 - np.array(ranks)  # and each arm pays just that
        env = bandit(len(q), np.zeros(pulls), bonus=q)
        return arms_pulled(learn, env, q, epsilon=epsilon, step_size=constant(1e-5), rng=rng)

    for ranks, epsilon, pulls in (([2, 0, 3, 1], 0.6, 3000), ([1, 2, 0], 0.15, 1500)):
        arms = pulled(ranks, epsilon, pulls)
        yield from choice_counts(arms, np.tile(ranks, (pulls, 1)), len(ranks), epsilon)
    twice = np.concatenate([pulled([0, 5, 4, 3, 2, 1], 1.0, 80) for _ in range(2)])
    yield repeats("Two runs with different rng made the same long series of pulls", twice, 1 / 6)
    yield count("With epsilon = 1 and 6 arms, it pulled one of the last two", twice >= 4, 1 / 3)


def softmax_chances(learn: Proxy, rng: Generator) -> Iterator[Count]:
    """Draws each arm with its softmax probability, afresh, from the current preferences."""

    def pulled(h: Table, rewards: Table, alpha: float) -> Table:
        return arms_pulled(learn, bandit(len(h), rewards), h, alpha=alpha, baseline=False, rng=rng)

    pi = np.array([0.25, 0.05, 0.6, 0.1])
    arms = pulled(np.log(pi) + 1, np.zeros(3000), 1e-5)
    for arm, chance in enumerate(pi):
        yield count(f"Where pi[{arm}] is {chance}, it pulled arm {arm}", arms == arm, chance)
    for when, which in (
        ("early in the run", arms[:500]),
        ("late in the run", arms[1500:]),
        ("right after pulling it", arms[1:][arms[:-1] == 2]),
        ("right after pulling another", arms[1:][arms[:-1] != 2]),
    ):
        yield count(f"Where pi[2] is 0.6, it pulled arm 2 {when}", which == 2, 0.6)
    twice = np.concatenate([pulled(np.zeros(6), np.zeros(80), 1e-5) for _ in range(2)])
    yield repeats("Two runs with different rng made the same long series of pulls", twice, 1 / 6)
    # One reward of ln 4 parts two equal preferences by ln 4, so the odds become 4 to 1.
    first, *later = pulled(np.zeros(2), np.append(np.log(4), np.zeros(600)), 1.0)
    yield count("Once an arm's chance had risen to 0.8, it pulled it", np.equal(later, first), 0.8)
