"""Checks of how often Sarsa explores, and of how a replay buffer draws."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from assignments.hw3_control.frequencies import choice_counts
from assignments.hw7_approximation.inputs import holding, numbered, rows
from autograder.authoring import Count, Proxy, count, repeats
from shared import Step, Table
from shared.envs import Recorder, Scripted
from shared.envs.approximate import aggregated


def still_run(
    learn: Proxy, rng: Generator, lengths: Sequence[int], ranks: Sequence[int], epsilon: float
) -> Table:
    """The actions played in one state, where each pays its own value and so nothing is learned."""
    values = 1.5 - np.array(ranks)
    scripts = [([0] * (steps + 1), [0.0] * steps, "terminated") for steps in lengths]
    env = Recorder(Scripted(1, len(ranks), scripts, bonus=[values.tolist()]))
    settings = {"n_episodes": len(lengths), "gamma": 0.0, "alpha": 1e-5, "epsilon": epsilon}
    learn(env, np.column_stack([values, values]), rows([[0.5, 0.5]]), **settings, rng=rng)
    return np.array([step.action for episode in env.episodes for step in episode])


def exploration(learn: Proxy, rng: Generator) -> Iterator[Count]:
    """Explores with probability epsilon, evenly and independently, from start to finish."""
    for lengths, ranks, epsilon in (
        ([2] * 500 + [2000], [2, 0, 3, 1], 0.6),
        ([800], [1, 2, 0], 0.15),
    ):
        chosen = still_run(learn, rng, lengths, ranks, epsilon)
        yield from choice_counts(chosen, np.tile(ranks, (len(chosen), 1)), len(ranks), epsilon)
        if len(lengths) > 1:
            at = "With epsilon = 0.6 and 4 actions,"
            yield count(f"{at} it began an episode with the greedy one", chosen[:1000:2] == 1, 0.55)
    wild = np.concatenate([still_run(learn, rng, [2] * 40, range(6), 1.0) for _ in range(2)])
    yield repeats("Two runs with different rng made the same long series of choices", wild, 1 / 6)


def never_played(learn: Proxy, rng: Generator) -> Iterator[Count]:
    """After a truncation, still draws the next action epsilon-greedily."""
    n = 300  # with alpha = 1 and no reward, a state's new value is that of the action drawn
    w = np.vstack([np.tile([-1.0, -2.0, -3.0], (n, 1)), [0.0, 2.0, 1.0]]).T.copy()
    env = Scripted(n + 1, 3, [([state, n], [0.0], "truncated") for state in range(n)])
    features = partial(aggregated, n_states=n + 1, n_groups=n + 1)
    learned = learn(env, w, features, n_episodes=n, gamma=1.0, alpha=1.0, epsilon=0.6, rng=rng)
    greedy = learned[:, :n].max(axis=0) > 1.5
    yield count("With epsilon = 0.6 and 3 actions, the target used the greedy one", greedy, 0.6)


def batches(buffer: Proxy, rng: Generator, capacity: int, added: int, sizes: list[int]) -> Table:
    """The age of each step drawn, from 0 for the newest, in one batch after another."""
    made = holding(capacity, [numbered(state) for state in range(added)])
    for size in sizes:
        made = made.then("sample", size, rng=rng)
    drawn = buffer.make(made)[added:]
    try:
        states = np.array(drawn, dtype=float).reshape(sum(sizes), len(Step._fields))[:, 0]
    except (TypeError, ValueError):  # what it drew are not so many steps, so none of them counts
        return np.full(sum(sizes), -1)
    return np.asarray(added - 1 - np.nan_to_num(states).clip(-1, added).astype(int))


def evenly(buffer: Proxy, rng: Generator) -> Iterator[Count]:
    """Draws every step that it holds equally often, independently, and with replacement."""
    # No count takes two steps of one batch as two tries, so that a mistake's counts are repeatable.
    for capacity, added in ((4, 6), (9, 5)):
        held = min(capacity, added)
        at, each = f"Holding {held} steps of {capacity},", 1 / held
        first, second, last = batches(buffer, rng, capacity, added, [3] * 400).reshape(-1, 3).T
        for age in range(held):
            which = f"the one added {age} before the newest"
            yield count(f"{at} a batch began with {which}", first == age, each)
            yield count(f"{at} a batch ended with {which}", last == age, each)
        yield count(f"{at} a batch began with one step twice", first == second, each)
        yield count(f"{at} a batch began as the one before did", np.diff(first) == 0, each)
    twice = np.concatenate([batches(buffer, rng, 6, 6, [1] * 40) for _ in range(2)])
    yield repeats("The same long series of steps was drawn twice", twice, 1 / 6)
    ages = batches(buffer, rng, 200, 200, [1] * 200)
    yield count("Holding 200 steps, it drew one of the older half", ages >= 100, 1 / 2)
