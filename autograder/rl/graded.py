"""The environment that student code gets."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import gymnasium as gym
import numpy as np

from shared import Misuse
from shared.envs import Recorder


class Ruled(gym.Wrapper[Any, int, Any, int]):
    """Holds one of Gymnasium's own worlds to the rules that ours enforce by themselves."""

    ended = "before reset()"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return self.env.get_wrapper_attr(name)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        self.ended = ""
        return self.env.reset()

    def step(self, action: Any) -> Any:
        if self.ended:
            raise Misuse(
                f"step {self.ended}",
                f"step() was called {self.ended}. Either flag, terminated or truncated, ends it.",
            )
        n_actions = self.env.action_space.n  # type: ignore[attr-defined]
        if np.ndim(action) or not hasattr(action, "__index__") or not 0 <= action < n_actions:
            raise Misuse("illegal action", f"{action!r} is not an integer below {n_actions}.")
        result = self.env.step(int(action))
        if result[2] or result[3]:
            self.ended = f"after the episode {'terminated' if result[2] else 'was truncated'}"
        return result


class Graded(Recorder):
    """Records a world, whose randomness the student's resets cannot disturb."""

    def __init__(self, world: Any, seed: int, has_luck: bool) -> None:
        super().__init__(world)
        self._world, self._seed, self._sampling = world, seed, False
        self._chance: Any = world.np_random.bit_generator if has_luck else None

    @property
    def unwrapped(self) -> Any:
        return self  # or `env = env.unwrapped`, an old habit, would switch the recording off

    @property
    def action_space(self) -> Any:
        # Seeded on first use: most code never asks, and seeding costs more than a short script.
        if not self._sampling:
            self._sampling = True
            self._world.action_space.seed(self._seed + 2)
        return self._world.action_space

    @action_space.setter
    def action_space(self, space: Any) -> None:
        self._world.action_space = space

    @cached_property
    def np_random(self) -> np.random.Generator:
        return np.random.default_rng(self._seed + 5)  # never the world's own

    def __deepcopy__(self, memo: Any) -> Graded:
        return self  # a copy would play unrecorded

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        if self._chance is not None:
            if self.log and not self._played:  # a second reset in a row draws the same again
                self._chance.state = self._before_reset  # type: ignore[has-type]
            self._before_reset = self._chance.state
        return super().reset(options=options)

    def render(self) -> None:
        return None

    def events(self) -> tuple[int, ...]:
        """Each action as itself, and each chosen start state s as -1 - s."""
        events = []
        for state, chosen, played in self.log:
            if played and chosen:
                events.append(-1 - state)
            events += map(int, played[::4])
        return tuple(events)
