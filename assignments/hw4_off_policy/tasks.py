"""The judges of homework 4's tasks. They sum over every possible episode, and sample none."""

import numpy as np
from numpy.random import Generator

from assignments.cases import between, chances, fraction, positive
from autograder.authoring import Miss, Proxy, numbers
from shared import Table


def is_wild(solve: Proxy, rng: Generator) -> None:
    """Gives ordinary importance sampling the variance that is asked for."""
    for _ in range(6):
        target, stay = fraction(rng, 0.6, 0.95), fraction(rng, 0.5, 0.9)
        wanted = 50.0 * between(rng, 1, 20)
        answer = solve(target=target, stay=stay, variance=wanted)
        behavior = float(numbers(answer, "The chance", low=1e-9, high=1 - 1e-9))
        # Each time round the loop multiplies an episode's part of the mean square by this.
        growth = stay * target**2 / behavior
        if growth >= 1:
            raise Miss("With this behaviour, the variance is infinite.")
        mean = target * (1 - stay) / (1 - target * stay)
        variance = growth * (1 - stay) / stay / (1 - growth) - mean**2
        if abs(variance / wanted - 1) > 0.01:
            raise Miss(f"With this behaviour, the variance is {variance:.5g}.")


def endings(policy: Table) -> Table:
    """The chance of stopping in each state, and then of going past them all."""
    return np.array(
        [policy[:state, 1].prod() * stop for state, stop in enumerate([*policy[:, 0], 1])]
    )


def is_calm(solve: Proxy, rng: Generator) -> None:
    """Makes a single episode enough for ordinary importance sampling."""
    for n_states in 1, 2, 3, 4, 5:
        target, rewards = chances(rng, (n_states, 2)), positive(rng, n_states + 1)
        behavior = numbers(solve(target, rewards), "The behaviour", (n_states, 2), 1e-12, 1)
        if not np.allclose(behavior.sum(axis=1), 1, rtol=0, atol=1e-5):
            raise Miss(f"Each row should sum to 1, but the sums are {behavior.sum(1).tolist()}.")
        value, often = endings(target) @ rewards, endings(behavior)
        estimates = endings(target) * rewards / often
        spread = np.sqrt(often @ (estimates - value) ** 2)
        if not spread <= 0.001 * value:
            raise Miss(
                f"With this behaviour, one episode's estimate is from {estimates.min():.5g} to "
                f"{estimates.max():.5g}. Its standard deviation is {spread / value:.2%} of the "
                "true value."
            )
