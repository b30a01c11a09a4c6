import numpy as np
from numpy.random import Generator

from shared import Episode, Step, Table
from shared.envs import Env, Scripted  # noqa: F401
from shared.envs.approximate import Features, Network


def choose(values, epsilon):
    return np.random.randint(values.size) if np.random.rand() < epsilon else np.argmax(values)


def matrices(episode, features):
    X = np.array([features(step.state) for step in episode], dtype=np.float64)
    X2 = np.array([features(step.next_state) for step in episode], dtype=np.float64)
    X2[np.array([step.terminated for step in episode], dtype=bool)] = 0.0
    return X, np.array([step.reward for step in episode], dtype=np.float64), X2


def backed_up(batch, ahead, gamma):
    rewards = np.array([step.reward for step in batch], dtype=np.float64)
    ended = np.array([step.terminated for step in batch], dtype=bool)
    return np.where(ended, rewards, rewards + gamma * ahead).astype(np.float32)


class TileCoder:
    def __init__(self, low: Table, high: Table, *, tilings: int, tiles: int) -> None:
        self.low, self.high = np.array(low, dtype=float), np.array(high, dtype=float)
        self.tiles = tiles
        self.shape = (tilings, *[tiles + 1] * self.low.size)
        odd = 2 * np.arange(self.low.size) + 1
        self.offsets = np.outer(np.arange(tilings), odd) % tilings / tilings

    def n_features(self) -> int:
        return np.prod(self.shape)

    def active(self, point: Table) -> list[int]:
        inside = np.clip(point, self.low, self.high)
        position = self.tiles * (inside - self.low) / (self.high - self.low)
        cells = np.floor(position + self.offsets).astype(np.int64)
        return list(np.ravel_multi_index((np.arange(len(cells)), *cells.T), self.shape))

    def features(self, point: Table) -> Table:
        x = np.zeros(self.n_features(), dtype=np.float32)
        x[self.active(point)] = 1
        return x


def semi_gradient_td(
    episodes: list[Episode], w: Table, features: Features, *, gamma: float, alpha: float
) -> Table:
    w = np.array(w, dtype=np.float64)
    for episode in filter(len, episodes):
        X, R, X2 = matrices(episode, features)
        for t in range(len(R)):
            w += alpha * (R[t] + gamma * (w @ X2[t]) - w @ X[t]) * X[t]
    return w.astype(np.float32)


def lstd(
    episodes: list[Episode], features: Features, *, size: int, gamma: float, ridge: float
) -> Table:
    A, b = ridge * np.eye(size), np.zeros(size)
    for episode in filter(len, episodes):
        X, R, X2 = matrices(episode, features)
        A += X.T @ (X - gamma * X2)
        b += R @ X
    return np.linalg.solve(A, b).astype(np.float32)


def semi_gradient_sarsa(
    env: Env,
    w: Table,
    features: Features,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    rng: Generator,
) -> Table:
    w = np.array(w, dtype=np.float64)
    for _ in range(n_episodes):
        x = features(env.reset()[0])
        action = choose(w @ x, epsilon)
        while True:
            state, reward, terminated, truncated, _ = env.step(action)
            if terminated:
                w[action] += alpha * (reward - w[action] @ x) * x
                break
            x2 = features(state)
            values = w @ x2
            next_action = choose(values, epsilon)
            w[action] += alpha * (reward + gamma * values[next_action] - w[action] @ x) * x
            if truncated:
                break
            x, action = x2, next_action
    return w.astype(np.float32)


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self.slots = np.empty(capacity, dtype=object)
        self.added = 0

    def add(self, step: Step) -> None:
        self.slots[self.added % self.slots.size] = step
        self.added += 1

    def __len__(self) -> int:
        return min(self.added, self.slots.size)

    def contents(self) -> list[Step]:
        return list(self.slots[np.arange(self.added - len(self), self.added) % self.slots.size])

    def sample(self, n: int, *, rng: Generator) -> list[Step]:
        return list(self.slots[np.random.randint(len(self), size=n)])


def dqn_targets(batch: list[Step], target: Network, *, gamma: float) -> Table:
    if not batch:
        return np.zeros(0, dtype=np.float32)
    values = np.array([target(step.next_state) for step in batch], dtype=np.float64)
    return backed_up(batch, values.max(axis=1), gamma)


def double_dqn_targets(
    batch: list[Step], online: Network, target: Network, *, gamma: float
) -> Table:
    if not batch:
        return np.zeros(0, dtype=np.float32)
    selected = np.argmax([online(step.next_state) for step in batch], axis=1)
    values = np.array([target(step.next_state) for step in batch], dtype=np.float64)
    return backed_up(batch, values[np.arange(len(batch)), selected], gamma)
