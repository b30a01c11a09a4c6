"""Worlds for function approximation, and features to see them through."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from shared.envs.tabular import Outcome, Tabular
from shared.envs.world import Transition, World
from shared.episodes import Table

Features = Callable[[Any], Table]  # from a state to its feature vector
Network = Callable[[int], Table]  # from a state to the value of each action


def row_of(table: Table, state: int) -> Table:
    """`partial(row_of, table)` is the features, or the network, that a table spells out."""
    return np.array(table[state], dtype=float)


def aggregated(state: int, *, n_states: int = 1000, n_groups: int = 10) -> Table:
    """One feature for each group of neighbouring states: 1 for this state's, and 0 for the rest.

    >>> aggregated(250, n_groups=4)
    array([0., 1., 0., 0.])
    """
    x = np.zeros(n_groups)
    x[state * n_groups // n_states] = 1
    return x


class LongWalk(World):
    """The 1,000-state walk of Sutton & Barto, Example 9.1. Its one action is to go on.

    Each step jumps 1 to 100 states left or right, all equally likely. Leaving on the left gives
    -1, and on the right 1. The book counts states from 1, so its start, 500, is 499 here.
    """

    n_states, n_actions, start, reach = 1000, 1, 499, 100

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        if seed is not None:
            super().reset(seed=seed)
        chosen = self._chosen_start(options)
        self.state, self.ended = self.start if chosen is None else chosen, ""
        return self.state, {}

    def step(self, action: int) -> Transition:
        self._check(action, (0,))
        jump = int(self.np_random.random() * 2 * self.reach) - self.reach
        after = self.state + (jump if jump < 0 else jump + 1)
        if 0 <= after < self.n_states:
            self.state = after
            return after, 0.0, False, False, {}
        self._end(terminated=True)
        return self.state, -1.0 if after < 0 else 1.0, True, False, {}

    def uniform_policy(self) -> Table:
        """The only policy that there is."""
        return np.ones((self.n_states, 1))


class Baird(Tabular):
    """Baird's counterexample (Sutton & Barto, Figure 11.1). Every reward is 0, and nothing ends.

    `DASHED` leads to one of the upper states, 0 to 5, and `SOLID` to the lower state, 6. Only
    `max_steps` stops an episode. `FEATURES[state]` are the book's eight features.
    """

    DASHED, SOLID, LOWER = 0, 1, 6
    n_states, n_actions = 7, 2
    FEATURES = np.column_stack([np.diag([2.0] * 6 + [1.0]), [1.0] * 6 + [2.0]])

    def __init__(self, max_steps: int = 1000) -> None:
        super().__init__(max_steps)

    def start_chances(self) -> list[float]:
        return [1 / 7] * 7

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        if action == self.SOLID:
            return [Outcome(1, self.LOWER, 0)]
        return [Outcome(1 / 6, upper, 0) for upper in range(6)]

    def behavior(self) -> Table:
        """The book's behaviour policy, under which every state is as likely as any other."""
        return np.tile([6 / 7, 1 / 7], (7, 1))
