"""The judges of homework 6's tasks. They use closed forms, so they hold no exercise."""

import numpy as np
from numpy.random import Generator

from assignments.cases import fraction
from autograder.authoring import Miss, Proxy, numbers
from shared import Table

MOST_STEPS = 20


def flips(solve: Proxy, rng: Generator) -> None:
    """Makes the first state's value rise for some lambdas and fall for others."""
    for n_lams in 2, 3, 3, 4, 5:
        lams = sorted((rng.choice(11, n_lams, replace=False) / 10).tolist())
        first, gamma = int(rng.integers(2)), fraction(rng, 0.6, 1)
        up, down = lams[first::2], lams[1 - first :: 2]
        rewards = numbers(solve(up=up, down=down, gamma=gamma), "The rewards", (None,), -1e9, 1e9)
        if not 1 <= len(rewards) <= MOST_STEPS:
            raise Miss(f"The episode has {len(rewards)} steps, and may have 1 to {MOST_STEPS}.")
        moved = {lam: float(np.polyval(rewards[::-1], lam * gamma)) for lam in lams}
        if any((move if lam in up else -move) < 1 - 1e-6 for lam, move in moved.items()):
            told = ", ".join(f"{move:.4g} with lam = {lam:g}" for lam, move in moved.items())
            raise Miss(f"With these rewards, the first state's value becomes {told}.")


def squared_errors(errors: Table, noise: float, gamma: float) -> Table:
    """Of the n-step return, for each n from 1."""
    fading = gamma ** (2 * np.arange(len(errors)))
    total: Table = noise**2 * fading.cumsum() + fading * (errors * gamma) ** 2
    return total


def suits_that_n(solve: Proxy, rng: Generator) -> None:
    """Makes the given n the one whose return has the least mean squared error."""
    solved = 0
    while solved < 6:
        errors = (rng.uniform(5, 40) * rng.uniform(0.4, 0.9, 8).cumprod()).round(2)
        # A noise is drawn first, so that the n can be had.
        gamma = fraction(rng, 0.8, 1)
        known = squared_errors(errors, rng.uniform(0.3, 4), gamma)
        n, (least, second) = int(known.argmin()) + 1, np.sort(known)[:2]
        if n in (1, len(errors)) or second < 1.001 * least:
            continue
        noise = float(numbers(solve(errors.tolist(), n=n, gamma=gamma), "The noise", low=0))
        got = squared_errors(errors, noise, gamma)
        if (got <= got[n - 1]).sum() > 1:
            told = ", ".join(f"{one:.4g}" for one in got)
            raise Miss(f"With this noise, the mean squared errors from n = 1 up are {told}.")
        solved += 1
