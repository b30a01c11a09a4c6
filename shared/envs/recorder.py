"""Keep what happens in an environment, to draw learning curves afterwards."""

from typing import Any

import gymnasium as gym

from shared.envs.world import Env
from shared.episodes import Episode, Step


class Recorder(gym.Wrapper[int, int, int, int]):
    """Wraps any discrete environment and remembers every episode played in it.

    >>> from shared.envs import MarsRover
    >>> env = Recorder(MarsRover())
    >>> _ = env.reset(options={"state": 1}), env.step(0), env.step(0)
    >>> env.returns, env.lengths
    ([1.0], [2])
    """

    def __init__(self, env: Env) -> None:
        super().__init__(env)
        self._step = env.step
        # For each reset: the first state, whether the caller chose it, and what followed. That is
        # one flat list, four items a step, because keeping a tuple costs more than a step does.
        self.log: list[tuple[int, bool, list[Any]]] = []
        self._played: list[Any] = []

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        state, info = self.env.reset(seed=seed, options=options)
        if self.log and not self._played:
            self.log.pop()
        self._played = []
        self.log.append((state, "state" in (options or ()), self._played))
        return state, info

    def step(self, action: int) -> Any:
        result = self._step(action)
        self._played.extend((action, result[1], result[0], result[2]))
        return result

    @property
    def episodes(self) -> list[Episode]:
        """Every episode with at least one step."""
        return [
            list(
                map(Step, [start, *log[2::4]], map(int, log[::4]), log[1::4], log[2::4], log[3::4])
            )
            for start, _, log in self.log
            if log
        ]

    @property
    def returns(self) -> list[float]:
        """The undiscounted sum of rewards of each episode."""
        return [sum(played[1::4]) for _, _, played in self.log if played]

    @property
    def lengths(self) -> list[int]:
        """The number of steps in each episode."""
        return [len(played) // 4 for _, _, played in self.log if played]
