"""What every environment here has in common: its spaces and the rules of play."""

from __future__ import annotations

import operator
from collections.abc import Collection
from functools import cached_property
from typing import Any, Protocol

import gymnasium as gym

from shared.episodes import Misuse

Env = gym.Env[int, int]
Transition = tuple[int, float, bool, bool, dict[str, Any]]


class AfterstateEnv(Protocol):
    """An environment that can say where each legal action leads before the opponent replies."""

    def reset(self) -> tuple[int, dict[str, Any]]: ...
    def step(self, action: int) -> Transition: ...
    def afterstates(self, state: int) -> dict[int, int]: ...


class World(Env):
    """An environment with numbered states and actions."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012
    render_mode = "ansi"
    n_states: int
    n_actions: int
    state = 0
    ended = "before reset()"  # why no step may be taken; empty during an episode
    arguments: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        # Remembered so that the grader can build the same world again in another process.
        world = super().__new__(cls)
        world.arguments = (args, kwargs)
        return world

    @cached_property
    def observation_space(self) -> gym.spaces.Discrete[Any]:  # type: ignore[override]
        return gym.spaces.Discrete(self.n_states)

    @cached_property
    def action_space(self) -> gym.spaces.Discrete[Any]:  # type: ignore[override]
        return gym.spaces.Discrete(self.n_actions)

    def render(self) -> Any:
        return f"state {self.state}"

    def _chosen_start(self, options: dict[str, Any] | None) -> int | None:
        """The state asked for by `reset(options={"state": s})`, if any."""
        if not options or "state" not in options:
            return None
        state = _index(options["state"])
        if state not in range(self.n_states):
            raise Misuse(
                "illegal start",
                f"Cannot start in {options['state']!r}: the states are 0 to {self.n_states - 1}.",
            )
        return state

    def _check(self, action: Any, legal: Collection[int]) -> int:
        """The action as an int, if it may be played now."""
        if self.ended:
            raise Misuse(
                f"step {self.ended}",
                f"step() was called {self.ended}. An episode starts with reset() and ends as soon "
                "as either flag, terminated or truncated, is set.",
            )
        index = _index(action)
        if index not in legal:
            raise Misuse(
                "illegal action",
                f"{action!r} is not a legal action in state {self.state}. "
                f"An action is one of the integers {sorted(legal)}.",
            )
        return index

    def _end(self, terminated: bool) -> None:
        self.ended = f"after the episode {'terminated' if terminated else 'was truncated'}"


def _index(value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        return -1
