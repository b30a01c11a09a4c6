"""Scripted worlds for code that acts, and the replay checks that every such exercise gets."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from assignments.cases import (
    SCALES,
    Numbers,
    between,
    coarse,
    fine,
    fraction,
    mixed,
    negative,
    positive,
    with_quiet_end,
    zeros,
)
from autograder.authoring import Call, Exercise, Rng, call
from shared import Table
from shared.envs import Scripted

ENDINGS = ("terminated", "truncated", "both")


class Learner(NamedTuple):
    """What an exercise's signature is like, and any further keywords that it takes."""

    tables: int = 1
    bootstraps: bool = True  # it takes `alpha`, and is graded on truncated episodes too
    explores: bool = True  # it takes `epsilon`
    afterstates: bool = False
    extra: dict[str, Any] = {}  # noqa: RUF012

    def keywords(
        self, n_episodes: int, gamma: float, alpha: float, epsilon: float, rng: Any
    ) -> dict[str, Any]:
        given = {"n_episodes": n_episodes, "gamma": gamma, "alpha": alpha, "epsilon": epsilon}
        unused = ["alpha"] * (not self.bootstraps) + ["epsilon"] * (not self.explores)
        return (
            {key: value for key, value in given.items() if key not in unused}
            | self.extra
            | {"rng": rng}
        )


def path(rng: Generator, n_states: int, steps: int, loops: bool) -> list[int]:
    """Without `loops` no state follows itself, so that it cannot matter whether the next action
    is chosen before or after the update."""
    jumps = rng.integers(0 if loops else 1, n_states, size=steps + 1)
    states: list[int] = ((rng.integers(n_states) + np.cumsum(jumps)) % n_states).tolist()
    return states


def legal_moves(rng: Generator, n_states: int, n_legal: int, shared: bool) -> list[dict[int, int]]:
    """`n_legal` of `n_legal + 2` actions in each state. With `shared`, afterstates recur."""
    pool = n_legal + 1 if shared else n_states * n_legal
    order = rng.permutation(pool).reshape(-1, n_legal).tolist() if not shared else []
    return [
        dict(
            zip(
                rng.permutation(n_legal + 2)[:n_legal].tolist(),
                rng.permutation(pool)[:n_legal].tolist() if shared else order[state],
                strict=True,
            )
        )
        for state in range(n_states)
    ]


def scripted(
    learner: Learner,
    rng: Generator,
    lengths: Sequence[int],
    *,
    n_states: int = 2,
    n_actions: int = 2,
    gamma: float = 1.0,
    alpha: float | None = None,
    epsilon: float = 0.8,
    values: Numbers = positive,
    rewards: Numbers | None = None,
    endings: Sequence[str] = (),
) -> Call:
    """One call on a random script. Without `endings`, episodes terminate in a state worth 0."""
    quiet = not endings and learner.bootstraps
    scripts = []
    for steps in lengths:
        states = path(rng, n_states, steps, loops=epsilon > 0 or not learner.bootstraps)
        ending = str(rng.choice(endings)) if endings and learner.bootstraps else "terminated"
        scripts.append(
            (
                [*states[:-1], n_states] if quiet else states,
                (rewards or values)(rng, steps).tolist(),
                ending,
            )
        )
    shape: tuple[int, ...] = (n_states, n_actions)
    options: dict[str, Any] = {}
    if learner.afterstates:
        moves = legal_moves(rng, n_states, n_actions, shared=epsilon > 0)
        shape = (1 + max(max(legal.values()) for legal in moves),)
        options["moves"] = [*moves, {0: shape[0]}] if quiet else moves
    tables = [values(rng, shape) for _ in range(learner.tables)]
    return call(
        Scripted(n_states + quiet, n_actions + 2 * learner.afterstates, scripts, **options),
        *(map(with_quiet_end, tables) if quiet else tables),
        **learner.keywords(len(scripts), gamma, alpha or fraction(rng, 0.2, 0.8), epsilon, Rng(0)),
    )


def tied(rng: Generator, shape: Any) -> Table:
    """Rows whose two best values tie, away from 0."""
    table = positive(rng, shape)
    if table.ndim == 1:
        return np.where(rng.random(shape) < 0.7, table.max(), table)
    for row in table:
        row[rng.permutation(len(row))[:2]] = row.max()
    return table


def zero_is_best(rng: Generator, shape: Any) -> Table:
    table = negative(rng, shape)
    table -= table.max(axis=-1, keepdims=True)
    return table


