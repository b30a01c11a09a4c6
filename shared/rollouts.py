"""Log episodes by following a fixed policy."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from shared.draws import draw
from shared.episodes import Episode, Step, Table

if TYPE_CHECKING:
    from shared.envs import Env


def rollouts(
    env: Env, policy: Table, n_episodes: int, rng: np.random.Generator, start: int | None = None
) -> list[Episode]:
    """Play episodes with `policy[s, a]`. `rng` also seeds the environment."""
    chances = np.asarray(policy).tolist()
    options = None if start is None else {"state": start}
    env.reset(seed=int(rng.integers(2**63)))
    episodes = []
    for _ in range(n_episodes):
        state, _info = env.reset(options=options)
        episode = []
        terminated = truncated = False
        while not (terminated or truncated):
            action = draw(chances[state], rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            episode.append(Step(state, action, float(reward), next_state, terminated))
            state = next_state
        episodes.append(episode)
    return episodes


def rollout(env: Env, policy: Table, rng: np.random.Generator, start: int | None = None) -> Episode:
    """Play one episode."""
    return rollouts(env, policy, 1, rng, start)[0]
