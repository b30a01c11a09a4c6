"""Random cases for homework 5: scripted bandits, a model's history, and Dyna-Q's episodes."""

from collections.abc import Sequence
from math import log, sqrt
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.cases import Numbers, between, fraction, mixed, positive
from assignments.hw3_control.scripts import Learner, scripted
from autograder.authoring import Call, Rng, call
from shared import Sampler, StepSize, Table, constant
from shared.envs import Scripted


def sampler(rng: Generator) -> Sampler:
    return Sampler(between(rng, 0, 10**6))


def bandit(
    n_arms: int, rewards: Table | list[float], ending: str = "both", bonus: Table | None = None
) -> Scripted:
    """Pays `rewards` in order, whichever arms are pulled, and `bonus[arm]` on top.

    By default it ends with both flags, so that only the check about endings sees them.
    """
    script = [([0] * (len(rewards) + 1), np.asarray(rewards).tolist(), ending)]
    if bonus is None:
        return Scripted(1, n_arms, script)
    return Scripted(1, n_arms, script, bonus=[bonus.tolist()])


def estimating(
    rng: Generator,
    n_arms: int,
    pulls: int,
    *,
    epsilon: float = 0.8,
    step_size: StepSize | None = None,
    values: Numbers = positive,
    rewards: Numbers | None = None,
    ending: str = "both",
) -> Call:
    """A call of `epsilon_greedy_bandit`."""
    env = bandit(n_arms, (rewards or values)(rng, pulls), ending)
    step_size = step_size or constant(fraction(rng))
    return call(env, values(rng, n_arms), epsilon=epsilon, step_size=step_size, rng=Rng(0))


def bounding(n_arms: int, rewards: Table | list[float], c: float, ending: str = "both") -> Call:
    """A call of `ucb_bandit`."""
    return call(bandit(n_arms, rewards, ending), n_actions=n_arms, c=c, rng=Rng(0))


def close_call(rng: Generator, margin: float) -> Call:
    """The last pull is between an arm pulled n times and one pulled once.

    The first leads in its mean by `1 + margin` times what the second leads in its bonus. Random
    rewards seldom come so close that a small error in the bonus changes the choice.
    """
    c, n, second = fraction(rng, 1.2, 3), between(rng, 2, 3), fraction(rng, 1, 3)
    lead = c * sqrt(log(n + 2)) * (1 - 1 / sqrt(n)) * (1 + margin)
    early = [second + c] * (n - 1)  # enough to stay ahead until then
    tipping = n * (second + lead) - sum(early)
    return bounding(2, np.round([early[0], second, *early[1:], tipping, 1.0], 3), c)


def preferring(
    rng: Generator,
    n_arms: int,
    pulls: int,
    *,
    baseline: bool,
    alpha: float | None = None,
    centre: float = 0.0,
    rewards: Numbers = positive,
    ending: str = "both",
) -> Call:
    """A call of `gradient_bandit`, with preferences near `centre`."""
    env, h = bandit(n_arms, rewards(rng, pulls), ending), centre + mixed(rng, n_arms) / 3
    return call(env, h.round(2), alpha=alpha or fraction(rng), baseline=baseline, rng=Rng(0))


def believing(
    rng: Generator,
    n_arms: int,
    pulls: int,
    *,
    priors: Sequence[float] = (1.0,),
    chance: float = 0.5,
    ending: str = "both",
) -> Call:
    """A call of `thompson_sampling`. Each number of the prior is one of `priors`."""
    env = bandit(n_arms, 1.0 * (rng.random(pulls) < chance), ending)
    a, b = rng.choice(priors, (2, n_arms))
    return call(env, a, b, sampler=sampler(rng))


def recorded(rng: Generator, made: Call, pairs: Sequence[Sequence[int]], ends: float = 0.0) -> Call:
    """`made`, and then a step recorded for each pair. A share `ends` of them is terminated."""
    for state, action in pairs:
        reward, terminated = float(mixed(rng, 1)[0]), bool(rng.random() < ends)
        made = made.then("record", state, action, reward, between(rng, 0, 7), terminated)
    return made


def different_pairs(rng: Generator, n: int, n_states: int = 3) -> list[tuple[int, int]]:
    """More pairs than states, if `n > n_states`, so that some state has several actions."""
    return [divmod(index, 3) for index in rng.permutation(3 * n_states)[:n].tolist()]


def planning(rng: Generator, lengths: Sequence[int], n_planning: int = 2, **options: Any) -> Call:
    """A call of `dyna_q`. The options are those of homework 3's scripts."""
    learner = Learner(extra={"n_planning": n_planning, "sampler": sampler(rng)})
    return scripted(learner, rng, lengths, **options)
