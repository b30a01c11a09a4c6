"""The replay and counts checks of the two exercises that play their own episodes."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.cases import SCALES, between, fine, fraction, mixed, negative, zeros
from assignments.hw3_control.frequencies import exploration_check
from assignments.hw3_control.scripts import ENDINGS, Learner, scripted, tied
from assignments.hw6_multi_step.logged import ENDS_OF_RANGE
from autograder.authoring import Call, Count, Exercise, Proxy, call, count
from shared.envs import Scripted


def plain_settings(rng: Generator, keyword: str) -> dict[str, Any]:
    if keyword == "n":
        return {"n": between(rng, 2, 3)}
    return {"lam": fraction(rng), "replacing": False}


def script(
    rng: Generator,
    keyword: str,
    lengths: Sequence[int],
    settings: dict[str, Any] | None = None,
    **options: Any,
) -> Call:
    """One call on a random script. `settings` replace the plain `n`, `lam` or `replacing`."""
    if keyword == "lam":  # with larger steps, accumulated traces magnify float32's rounding
        options.setdefault("alpha", fraction(rng, 0.15, 0.4))
    learner = Learner(extra=plain_settings(rng, keyword) | (settings or {}))
    return scripted(learner, rng, lengths, **options)


def losses(rng: Generator, shape: Any) -> Any:
    """Large enough to keep knocking the best action off its place."""
    return 2 * negative(rng, shape)


def acting_checks(exercise: Exercise, keyword: str, claim: str, range_claim: str) -> None:
    """Short scripts keep every path through them listable, for the handout's answer key."""

    def basics(rng: Generator) -> Call:
        return script(rng, keyword, [5])

    basics.__doc__ = claim
    exercise.random(4, rounds=6, repeats=4)(basics)

    @exercise.random(2, rounds=4, repeats=2)
    def discount(rng: Generator) -> Call:
        """Discounts by gamma."""
        return script(rng, keyword, [4], gamma=fraction(rng))

    @exercise.random(1, rounds=8)
    def greedy(rng: Generator) -> Call:
        """When it does not explore, it acts greedily in the table as it now stands."""
        return script(rng, keyword, [10], n_actions=3, epsilon=0.0, rewards=losses)

    @exercise.random(1, rounds=3, repeats=2)
    def termination(rng: Generator) -> Iterator[Call]:
        """Does not look past a terminated step, even one that is truncated too."""
        for ending in ("terminated", "both"):
            yield script(rng, keyword, [3], endings=[ending])

    @exercise.random(1, rounds=4, repeats=3)
    def truncation(rng: Generator) -> Iterator[Call]:
        """Ends the episode at a truncation, but still looks ahead."""
        for gamma in (1.0, fraction(rng)):
            yield script(rng, keyword, [3], gamma=gamma, endings=["truncated"])

    @exercise.random(1, rounds=3, repeats=2)
    def several_episodes(rng: Generator) -> Iterator[Call]:
        """Carries the table from one episode to the next, and nothing else."""
        yield script(rng, keyword, [2, 1, 2])
        yield script(rng, keyword, [3, 3], epsilon=0.0, endings=["truncated"])

    def whole_range(rng: Generator) -> Iterator[Call]:
        for value in ENDS_OF_RANGE[keyword]:
            yield script(rng, keyword, [4], {keyword: value})

    whole_range.__doc__ = range_claim
    exercise.random(1, rounds=2, repeats=2)(whole_range)

    if keyword == "lam":

        @exercise.random(2, rounds=4, repeats=3)
        def replacing_traces(rng: Generator) -> Call:
            """With `replacing`, sets the played pair's trace to 1, and clears no other."""
            return script(rng, keyword, [5], {"replacing": True})

    @exercise.random(1, rounds=1, repeats=2)
    def extremes(rng: Generator) -> Iterator[Call]:
        """Handles losses, ties, huge and tiny values, and no episodes at all."""
        anywhere: dict[str, Any] = {"gamma": fraction(rng), "endings": ENDINGS}
        for numbers in (negative, mixed):
            yield script(rng, keyword, [3], n_actions=3, values=numbers, **anywhere)
        for numbers in (negative, *SCALES):  # a small step, so that no huge value comes near 0
            options: dict[str, Any] = anywhere | {"n_actions": 3, "epsilon": 0.0, "alpha": 0.06}
            yield script(rng, keyword, [4, 2], values=numbers, **options)
        yield script(rng, keyword, [2], n_actions=3, values=tied, epsilon=0.4, **anywhere)
        yield script(rng, keyword, [2], values=zeros, **anywhere)
        yield script(rng, keyword, [3], gamma=0.0, endings=ENDINGS)
        yield script(rng, keyword, [3], alpha=1.0, epsilon=1.0, **anywhere)
        made = script(rng, keyword, [1])
        yield call(*made.args, **made.kwargs | {"n_episodes": 0})

    @exercise.random(1, rounds=1)
    def long_runs(rng: Generator) -> Iterator[Call]:
        """Stays right over long episodes, and over hundreds of them."""
        options: dict[str, Any] = {"n_actions": 3, "gamma": 0.9, "values": fine}
        far = {"n": 12} if keyword == "n" else {"lam": 0.9, "replacing": True}
        yield script(rng, keyword, [40, 40], far, n_states=20, epsilon=0.0, **options)
        # A small step keeps the early episodes in sight. No truncation: it could hide a draw.
        many = [*rng.integers(1, 3, size=520).tolist(), 150]
        options |= {"alpha": 0.02, "epsilon": 0.3, "endings": ["terminated", "both"]}
        yield script(rng, keyword, many, n_states=3, **options)

    fixed: dict[str, Any] = {"n": 2} if keyword == "n" else {"lam": 0.6, "replacing": False}
    exploration_check(exercise, Learner(extra=fixed))

    @exercise.counts(1)
    def never_played(learn: Proxy, rng: Generator) -> Iterator[Count]:
        """After a truncation, still draws the next action epsilon-greedily."""
        size = 300  # with alpha = 1 and no reward, a state's new value is that of the action drawn
        q = np.vstack([np.tile([-1.0, -2.0, -3.0], (size, 1)), [0.0, 2.0, 1.0]])
        env = Scripted(size + 1, 3, [([state, size], [0.0], "truncated") for state in range(size)])
        q = learn(env, q, n_episodes=size, gamma=1.0, alpha=1.0, epsilon=0.6, **fixed, rng=rng)
        best = q[:size].max(axis=1) > 1.5
        yield count("With epsilon = 0.6 and 3 actions, the target used the greedy one", best, 0.6)
