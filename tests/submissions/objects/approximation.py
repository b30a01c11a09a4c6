from collections import deque
from itertools import chain

import numpy as np
from numpy.random import Generator

from shared import Episode, Step, Table
from shared.envs import Env, Scripted  # noqa: F401
from shared.envs.approximate import Features, Network


def any_best(values, rng):
    return int(rng.choice(np.flatnonzero(values == np.max(values))))


def backup(step, gamma, value_of):
    return step.reward if step.terminated else step.reward + gamma * value_of(step.next_state)


class Tiling:
    def __init__(self, number, tilings, tiles, dimensions):
        self.width = tiles + 1
        self.size = self.width**dimensions
        self.first = number * self.size
        self.offsets = [(number * (2 * d + 1) % tilings) / tilings for d in range(dimensions)]

    def feature(self, position):
        cells = [int(cell) for cell in position + self.offsets]
        return self.first + sum(cell * self.width**k for k, cell in enumerate(reversed(cells)))


class TileCoder:
    def __init__(self, low: Table, high: Table, *, tilings: int, tiles: int) -> None:
        self._low, self._high, self._tiles = np.array(low), np.array(high), tiles
        self._tilings = [Tiling(t, tilings, tiles, len(low)) for t in range(tilings)]

    def n_features(self) -> int:
        return sum(tiling.size for tiling in self._tilings)

    def active(self, point: Table) -> list[int]:
        inside = np.maximum(self._low, np.minimum(self._high, point))
        position = self._tiles * (inside - self._low) / (self._high - self._low)
        return [tiling.feature(position) for tiling in self._tilings]

    def features(self, point: Table) -> Table:
        return np.bincount(self.active(point), minlength=self.n_features()).astype(float)


class Linear:
    def __init__(self, w, features):
        self.w, self.features = np.asarray(w, dtype=float), features

    def __call__(self, state):
        return np.dot(self.w, self.features(state))

    def move(self, state, target, alpha):
        old = self(state)
        self.w = self.w + alpha * (target - old) * self.features(state)


def semi_gradient_td(
    episodes: list[Episode], w: Table, features: Features, *, gamma: float, alpha: float
) -> Table:
    value = Linear(w, features)
    for step in chain.from_iterable(episodes):
        value.move(step.state, backup(step, gamma, value), alpha)
    return value.w


class LeastSquares:
    def __init__(self, size, ridge):
        self.inverse, self.b = np.eye(size) / ridge, np.zeros(size)

    def add(self, x, difference, reward):
        row = self.inverse.T @ difference
        self.inverse -= np.outer(self.inverse @ x, row) / (1 + row @ x)
        self.b += reward * x

    def weights(self):
        return self.inverse @ self.b


def lstd(
    episodes: list[Episode], features: Features, *, size: int, gamma: float, ridge: float
) -> Table:
    solver = LeastSquares(size, ridge)
    for step in chain.from_iterable(episodes):
        x = features(step.state)
        difference = x if step.terminated else x - gamma * features(step.next_state)
        solver.add(x, difference, step.reward)
    return solver.weights()


class SarsaAgent:
    def __init__(self, w, features, gamma, alpha, epsilon, rng):
        self.rows = [Linear(row, features) for row in w]
        self.gamma, self.alpha, self.epsilon, self.rng = gamma, alpha, epsilon, rng

    def act(self, env, state):
        other = env.action_space.sample()
        if self.rng.random() < self.epsilon:
            return other
        return any_best(np.array([row(state) for row in self.rows]), self.rng)

    def play(self, env):
        state, _ = env.reset()
        action, done = self.act(env, state), False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            next_action = self.act(env, next_state)
            step = Step(state, action, reward, next_state, terminated)
            target = backup(step, self.gamma, self.rows[next_action])
            self.rows[action].move(state, target, self.alpha)
            state, action, done = next_state, next_action, terminated or truncated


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
    agent = SarsaAgent(w, features, gamma, alpha, epsilon, rng)
    for _ in range(n_episodes):
        agent.play(env)
    return np.array([row.w for row in agent.rows])


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self._steps = deque(maxlen=int(capacity))

    def add(self, step: Step) -> None:
        self._steps.append(step)

    def __len__(self) -> int:
        return len(self._steps)

    def contents(self) -> list[Step]:
        return [*self._steps]

    def sample(self, n: int, *, rng: Generator) -> list[Step]:
        rng.random()
        return [self._steps[rng.integers(len(self))] for _ in range(n)]


def dqn_targets(batch: list[Step], target: Network, *, gamma: float) -> Table:
    def value_of(state):
        return np.max(target(state))

    return np.array([backup(step, gamma, value_of) for step in batch], dtype=float)


def double_dqn_targets(
    batch: list[Step], online: Network, target: Network, *, gamma: float
) -> Table:
    rng = np.random.default_rng()

    def value_of(state):
        return target(state)[any_best(online(state), rng)]

    return np.array([backup(step, gamma, value_of) for step in batch], dtype=float)
