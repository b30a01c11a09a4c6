import math
import random

import numpy as np  # noqa: F401
from numpy.random import Generator

from shared import Episode, Step, Table
from shared.envs import Env, Scripted  # noqa: F401
from shared.envs.approximate import Features, Network


def floats(values):
    return [float(value) for value in values]


def dot(w, x):
    total = 0.0
    for i in range(len(x)):
        total += w[i] * x[i]
    return total


def last_best(values):
    best = 0
    for i in range(len(values)):
        if values[i] >= values[best]:
            best = i
    return best


def choose(w, x, epsilon):
    if random.random() < epsilon:
        return random.choice(range(len(w)))
    return last_best([dot(row, x) for row in w])


class TileCoder:
    def __init__(self, low: Table, high: Table, *, tilings: int, tiles: int) -> None:
        self.low, self.high = floats(low), floats(high)
        self.tilings, self.tiles = tilings, tiles

    def n_features(self) -> int:
        return self.tilings * (self.tiles + 1) ** len(self.low)

    def active(self, point: Table) -> list[int]:
        numbers = []
        for t in range(self.tilings):
            number = t
            for d in range(len(self.low)):
                inside = min(max(float(point[d]), self.low[d]), self.high[d])
                position = self.tiles * (inside - self.low[d]) / (self.high[d] - self.low[d])
                offset = (t * (2 * d + 1) % self.tilings) / self.tilings
                number = number * (self.tiles + 1) + math.floor(position + offset)
            numbers.append(number)
        return numbers

    def features(self, point: Table) -> Table:
        x = [0] * self.n_features()
        for number in self.active(point):
            x[number] = 1
        return x


def semi_gradient_td(
    episodes: list[Episode], w: Table, features: Features, *, gamma: float, alpha: float
) -> Table:
    w = floats(w)
    for episode in episodes:
        for state, _, reward, after, terminated in episode:
            x = floats(features(state))
            target = reward if terminated else reward + gamma * dot(w, floats(features(after)))
            error = target - dot(w, x)
            for i in range(len(w)):
                w[i] += alpha * error * x[i]
    return w


def lstd(
    episodes: list[Episode], features: Features, *, size: int, gamma: float, ridge: float
) -> Table:
    rows = [[ridge if i == j else 0.0 for j in range(size + 1)] for i in range(size)]
    for episode in episodes:
        for state, _, reward, after, terminated in episode:
            x = floats(features(state))
            x2 = [0.0] * size if terminated else floats(features(after))
            for i in range(size):
                if x[i] != 0:
                    for j in range(size):
                        rows[i][j] += x[i] * (x[j] - gamma * x2[j])
                    rows[i][size] += reward * x[i]
    for i in range(size):
        pivot = i + last_best([abs(row[i]) for row in rows[i:]])
        rows[i], rows[pivot] = rows[pivot], rows[i]
        for k in range(i + 1, size):
            factor = rows[k][i] / rows[i][i]
            for j in range(i, size + 1):
                rows[k][j] -= factor * rows[i][j]
    w = [0.0] * size
    for i in reversed(range(size)):
        w[i] = (rows[i][size] - dot(rows[i], w)) / rows[i][i]
    return w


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
    w = [floats(row) for row in w]
    for _ in range(n_episodes):
        x = floats(features(env.reset()[0]))
        action = choose(w, x, epsilon)
        while True:
            after, reward, terminated, truncated, _ = env.step(action)
            target, x2, next_action = reward, None, None
            if not terminated:
                x2 = floats(features(after))
                next_action = choose(w, x2, epsilon)
                target = reward + gamma * dot(w[next_action], x2)
            error = target - dot(w[action], x)
            for i in range(len(x)):
                w[action][i] += alpha * error * x[i]
            if terminated or truncated:
                break
            x, action = x2, next_action
    return w


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.steps = []

    def add(self, step: Step) -> None:
        self.steps.append(step)
        if len(self.steps) > self.capacity:
            del self.steps[0]

    def __len__(self) -> int:
        return len(self.steps)

    def contents(self) -> list[Step]:
        return list(self.steps)

    def sample(self, n: int, *, rng: Generator) -> list[Step]:
        return random.choices(self.steps, k=n)


def dqn_targets(batch: list[Step], target: Network, *, gamma: float) -> Table:
    targets = []
    for step in batch:
        if step.terminated:
            targets.append(step.reward)
        else:
            targets.append(step.reward + gamma * max(floats(target(step.next_state))))
    return targets


def double_dqn_targets(
    batch: list[Step], online: Network, target: Network, *, gamma: float
) -> Table:
    targets = []
    for step in batch:
        if step.terminated:
            targets.append(step.reward)
        else:
            action = last_best(online(step.next_state))
            targets.append(step.reward + gamma * float(target(step.next_state)[action]))
    return targets
