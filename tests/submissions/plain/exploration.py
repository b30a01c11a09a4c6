import math
import random

import numpy as np  # noqa: F401
from numpy.random import Generator

from shared import Sampler, StepSize, Table, constant  # noqa: F401
from shared.envs import Env, Scripted  # noqa: F401


def last_best(values):
    best = 0
    for i in range(len(values)):
        if values[i] >= values[best]:
            best = i
    return best


def epsilon_greedy_bandit(
    env: Env, q: Table, *, epsilon: float, step_size: StepSize, rng: Generator
) -> Table:
    q = [float(value) for value in q]
    counts = {}
    env.reset()
    while True:
        arm = random.randrange(len(q)) if random.random() < epsilon else last_best(q)
        _, reward, terminated, truncated, _ = env.step(arm)
        counts[arm] = counts.get(arm, 0) + 1
        q[arm] += step_size(counts[arm]) * (reward - q[arm])
        if terminated or truncated:
            return q


def ucb_bandit(env: Env, *, n_actions: int, c: float, rng: Generator) -> Table:
    totals, counts, means = [0.0] * n_actions, [0] * n_actions, [0.0] * n_actions
    untried = list(range(n_actions))
    t = 0
    env.reset()
    while True:
        t += 1
        if untried:
            arm = untried.pop()
        else:
            bounds = []
            for k in range(n_actions):
                bounds.append(means[k] + c * math.sqrt(math.log(t) / counts[k]))
            arm = last_best(bounds)
        _, reward, terminated, truncated, _ = env.step(arm)
        totals[arm] += reward
        counts[arm] += 1
        means[arm] = totals[arm] / counts[arm]
        if terminated or truncated:
            return means


def gradient_bandit(env: Env, h: Table, *, alpha: float, baseline: bool, rng: Generator) -> Table:
    h = [float(value) for value in h]
    total, pulls = 0.0, 0
    env.reset()
    while True:
        top = max(h)
        weights = [math.exp(value - top) for value in h]
        norm = sum(weights)
        arm = random.choices(range(len(h)), weights)[0]
        _, reward, terminated, truncated, _ = env.step(arm)
        total += reward
        pulls += 1
        b = total / pulls if baseline else 0.0
        for k in range(len(h)):
            if k == arm:
                h[k] += alpha * (reward - b) * (1 - weights[k] / norm)
            else:
                h[k] -= alpha * (reward - b) * weights[k] / norm
        if terminated or truncated:
            return h


def thompson_sampling(env: Env, a: Table, b: Table, *, sampler: Sampler) -> tuple[Table, Table]:
    a, b = [float(x) for x in a], [float(x) for x in b]
    env.reset()
    while True:
        draws = [0.0] * len(a)
        for k in reversed(range(len(a))):
            draws[k] = sampler.beta(a[k], b[k], key=k)
        arm = last_best(draws)
        _, reward, terminated, truncated, _ = env.step(arm)
        if reward == 1:
            a[arm] += 1
        else:
            b[arm] += 1
        if terminated or truncated:
            return a, b


class DynaModel:
    def __init__(self) -> None:
        self.seen = {}

    def record(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        if state not in self.seen:
            self.seen[state] = {}
        self.seen[state][action] = (reward, next_state, terminated)

    def predict(self, state: int, action: int) -> tuple[float, int, bool]:
        return self.seen[state][action]

    def sample(self, sampler: Sampler) -> tuple[int, int]:
        state = sampler.choice(list(self.seen))
        return state, sampler.choice(list(self.seen[state]))

    def __len__(self) -> int:
        return sum(len(actions) for actions in self.seen.values())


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
    q = [[float(value) for value in row] for row in q]
    model = DynaModel()
    for _ in range(n_episodes):
        state, _ = env.reset()
        while True:
            if random.random() < epsilon:
                action = random.randrange(len(q[state]))
            else:
                action = last_best(q[state])
            after, reward, terminated, truncated, _ = env.step(action)
            target = reward if terminated else reward + gamma * max(q[after])
            q[state][action] += alpha * (target - q[state][action])
            model.record(state, action, reward, after, terminated)
            for _ in range(n_planning):
                s, a = model.sample(sampler)
                r, s2, ended = model.predict(s, a)
                target = r if ended else r + gamma * max(q[s2])
                q[s][a] += alpha * (target - q[s][a])
            if terminated or truncated:
                break
            state = after
    return q
