"""The random checks of the four exercises that are given their episodes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from assignments.cases import (
    SCALES,
    Numbers,
    between,
    certain,
    chances,
    coarse,
    episodes,
    fraction,
    mixed,
    negative,
    positive,
    with_quiet_end,
    zeros,
)
from autograder.authoring import Call, Exercise, call
from shared import Episode, Step, Table


def reach(rng: Generator, keyword: str) -> dict[str, Any]:
    """An `n` or a `lam` that is neither one step nor the whole episode."""
    return {"n": between(rng, 2, 4)} if keyword == "n" else {"lam": fraction(rng)}


ENDS_OF_RANGE = {"n": (1, 9, 1000), "lam": (0.0, 1.0)}


class Logged(NamedTuple):
    """What an exercise's signature is like."""

    keyword: str  # "n" or "lam"
    learns: bool = True  # it takes `alpha` and a list of episodes, and not just one
    off_policy: bool = False  # its table has actions, and it takes a target policy

    def given(self, rng: Generator, data: list[Episode], table: Table, **settings: Any) -> Call:
        """A call on these episodes. The settings that are left out are plain or random."""
        target = settings.pop("target", None)
        # With larger steps, accumulated traces overshoot and magnify float32's rounding.
        alpha = fraction(rng, 0.2, 0.8) if self.keyword == "n" else fraction(rng, 0.1, 0.35)
        keywords = {"gamma": 1.0, "alpha": alpha} | reach(rng, self.keyword) | settings
        if not self.learns:
            del keywords["alpha"]
            return call(data[0], table, **keywords)
        if self.off_policy:
            target = chances(rng, table.shape) if target is None else target
            return call(data, table, target, **keywords)
        return call(data, table, **keywords)

    def table(self, rng: Generator, numbers: Numbers, n_states: int, n_actions: int = 2) -> Table:
        return numbers(rng, (n_states, n_actions) if self.off_policy else n_states)

    def random(
        self,
        rng: Generator,
        numbers: Numbers = positive,
        *,
        n_states: int = 3,
        count: int = 1,
        length: tuple[int, int] = (5, 7),
        cut: float | None = None,
        **settings: Any,
    ) -> Call:
        """Without `cut`, the share that is cut short, episodes terminate in a state worth 0."""
        n_actions = between(rng, 2, 3)
        table = self.table(rng, numbers, n_states, n_actions)
        data = episodes(
            rng,
            n_states,
            n_actions,
            count=count if self.learns else 1,
            length=length,
            numbers=numbers,
            terminal=n_states if cut is None else None,
            cut=cut or 0.0,
        )
        return self.given(rng, data, with_quiet_end(table) if cut is None else table, **settings)


def straight(rng: Generator, length: int) -> Episode:
    """A new state at every step, and one reward at the end, which only a long reach brings back."""
    rewards = [0.0] * (length - 1) + [100 * float(positive(rng, 1)[0])]
    return [Step(t, 0, rewards[t], t + 1, t == length - 1) for t in range(length)]


def logged_checks(exercise: Exercise, kind: Logged, claim: str, range_claim: str) -> None:
    def basics(rng: Generator) -> Call:
        return kind.random(rng)

    basics.__doc__ = claim
    exercise.random(4, rounds=8)(basics)

    @exercise.random(2)
    def discount(rng: Generator) -> Call:
        """Discounts by gamma."""
        return kind.random(rng, gamma=fraction(rng))

    @exercise.random(1, rounds=4)
    def termination(rng: Generator) -> Call:
        """Does not look past a terminated step."""
        return kind.random(rng, cut=0.0)

    @exercise.random(1, rounds=4)
    def cut_short(rng: Generator) -> Iterator[Call]:
        """Still looks ahead from the end of an episode that was cut short."""
        yield kind.random(rng, cut=1.0)
        yield kind.random(rng, cut=1.0, gamma=fraction(rng))

    def whole_range(rng: Generator) -> Iterator[Call]:
        for value in ENDS_OF_RANGE[kind.keyword]:
            settings: dict[str, Any] = {kind.keyword: value}
            yield kind.random(rng, **settings)

    whole_range.__doc__ = range_claim
    exercise.random(1, rounds=2)(whole_range)

    if kind.learns:

        @exercise.random(1, rounds=3)
        def several_episodes(rng: Generator) -> Iterator[Call]:
            """Carries the table from one episode to the next, and nothing else."""
            yield kind.random(rng, count=3, length=(1, 5))
            yield kind.random(rng, count=3, length=(2, 4), cut=1.0)

    if kind.off_policy:

        @exercise.random(1)
        def never_taken(rng: Generator) -> Call:
            """Handles logged actions that the target policy would never take."""
            data = episodes(rng, 3, count=1, length=(5, 7), terminal=3)
            q = with_quiet_end(positive(rng, (3, 2)))
            return kind.given(rng, data, q, target=certain(rng, 4, 2))

    @exercise.random(1, rounds=1)
    def extremes(rng: Generator) -> Iterator[Call]:
        """Handles losses, huge and tiny values, nothing to learn, and long inputs."""
        for numbers in (negative, mixed, coarse, zeros):
            yield kind.random(rng, numbers, count=2, cut=0.5, gamma=fraction(rng))
        for numbers in SCALES:  # a small step, so that no huge value comes near 0
            yield kind.random(rng, numbers, cut=0.5, gamma=fraction(rng), alpha=0.06)
        yield kind.random(rng, mixed, cut=0.5, gamma=0.0, alpha=1.0)
        for cut in (0.0, 1.0):
            yield kind.random(rng, mixed, length=(1, 1), cut=cut, gamma=fraction(rng))
        far: dict[str, Any] = {"n": 30} if kind.keyword == "n" else {"lam": 0.8}
        table, first = kind.table(rng, positive, 41), np.tile([0.95, 0.05], (41, 1))
        yield kind.given(rng, [straight(rng, 40)], table, gamma=0.98, target=first, **far)
        if kind.learns:
            yield kind.given(rng, [], kind.table(rng, mixed, 3))
            slowly: dict[str, Any] = {"gamma": 0.9, "alpha": 0.02, "n_states": 30, "cut": 0.3}
            yield kind.random(rng, mixed, count=520, length=(1, 2), **slowly)
            yield kind.random(rng, mixed, length=(1200, 1200), **slowly)
        else:  # short enough for summing every n-step return afresh, as the definition does
            yield kind.random(rng, length=(110, 110), gamma=0.99, lam=0.97)
