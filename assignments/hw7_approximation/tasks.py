"""The judges of homework 7's tasks. They use closed forms, so they hold no exercise."""

import numpy as np
from numpy.random import Generator

from assignments.cases import fraction
from autograder.authoring import Miss, Proxy, numbers
from shared import Table


def spills_as_asked(solve: Proxy, rng: Generator) -> None:
    """Makes an update in each state move the others by the given shares."""
    for n_states in 2, 3, 3, 4, 4, 5:
        tenths = np.triu(rng.integers(10 // (n_states - 1) + 1, size=(n_states, n_states)), 1)
        spill = (tenths + tenths.T) / 10 + np.eye(n_states)
        x = numbers(solve(spill), "The features", (n_states, None), 0, 1, whole=True)
        got = np.inner(x, x) / 10
        if not np.allclose(got, spill):
            raise Miss(f"With these features, the shares are {got.tolist()}.")


def growth(counts: Table, x: Table, gamma: float) -> float:
    return float(x @ counts @ x * gamma - counts.sum(axis=1) @ x**2)


def diverges(solve: Proxy, rng: Generator) -> None:
    """Makes semi-gradient TD(0) diverge on the given steps, however small its step size."""
    for n_states in 2, 3, 3, 4, 4, 5, 6:
        counts = rng.integers(3, size=(n_states, n_states)) + np.roll(np.eye(n_states), 1, 1)
        # Features are drawn first, and steps added until they diverge, so that some do.
        known, gamma = rng.permutation(n_states) + 1.0, fraction(rng, 0.85, 0.99)
        while growth(counts, known, gamma) < 0.1:
            counts[rng.choice(np.flatnonzero(known <= 0.7 * n_states)), known.argmax()] += 1
        x = numbers(solve(counts.astype(int), gamma=gamma), "The features", (n_states,))
        rate = growth(counts, x, gamma)
        if not rate > 1e-12 * x @ x:
            raise Miss(
                f"With these features, a pass multiplies the weight by 1 {'+-'[rate < 0]} "
                f"{abs(rate):.4g} * alpha, so it does not grow while alpha is small."
            )
