"""Features, scripts and points for the checks of homework 7."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.cases import Numbers, between, fraction, positive, uniform, with_quiet_end
from autograder.authoring import Call, Rng, call
from shared import Episode, Step, Table, rollouts
from shared.envs import Scripted
from shared.envs.approximate import Features, LongWalk, row_of

CAR_LOW, CAR_HIGH = np.array([-1.2, -0.07]), np.array([0.6, 0.07])  # position and velocity


def rows(table: Any) -> Features:
    return partial(row_of, np.array(table, dtype=float))


def overlapping(rng: Generator, shape: Any) -> Table:
    """Features that every state shares, small enough that no update overshoots by much."""
    return uniform(rng, 0.1, 0.8, shape, digits=2)


def signed(rng: Generator, shape: Any) -> Table:
    return np.asarray(overlapping(rng, shape) * rng.choice([-1, 1], shape))


def one_hot(rng: Generator, shape: Any) -> Table:
    """With these, huge numbers of one sign never cancel, which float32 could not bear."""
    return np.asarray(np.eye(shape[1])[np.arange(shape[0]) % shape[1]])


def bumps(state: Table) -> Table:
    """Nine radial basis functions over the mountain car's states. They sum to 1."""
    place = 2 * (state - CAR_LOW) / (CAR_HIGH - CAR_LOW)
    heights = np.exp(-3 * (place[:, None] - np.arange(3)) ** 2)
    x = (heights[0][:, None] * heights[1]).ravel()
    return np.asarray(x / x.sum())


def walks(rng: Generator, count: int) -> list[Episode]:
    env = LongWalk()
    return rollouts(env, env.uniform_policy(), count, rng)


def scripted(
    rng: Generator,
    lengths: Sequence[int],
    *,
    n_actions: int = 2,
    size: int = 3,
    gamma: float = 1.0,
    alpha: float | None = None,
    epsilon: float = 0.8,
    kind: Numbers = overlapping,
    values: Numbers = positive,
    rewards: Numbers | None = None,
    endings: Sequence[str] = (),
) -> Call:
    """A call of Sarsa. Without `endings`, episodes terminate in a state whose features are 0."""
    n_states, scripts = 4, []
    for steps in lengths:
        states = rng.integers(n_states, size=steps + 1).tolist()
        if not endings:
            states[-1] = n_states
        ending = str(rng.choice(endings)) if endings else "terminated"
        scripts.append((states, (rewards or values)(rng, steps).tolist(), ending))
    table = kind(rng, (n_states, size))
    table = table if endings else with_quiet_end(table)
    return call(
        Scripted(len(table), n_actions, scripts),
        values(rng, (n_actions, size)),
        rows(table),
        n_episodes=len(scripts),
        gamma=gamma,
        alpha=alpha or fraction(rng, 0.2, 0.6),
        epsilon=epsilon,
        rng=Rng(0),
    )


def unrelated(
    rng: Generator, n: int, n_actions: int = 3, *, rewards: Numbers = positive, ends: float = 0.0
) -> list[Step]:
    """`n` steps among four states, as from a replay buffer. About a share `ends` is terminated."""
    states, next_states = rng.integers(4, size=(2, n)).tolist()
    actions, flags = rng.integers(n_actions, size=n).tolist(), (rng.random(n) < ends).tolist()
    return list(map(Step, states, actions, rewards(rng, n).tolist(), next_states, flags))


def numbered(state: int) -> Step:
    """A step that is known by its state."""
    return Step(state, 0, 1.0, state + 1, False)


def holding(capacity: int, steps: Sequence[Step]) -> Call:
    """A replay buffer to which the steps have been added."""
    made = call(capacity)
    for step in steps:
        made = made.then("add", step)
    return made


def clear_of_edges(
    rng: Generator, dimensions: int, tilings: int, tiles: int, *, from_zero: bool = False
) -> tuple[Call, list[Table]]:
    """A tile coder and three points, so far from every edge that rounding cannot move them over."""
    low = uniform(rng, -3, 3, dimensions, digits=1) * (not from_zero) + 0.0
    width = uniform(rng, 1, 6, dimensions, digits=1)
    strips = tilings * tiles  # every edge of every tiling lies between two strips
    places = rng.integers(strips, size=(3, dimensions)) + rng.uniform(0.25, 0.75, (3, dimensions))
    points = (low + width * places / strips).round(2 if strips <= 20 else 4)
    return call(low, (low + width).round(1), tilings=tilings, tiles=tiles), list(points)


def on_edges(rng: Generator, dimensions: int, beyond: int = 0) -> tuple[Call, list[Table]]:
    """A tile coder and points on edges, or up to `beyond` outside its box.

    Every size is a power of 2, so that the arithmetic is exact however it is ordered.
    """
    low, width = rng.integers(-4, 3, dimensions) * 1.0, rng.choice([2.0, 4.0, 8.0], dimensions)
    points = [low + width * rng.integers(8, size=dimensions) / 8, low, low + width]
    if beyond:
        points = [point + rng.integers(-beyond, beyond + 1, dimensions) for point in points]
    made = call(low, low + width, tilings=2 ** between(rng, 1, 2), tiles=2 ** between(rng, 1, 2))
    return made, points


def asked(method: str, coder: Call, points: Sequence[Table]) -> Call:
    for point in points:
        coder = coder.then(method, point)
    return coder
