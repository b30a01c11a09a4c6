"""Scripted worlds with features, and the replay checks that all three learners get."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.random import Generator

from assignments.cases import Numbers, between, coarse, fraction, mixed, uniform, zeros
from autograder.authoring import Call, Exercise, Rng, call
from shared import Table
from shared.envs import Scripted
from shared.envs.corridor import Features, listed_features

ENDINGS = ("terminated", "truncated", "both")
N_STATES = 3


class Learner(NamedTuple):
    """What an exercise's signature is like, and when it learns."""

    has_values: bool  # it takes `w`, and a step size for each set of weights
    bootstraps: bool = False

    def call(
        self,
        env: object,
        features: Features,
        theta: Table,
        w: Table,
        *,
        n_episodes: int,
        gamma: float,
        alpha: float,
        alpha_w: float,
        rng: Any,
    ) -> Call:
        """The call, without whatever this learner does not take."""
        weights = (theta, w) if self.has_values else (theta,)
        sizes = {"alpha_theta": alpha, "alpha_w": alpha_w} if self.has_values else {"alpha": alpha}
        return call(env, features, *weights, n_episodes=n_episodes, gamma=gamma, **sizes, rng=rng)


REINFORCE, BASELINE, CRITIC = Learner(False), Learner(True), Learner(True, bootstraps=True)


def small(rng: Generator, shape: Any) -> Table:
    """Of either sign and never 0. As weights or features, they leave every action a fair chance."""
    numbers: Table = uniform(rng, 0.2, 1, shape, digits=1) * rng.choice([-1, 1], shape)
    return numbers


def gains(rng: Generator, shape: Any) -> Table:
    return uniform(rng, 0.5, 3, shape, digits=1)


def losses(rng: Generator, shape: Any) -> Table:
    return -gains(rng, shape)


def hundreds(rng: Generator, shape: Any) -> Table:
    return uniform(rng, 100, 900, shape, digits=0)


def products(state: Table) -> Table:
    """25 features for CartPole. With so many, a report prefers to show a scripted case."""
    terms = np.array([1.0, *np.tanh(state.tolist())])
    return np.outer(terms, terms).ravel()


def scripted(
    learner: Learner,
    rng: Generator,
    lengths: Sequence[int],
    *,
    n_actions: int = 2,
    gamma: float = 1.0,
    alpha: float | None = None,
    alpha_w: float | None = None,
    weights: Numbers = small,
    rewards: Numbers = gains,
    endings: Sequence[str] = (),
    scale: int = 1,
) -> Call:
    """One call on a random script. Without `endings`, episodes terminate where features are 0.

    Features are multiplied by `scale`. Steps are small, since large ones would magnify the
    rounding of float32, and `theta` is never square, so that its axes cannot be confused.
    """
    n_features = 3 if n_actions == 2 else 2
    rows = (scale * small(rng, (N_STATES, n_features))).round(1).tolist()
    scripts = []
    for steps in lengths:
        states = rng.integers(N_STATES, size=steps + 1).tolist()
        ending = str(rng.choice(endings)) if endings else "terminated"
        last = states[-1] if endings else N_STATES
        scripts.append(([*states[:-1], last], rewards(rng, steps).tolist(), ending))
    return learner.call(
        Scripted(N_STATES + 1, n_actions, scripts),
        partial(listed_features, rows=[*rows, [0.0] * n_features]),
        weights(rng, (n_actions, n_features)) / scale,
        weights(rng, n_features) / scale,
        n_episodes=len(scripts),
        gamma=gamma,
        alpha=fraction(rng, 0.11, 0.24) if alpha is None else alpha,
        alpha_w=fraction(rng, 0.26, 0.4) if alpha_w is None else alpha_w,
        rng=Rng(0),
    )


def replay_checks(exercise: Exercise, learner: Learner, claim: str) -> None:
    """Short scripts keep every path through them listable, for the handout's answer key."""

    def short(rng: Generator, **options: Any) -> Call:
        lengths, n_actions = [([3], 2), ([2, 2], 2), ([2], 3)][between(rng, 0, 2)]
        return scripted(learner, rng, lengths, n_actions=n_actions, **options)

    def basics(rng: Generator) -> Iterator[Call]:
        yield scripted(learner, rng, [3])
        yield scripted(learner, rng, [2, 2])
        yield scripted(learner, rng, [2], n_actions=3)

    basics.__doc__ = claim
    exercise.random(4, rounds=3, repeats=2)(basics)

    @exercise.random(2, rounds=2, repeats=2)
    def discount(rng: Generator) -> Iterator[Call]:
        """Discounts by gamma, and weights the policy's update at step t by gamma**t."""
        for lengths in ([3], [2, 2]):
            yield scripted(learner, rng, lengths, gamma=fraction(rng))

    @exercise.random(1, rounds=2)
    def termination(rng: Generator) -> Iterator[Call]:
        """Does not look past a terminated step, even one that is truncated too."""
        for ending in ("terminated", "both"):
            yield short(rng, endings=[ending])

    def truncation(rng: Generator) -> Call:
        return scripted(learner, rng, [2, 1], endings=["truncated"])

    then = "but still looks ahead" if learner.bootstraps else "and uses only the rewards seen"
    truncation.__doc__ = f"Ends the episode at a truncation, {then}."
    exercise.random(1, rounds=3)(truncation)

    @exercise.random(1, rounds=1)
    def extremes(rng: Generator) -> Iterator[Call]:
        """Handles losses, zeros, large numbers, one action, no episodes, and gamma = 0."""
        anywhere: dict[str, Any] = {"gamma": fraction(rng), "endings": ENDINGS}
        for rewards in (losses, mixed, coarse, zeros):
            yield short(rng, rewards=rewards, **anywhere)
        yield short(rng, weights=zeros, **anywhere)
        yield short(rng, rewards=hundreds, alpha=0.001, alpha_w=0.002, **anywhere)
        yield short(rng, scale=10, alpha=0.001, alpha_w=0.002, **anywhere)
        yield short(rng, gamma=0.0, endings=ENDINGS)
        yield scripted(learner, rng, [2], n_actions=1, **anywhere)
        yield scripted(learner, rng, [1], n_actions=5, **anywhere)
        idle = short(rng)
        yield call(*idle.args, **idle.kwargs | {"n_episodes": 0})

    @exercise.random(1, rounds=1)
    def long_runs(rng: Generator) -> Iterator[Call]:
        """Stays right over a hundred episodes, and where the states are CartPole's arrays."""
        yield scripted(
            learner,
            rng,
            [*rng.integers(1, 3, size=120).tolist(), 120],
            n_actions=3,
            gamma=0.9,
            alpha=0.01,
            alpha_w=0.02,
            rewards=mixed,
            endings=ENDINGS,
        )
        # A handout cannot hold the real cart's luck, so it gets three scripted steps.
        script = Scripted(4, 2, [([0, 1, 2, 3], [1.0] * 3, "terminated")])
        places = partial(listed_features, rows=small(rng, (4, 4)).tolist())
        worlds = [
            (gymnasium.make("CartPole-v1", max_episode_steps=18), 3),
            (gymnasium.wrappers.TransformObservation(script, places, None), 1),
        ]
        for env, n_episodes in worlds:
            yield learner.call(
                env,
                products,
                small(rng, (2, 25)),
                small(rng, 25),
                n_episodes=n_episodes,
                gamma=0.9,
                alpha=0.01,
                alpha_w=0.02,
                rng=Rng(0),
            )
