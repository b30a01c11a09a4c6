"""A world that follows a script, whatever the actions: for cases small enough for paper."""

from collections.abc import Sequence
from typing import Any

from shared.envs.world import Transition, World
from shared.episodes import Misuse

Script = tuple[Sequence[int], Sequence[float], str]


class Scripted(World):
    """Plays `episodes`, each given as `(states, rewards, ending)`.

    There is one more state than rewards. The ending is "terminated", "truncated" or "both".
    `moves[state]` maps each legal action to its afterstate. `bonus[state][action]` is added
    to the scripted reward.

    >>> env = Scripted(2, 2, [([0, 1, 1], [0.5, -1.0], "terminated")])
    >>> env.reset()[0], env.step(1)[:4], env.step(0)[:4]
    (0, (1, 0.5, False, False), (1, -1.0, True, False))
    """

    def __init__(
        self,
        n_states: int,
        n_actions: int,
        episodes: Sequence[Script],
        moves: Sequence[dict[int, int]] | None = None,
        bonus: Sequence[Sequence[float]] | None = None,
    ) -> None:
        self.n_states, self.n_actions, self.episodes = n_states, n_actions, episodes
        self.moves, self.bonus = moves, bonus
        self._actions = range(n_actions)
        self._episode = self._time = 0

    def afterstates(self, state: int) -> dict[int, int]:
        """For each legal action, its afterstate."""
        if self.moves is None:
            raise Misuse("no afterstates", "This world has no afterstates.")
        return dict(self.moves[state])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        if seed is not None:
            super().reset(seed=seed)
        if self._time:
            raise Misuse(
                "early reset",
                f"reset() was called after {self._time} steps of an episode that had not ended. "
                "Play on until terminated or truncated is set.",
            )
        start = self._chosen_start(options)
        scripted = self.episodes[self._episode % len(self.episodes)][0][0]
        self.state, self.ended = scripted if start is None else start, ""
        return self.state, {}

    def step(self, action: int) -> Transition:
        legal = self._actions if self.moves is None else self.moves[self.state]
        if self.ended or type(action) is not int or action not in legal:
            action = self._check(action, legal)
        if self._episode == len(self.episodes):
            raise Misuse(
                "extra episode",
                f"Episode {self._episode + 1} was started, but n_episodes is {self._episode}.",
            )
        states, rewards, ending = self.episodes[self._episode]
        reward = rewards[self._time] + (
            self.bonus[self.state][action] if self.bonus is not None else 0.0
        )
        self._time += 1
        self.state = states[self._time]
        if self._time < len(rewards):
            return self.state, reward, False, False, {}
        self._episode, self._time = self._episode + 1, 0
        self._end(terminated=ending != "truncated")
        return self.state, reward, ending != "truncated", ending != "terminated", {}
