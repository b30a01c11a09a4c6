"""Random inputs for every homework.

The defaults are the easiest kind: positive numbers, and episodes that end where nothing can go
wrong. A check then turns on the one thing that it is about, so that one slip fails one check.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from shared import Episode, Step, Table

Numbers = Callable[[Generator, Any], Table]
GAMMAS = (1.0, 0.9, 0.5)  # for the cases worked by hand


def uniform(rng: Generator, low: float, high: float, shape: Any, digits: int) -> Table:
    """Rounded, so that a failing case is easy to read."""
    numbers: Table = rng.uniform(low, high, shape).round(digits)
    return numbers


def positive(rng: Generator, shape: Any) -> Table:
    return uniform(rng, 0.5, 5, shape, digits=2)


def negative(rng: Generator, shape: Any) -> Table:
    return -positive(rng, shape)


def mixed(rng: Generator, shape: Any) -> Table:
    return uniform(rng, -3, 3, shape, digits=2)


def fine(rng: Generator, shape: Any) -> Table:
    """Enough digits that ties are rare even in a long run."""
    return uniform(rng, -3, 3, shape, digits=5)


def coarse(rng: Generator, shape: Any) -> Table:
    """Zeros, and the same number again and again."""
    return np.asarray(rng.choice([-1.0, 0.0, 0.0, 1.0, 1.0, 2.0], shape))


def huge(rng: Generator, shape: Any) -> Table:
    """All of one sign, so that float32 loses nothing to cancellation."""
    return uniform(rng, 1e5, 3e5, shape, digits=2)


def abysmal(rng: Generator, shape: Any) -> Table:
    """Below any number that someone would write to mean minus infinity."""
    return uniform(rng, -3e12, -1e12, shape, digits=0)


def tiny(rng: Generator, shape: Any) -> Table:
    return uniform(rng, -9e-4, 9e-4, shape, digits=7)


def zeros(rng: Generator, shape: Any) -> Table:
    """So that there is nothing to learn, and a first sweep changes nothing."""
    return np.zeros(shape)


SCALES = (huge, abysmal, tiny)


def between(rng: Generator, low: int, high: int) -> int:
    """Both ends included."""
    return int(rng.integers(low, high + 1))


def fraction(rng: Generator, low: float = 0.3, high: float = 0.85) -> float:
    """A discount or a step size that is nobody's default, and never its own complement."""
    value = round(float(rng.uniform(low, high)), 2)
    return 0.47 if value == 0.5 else value


def chances(rng: Generator, shape: tuple[int, ...], zeros: bool = False) -> Table:
    """Uneven probabilities along the last axis, in twentieths."""
    n = shape[-1]
    least = 0 if zeros else 1
    weights = rng.dirichlet(np.full(n, 0.4 if zeros else 1.5), shape[:-1])
    table: Table = (rng.multinomial(20 - least * n, weights) + least) / 20
    return table


def certain(rng: Generator, n_states: int, n_actions: int) -> Table:
    """A deterministic policy."""
    return np.eye(n_actions)[rng.integers(n_actions, size=n_states)]


def episodes(
    rng: Generator,
    n_states: int,
    n_actions: int = 2,
    *,
    count: int = 3,
    length: tuple[int, int] = (3, 6),
    numbers: Numbers = positive,
    terminal: int | None = None,
    cut: float = 0.0,
) -> list[Episode]:
    """Episodes that revisit states. The first passes through every state, if it is long enough.

    A share `cut` of them is cut short. The rest end in the state `terminal`, or in any.
    """
    made = []
    for number in range(count):
        steps = between(rng, *length)
        states = rng.integers(n_states, size=steps + 1).tolist()
        if number == 0 and steps > n_states:
            states[:n_states] = rng.permutation(n_states).tolist()
        ends = bool(rng.random() >= cut)
        if ends and terminal is not None:
            states[-1] = terminal
        actions, rewards = (
            rng.integers(n_actions, size=steps).tolist(),
            numbers(rng, steps).tolist(),
        )
        flags = [False] * (steps - 1) + [ends]
        made.append(list(map(Step, states, actions, rewards, states[1:], flags)))
    return made


def with_quiet_end(table: Table) -> Table:
    """The table with one more state, worth 0, for episodes to end in harmlessly."""
    return np.concatenate([table, np.zeros_like(table[:1])])
