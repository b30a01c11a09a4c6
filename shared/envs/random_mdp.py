"""Seeded worlds with what textbook worlds lack: revisits, self-loops, chance and losses."""

import numpy as np

from shared.envs.tabular import Outcome, Tabular


class RandomMDP(Tabular):
    """Every action may end the episode, so every policy terminates. Any state may start it."""

    def __init__(
        self, seed: int = 0, n_states: int = 5, n_actions: int = 3, max_steps: int | None = None
    ) -> None:
        super().__init__(max_steps)
        self.n_states, self.n_actions = n_states, n_actions
        rng = np.random.default_rng(seed)
        self._ending = rng.uniform(0.1, 0.4, (n_states, n_actions))
        self._moving = rng.dirichlet(np.full(n_states, 0.5), (n_states, n_actions))
        self._rewards = rng.normal(size=(n_states, n_actions))

    def start_chances(self) -> list[float]:
        return [1 / self.n_states] * self.n_states

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        ending, reward = self._ending[state, action], self._rewards[state, action]
        return [Outcome(ending, state, reward, True, noise=0.5)] + [
            Outcome((1 - ending) * chance, after, reward, noise=0.5)
            for after, chance in enumerate(self._moving[state, action])
        ]
