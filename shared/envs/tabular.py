"""The table-driven core: one list of outcomes gives both the sampler and the model."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from shared.draws import draw
from shared.envs.world import Transition, World
from shared.episodes import Table


class Outcome(NamedTuple):
    """One thing that an action can lead to. `noise` is the reward's standard deviation."""

    chance: float
    next_state: int
    reward: float
    terminated: bool = False
    noise: float = 0.0


# For each legal action: where the cumulative chances pass from one outcome to the next, and
# the outcomes. Plain tuples, because `step` is the innermost loop of every experiment.
Row = dict[int, tuple[list[float], list[tuple[int, float, bool, float]]]]
_ROWS: dict[type, dict[int, Row]] = {}  # for worlds without arguments, which are all alike


class Tabular(World):
    """A world defined by `outcomes(state, action)`. `max_steps` truncates longer episodes."""

    start = 0

    def __init__(self, max_steps: int | None = None) -> None:
        self.max_steps = max_steps
        self._rows = {} if any(self.arguments) else _ROWS.setdefault(type(self), {})
        self._row: Row = {}

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        """Everything that can follow `action` in `state`; empty if the action is illegal."""
        raise NotImplementedError

    def start_chances(self) -> Sequence[float] | None:
        """The chance of starting in each state, for worlds that do not always use `start`."""
        return None

    def model(self) -> tuple[Table, Table]:
        """`P[s, a, s2]` and `R[s, a]`. What a row of `P` lacks of 1 is the chance of ending."""
        P = np.zeros((self.n_states, self.n_actions, self.n_states))
        R = np.zeros((self.n_states, self.n_actions))
        for state in range(self.n_states):
            for action in range(self.n_actions):
                for outcome in self.outcomes(state, action):
                    R[state, action] += outcome.chance * outcome.reward
                    if not outcome.terminated:
                        P[state, action, outcome.next_state] += outcome.chance
        return P, R

    def uniform_policy(self) -> Table:
        """The policy that takes every legal action equally often."""
        policy = np.zeros((self.n_states, self.n_actions))
        for state in range(self.n_states):
            legal = list(self._rows.get(state) or self._compile(state))
            policy[state, legal] = 1 / len(legal)
        return policy

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        if seed is not None:
            super().reset(seed=seed)
        state = self._chosen_start(options)
        if state is None:
            chances = self.start_chances()
            state = self.start if chances is None else draw(chances, self.np_random)
        self.state, self.ended = state, ""
        self._steps_left = self.max_steps or -1
        self._row = self._rows.get(state) or self._compile(state)
        return state, {}

    def step(self, action: int) -> Transition:
        try:
            edges, outcomes = self._row[-1 if isinstance(action, float) else action]
        except (KeyError, TypeError):
            edges, outcomes = self._row[self._check(action, self._row)]
        state, reward, terminated, noise = outcomes[
            bisect(edges, self.np_random.random()) if edges else 0
        ]
        if noise:
            reward += noise * self.np_random.standard_normal()
        self.state = state
        self._steps_left -= 1
        if terminated or not self._steps_left:
            self._row = {}
            self._end(terminated)
            return state, reward, terminated, not self._steps_left, {}
        self._row = self._rows.get(state) or self._compile(state)
        return state, reward, False, False, {}

    def _compile(self, state: int) -> Row:
        row: Row = {}
        for action in range(self.n_actions):
            if outcomes := [o for o in self.outcomes(state, action) if o.chance > 0]:
                row[action] = (
                    list(accumulate(o.chance for o in outcomes[:-1])),
                    [(o.next_state, float(o.reward), o.terminated, o.noise) for o in outcomes],
                )
        self._rows[state] = row
        return row
