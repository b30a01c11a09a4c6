"""The world on which code is played back, and the means of stopping any experience early."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import gymnasium as gym
import numpy as np

from autograder.model.calls import Call, Events, Table
from autograder.values.adapter import world_adapter
from shared import Episode, Misuse, Step, constant, rollouts
from shared.envs import Outcome, Recorder
from shared.envs.grids import Grid
from shared.envs.world import Transition

__all__ = ["Step", "constant"]

ACTIONS = ["up", "right", "down", "left"]
UP, RIGHT, DOWN = 0, 1, 2


class SmallCliff(Grid):
    """Small enough to read on a phone, and to be learned in a few hundred steps.

    For code that needs complete episodes, running out of steps can count as an end.
    """

    height, width, n_states = 4, 5, 20
    start, goal = 15, 19
    cliff = range(16, 19)
    wind = (0,) * 5
    about = "Each step costs 1. A fall costs 10 and leads back to S. G ends the episode."

    def __init__(self, max_steps: int | None = None, complete: bool = False) -> None:
        super().__init__(max_steps)
        self.complete = complete

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        if state == self.goal:  # for code that chooses where to start
            return [Outcome(1, state, 0, True)]
        return [
            one._replace(reward=max(one.reward, -10)) for one in super().outcomes(state, action)
        ]

    def step(self, action: int) -> Transition:
        state, reward, terminated, truncated, info = super().step(action)
        return state, reward, terminated or (truncated and self.complete), truncated, info

    def toward_goal(self, noise: float) -> Table:
        """A policy that walks along the cliff's edge, but for a random action now and then."""
        actions = np.full((self.height, self.width), RIGHT)
        actions[:, -1], actions[-1] = DOWN, UP
        policy: Table = (1 - noise) * np.eye(4)[actions.ravel()] + noise / 4
        return policy

    def logged(self, policy: Table, n_episodes: int) -> list[Episode]:
        return rollouts(self, policy, n_episodes, np.random.default_rng(0))


class Cut(gym.Wrapper[int, int, int, int], gym.utils.RecordConstructorArgs):
    """A world whose last episode has a time limit of `n_steps`, unless that is 0."""

    def __init__(self, env: Any, n_episodes: int, n_steps: int) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, n_episodes=n_episodes, n_steps=n_steps)
        super().__init__(env)
        self._episodes_left, self._steps_left = n_episodes, n_steps

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        if not self._episodes_left:  # a spare reset is harmless, but a script would object
            return self.state, {}
        return self.env.reset(seed=seed, options=options)

    def step(self, action: int) -> Any:
        if not self._episodes_left:
            raise Misuse(
                "step after the end",
                "step() was called after the last episode had ended. An episode ends as soon as "
                "either flag, terminated or truncated, is set.",
            )
        state, reward, terminated, truncated, info = self.env.step(action)
        if self._episodes_left == 1:
            self._steps_left -= 1
            truncated = truncated or not (self._steps_left or terminated)
        self._episodes_left -= terminated or truncated
        return state, reward, terminated, truncated, info


def _log_of(call: Call) -> list[Episode]:
    for value in call.arguments:
        if isinstance(value, list) and value and isinstance(value[0], list):
            return value if all(one and isinstance(one[0], Step) for one in value) else []
    return []


def episodes_of(call: Call, events: Events) -> list[Episode]:
    """Those that the call holds, or that `events` played in its world."""
    if call.env is None:
        return _log_of(call)
    worlds = world_adapter(call.env)
    env = Recorder(worlds.unplayed(call.env, call.seed))
    with suppress(Misuse):
        worlds.play_again(env, call.seed, events)
    return env.episodes


def cuts_short(call: Call) -> bool:
    """Does the call have an episode that only a time limit ends?"""
    scripts = getattr(call.env, "episodes", ())
    truncated = any(ending == "truncated" for _, _, ending in scripts)
    return truncated or not all(episode[-1].terminated for episode in _log_of(call))


def until(call: Call, n_episodes: int, n_steps: int) -> Call:
    """The call, stopped in that episode: after `n_steps` or, with 0, at its end."""
    if (env := call.env) is None:
        log = _log_of(call)
        kept = [*log[: n_episodes - 1], log[n_episodes - 1][: n_steps or None]]
        return call.map(lambda value: kept if value is log else value)
    call = call.map(lambda value: Cut(env, n_episodes, n_steps) if value is env else value)
    counted = {"n_episodes": n_episodes} if "n_episodes" in call.kwargs else {}
    return call._replace(kwargs=call.kwargs | counted)
