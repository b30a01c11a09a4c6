import random

import numpy as np  # noqa: F401
from numpy.random import Generator

from shared import Episode, Step, Table  # noqa: F401
from shared.envs import Env, Scripted  # noqa: F401


def choose(values, epsilon):
    if random.random() < epsilon:
        return random.randint(0, len(values) - 1)
    best = 0
    for i in range(len(values)):
        if values[i] >= values[best]:
            best = i
    return best


def n_step_td(episodes: list[Episode], v: Table, *, gamma: float, alpha: float, n: int) -> Table:
    v = [float(value) for value in v]
    for episode in episodes:
        for t, first in enumerate(episode):
            window = episode[t : t + n]
            g = 0.0 if window[-1].terminated else v[window[-1].next_state]
            for step in reversed(window):
                g = step.reward + gamma * g
            v[first.state] += alpha * (g - v[first.state])
    return v


def n_step_sarsa(
    env: Env,
    q: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    n: int,
    rng: Generator,
) -> Table:
    q = [[float(value) for value in row] for row in q]
    for _ in range(n_episodes):
        state, _ = env.reset()
        action = choose(q[state], epsilon)
        waiting = []
        done = False
        while not done:
            after, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            waiting.append((state, action, reward))
            state = after
            if not terminated:
                action = choose(q[state], epsilon)
            while len(waiting) == n or (done and waiting):
                g = 0.0 if terminated else q[state][action]
                for _, _, r in reversed(waiting):
                    g = r + gamma * g
                s, a, _ = waiting.pop(0)
                q[s][a] += alpha * (g - q[s][a])
    return q


def tree_backup(
    episodes: list[Episode], q: Table, target: Table, *, gamma: float, alpha: float, n: int
) -> Table:
    q = [[float(value) for value in row] for row in q]
    target = [[float(chance) for chance in row] for row in target]
    for episode in episodes:
        for t, first in enumerate(episode):
            g, logged = 0.0, None
            for step in reversed(episode[t : t + n]):
                mean = 0.0
                if not step.terminated:
                    for a, chance in enumerate(target[step.next_state]):
                        mean += chance * (g if a == logged else q[step.next_state][a])
                g, logged = step.reward + gamma * mean, step.action
            q[first.state][first.action] += alpha * (g - q[first.state][first.action])
    return q


def lambda_returns(episode: Episode, v: Table, *, gamma: float, lam: float) -> Table:
    returns = []
    for step in reversed(episode):
        ahead = 0.0 if step.terminated else float(v[step.next_state])
        if returns:
            ahead = (1 - lam) * ahead + lam * returns[-1]
        returns.append(step.reward + gamma * ahead)
    return returns[::-1]


def td_lambda(
    episodes: list[Episode], v: Table, *, gamma: float, alpha: float, lam: float
) -> Table:
    v = [float(value) for value in v]
    for episode in episodes:
        traces = {}
        for state, _, reward, after, terminated in episode:
            for s in traces:
                traces[s] *= gamma * lam
            traces[state] = traces.get(state, 0.0) + 1
            error = reward + (0.0 if terminated else gamma * v[after]) - v[state]
            for s, trace in traces.items():
                v[s] += alpha * error * trace
    return v


def sarsa_lambda(
    env: Env,
    q: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    lam: float,
    replacing: bool,
    rng: Generator,
) -> Table:
    q = [[float(value) for value in row] for row in q]
    for _ in range(n_episodes):
        traces = {}
        state, _ = env.reset()
        action = choose(q[state], epsilon)
        while True:
            after, reward, terminated, truncated, _ = env.step(action)
            for pair in traces:
                traces[pair] *= gamma * lam
            traces[state, action] = 1.0 if replacing else traces.get((state, action), 0.0) + 1
            target, next_action = reward, None
            if not terminated:
                next_action = choose(q[after], epsilon)
                target = reward + gamma * q[after][next_action]
            error = target - q[state][action]
            for (s, a), trace in traces.items():
                q[s][a] += alpha * error * trace
            if terminated or truncated:
                break
            state, action = after, next_action
    return q
