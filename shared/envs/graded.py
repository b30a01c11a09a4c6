"""The environment that student code gets, and the grader's own check of what it recorded."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from shared.envs.recorder import Recorder
from shared.envs.scripted import Scripted
from shared.envs.world import World
from shared.episodes import Misuse


def rebuilt(env: Any) -> Any:
    """The same world, unplayed."""
    world = env.unwrapped
    args, kwargs = world.arguments
    return type(world)(*args, **kwargs)


class Graded(Recorder):
    """A fresh copy of a world, whose randomness the student's resets cannot disturb."""

    def __init__(self, env: Any, seed: int) -> None:
        world = rebuilt(env)
        super().__init__(world)
        self._world, self._seed, self._sampling = world, seed, False
        self._chance = None if isinstance(world, Scripted) else _chance(world, seed)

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
            if self.log and not self._played:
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


def _chance(world: World, seed: int) -> Any:
    world.np_random = np.random.default_rng(seed + 1)
    return world.np_random.bit_generator


def play_again(env: Recorder, seed: int, events: tuple[int, ...]) -> None:
    """Play the recorded events in the grader's own `env`. Raises `Misuse` unless they fit it."""
    world: Any = env.unwrapped
    _chance(world, seed)
    for event in events:
        if world.ended:
            env.reset(options={"state": -1 - event} if event < 0 else None)
            if event < 0:
                continue
        env.step(event)
    if not world.ended:
        raise Misuse("unfinished", "The last episode was left before it had ended.")
