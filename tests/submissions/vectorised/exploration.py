import numpy as np
from numpy.random import Generator

from shared import Sampler, StepSize, Table, constant  # noqa: F401
from shared.envs import Env, Scripted  # noqa: F401


def blocks(n_actions):
    while True:
        coins, actions = np.random.rand(128), np.random.randint(n_actions, size=128)
        yield from zip(coins, actions, strict=True)


def epsilon_greedy_bandit(
    env: Env, q: Table, *, epsilon: float, step_size: StepSize, rng: Generator
) -> Table:
    q = np.array(q, dtype=np.float64)
    counts = np.zeros(q.size, dtype=np.int64)
    env.reset()
    for coin, other in blocks(q.size):
        arm = other if coin < epsilon else np.argmax(q)
        _, reward, terminated, truncated, _ = env.step(arm)
        counts[arm] += 1
        q[arm] += step_size(counts[arm]) * (reward - q[arm])
        if terminated or truncated:
            break
    return q.astype(np.float32)


def ucb_bandit(env: Env, *, n_actions: int, c: float, rng: Generator) -> Table:
    q, counts = np.zeros(n_actions), np.zeros(n_actions)
    env.reset()
    done = False
    while not done:
        bonus = c * np.sqrt(np.log(counts.sum() + 1) / np.maximum(counts, 1))
        arm = np.argmax(np.where(counts == 0, np.inf, q + bonus))
        _, reward, terminated, truncated, _ = env.step(arm)
        counts[arm] += 1
        q[arm] += (reward - q[arm]) / counts[arm]
        done = terminated or truncated
    return q.astype(np.float32)


def gradient_bandit(env: Env, h: Table, *, alpha: float, baseline: bool, rng: Generator) -> Table:
    h = np.array(h, dtype=np.float64)
    arms = np.arange(h.size)
    mean, t, done = 0.0, 0, False
    env.reset()
    while not done:
        pi = np.exp(h - np.logaddexp.reduce(h))
        arm = np.argmax(h + np.random.gumbel(size=h.size))
        _, reward, terminated, truncated, _ = env.step(arm)
        t += 1
        if baseline:
            mean += (reward - mean) / t
        h += alpha * (reward - mean) * ((arms == arm) - pi)
        done = terminated or truncated
    return h.astype(np.float32)


def thompson_sampling(env: Env, a: Table, b: Table, *, sampler: Sampler) -> tuple[Table, Table]:
    belief = np.array([a, b], dtype=np.float64)
    env.reset()
    done = False
    while not done:
        arm = np.argmax(sampler.beta(belief[0], belief[1]))
        _, reward, terminated, truncated, _ = env.step(arm)
        belief[:, arm] += (reward, 1 - reward)
        done = terminated or truncated
    return belief[0].astype(np.float32), belief[1].astype(np.float32)


class DynaModel:
    def __init__(self) -> None:
        self.pairs = np.empty((0, 2), dtype=np.int64)
        self.outcomes = {}

    def record(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        if (state, action) not in self.outcomes:
            self.pairs = np.vstack([self.pairs, [state, action]])
        self.outcomes[state, action] = (np.float64(reward), next_state, np.bool_(terminated))

    def predict(self, state: int, action: int) -> tuple[float, int, bool]:
        return self.outcomes[state, action]

    def sample(self, sampler: Sampler) -> tuple[int, int]:
        states, actions = self.pairs.T
        state = sampler.choice(np.unique(states))
        return state, sampler.choice(actions[states == state])

    def __len__(self) -> int:
        return self.pairs.shape[0]


def dyna_q(
    env: Env,
    q: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    n_planning: int,
    rng: Generator,
    sampler: Sampler,
) -> Table:
    q = np.array(q, dtype=np.float64)
    model, draws = DynaModel(), blocks(q.shape[1])
    for _ in range(n_episodes):
        state, _ = env.reset()
        for coin, other in draws:
            action = other if coin < epsilon else np.argmax(q[state])
            after, reward, terminated, truncated, _ = env.step(action)
            q[state, action] += alpha * (
                reward + gamma * np.where(terminated, 0.0, q[after].max()) - q[state, action]
            )
            model.record(state, action, reward, after, terminated)
            pairs = [model.sample(sampler) for _ in range(n_planning)]
            for pair in pairs:
                r, s2, ended = model.predict(*pair)
                q[pair] += alpha * (r + gamma * np.where(ended, 0.0, q[s2].max()) - q[pair])
            if terminated or truncated:
                break
            state = after
    return q.astype(np.float32)