def replay_checks(exercise: Exercise, learner: Learner, claim: str) -> None:
    """Short scripts keep every path through them listable, for the handout's answer key."""

    def short(rng: Generator, **options: Any) -> Call:
        if not learner.bootstraps:
            lengths = [3, 2] if learner.explores else [3, 1, 2]
            return scripted(learner, rng, lengths, **options)
        n_actions = between(rng, 2, 3)
        steps = 7 - n_actions - learner.tables
        lengths = [steps] if steps < 4 or rng.random() < 0.5 else [2, 2]
        return scripted(learner, rng, lengths, n_actions=n_actions, **options)

    def basics(rng: Generator) -> Call:
        return short(rng)

    basics.__doc__ = claim
    exercise.random(3, rounds=8, repeats=4)(basics)

    @exercise.random(2, rounds=4, repeats=2)
    def discount(rng: Generator) -> Call:
        """Discounts by gamma."""
        return short(rng, gamma=fraction(rng))

    @exercise.random(1, rounds=8, repeats=2)
    def greedy(rng: Generator) -> Call:
        """When it does not explore, it acts greedily in the table as it now stands."""
        lengths = [4, 4, 2] if learner.tables == 1 else [3, 3]
        # Losses keep knocking the best action off its place.
        return scripted(
            learner,
            rng,
            lengths,
            n_actions=3 if learner.explores else 2,
            epsilon=0.0,
            rewards=lambda rng, n: 2 * negative(rng, n),
        )

    if learner.bootstraps:

        @exercise.random(1, rounds=4, repeats=2)
        def termination(rng: Generator) -> Iterator[Call]:
            """Does not look past a terminated step, even one that is truncated too."""
            for ending in ("terminated", "both"):
                yield short(rng, endings=[ending])

        @exercise.random(1, rounds=5, repeats=4)
        def truncation(rng: Generator) -> Call:
            """Ends the episode at a truncation, but still looks ahead."""
            return scripted(learner, rng, [2, 1], endings=["truncated"])

    @exercise.random(1, rounds=1, repeats=3)
    def extremes(rng: Generator) -> Iterator[Call]:
        """Handles losses, ties, huge and tiny values, and the ends of each parameter's range."""
        anywhere: dict[str, Any] = {"gamma": fraction(rng), "endings": ENDINGS}
        for numbers in (negative, negative, mixed, *SCALES):
            yield short(rng, values=numbers, **anywhere)
            yield scripted(
                learner, rng, [2, 2], n_actions=3, epsilon=0.0, values=numbers, **anywhere
            )
        for _ in range(3):
            yield scripted(learner, rng, [2], n_actions=3, values=tied, epsilon=0.4, **anywhere)
            yield short(rng, rewards=coarse, **anywhere)
        yield scripted(learner, rng, [2], n_actions=3, values=zero_is_best, **anywhere)
        yield scripted(learner, rng, [2], values=zeros, **anywhere)
        yield short(rng, gamma=0.0, endings=ENDINGS)
        yield short(rng, alpha=1.0, epsilon=1.0, **anywhere)

    @exercise.random(1, rounds=1, view=None if learner.tables == 1 else np.add)
    def long_runs(rng: Generator) -> Iterator[Call]:
        """Stays right over hundreds of episodes."""
        if learner.tables > 1:
            yield from (
                without_revisits(learner, rng, steps, epsilon)
                for steps, epsilon in ((4, 0.0), (400, 0.3))
            )
            return
        options: dict[str, Any] = {"n_states": 3, "n_actions": 3, "gamma": 0.9, "values": fine}
        few = [3] * 40 if learner.explores else [40, 40]
        yield scripted(learner, rng, few, epsilon=0.0, endings=ENDINGS, **options)
        # A small step keeps the early episodes in sight. No truncation: it could hide a draw.
        many = [*rng.integers(1, 3, size=520).tolist(), 150]
        yield scripted(
            learner, rng, many, alpha=0.02, epsilon=0.3, endings=["terminated", "both"], **options
        )


def without_revisits(
    learner: Learner, rng: Generator, steps: int, epsilon: float, rewards: Numbers = fine
) -> Call:
    """Equal tables and a new state at every step. Whichever table each coin picks, their sum is
    then the same, and the table that changed shows how the coin fell."""
    q = np.array([rng.permutation(3) for _ in range(steps)]) + np.round(
        rng.uniform(-2, -1.5, (steps, 3)), 2
    )
    scripts = [
        ([start, start + 1, start], rewards(rng, 2).tolist(), "terminated")
        for start in range(0, steps, 2)
    ]
    keywords = learner.keywords(len(scripts), 0.9, 0.4, epsilon, Rng(0))
    return call(Scripted(steps, 3, scripts), q, q, **keywords)
