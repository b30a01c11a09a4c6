from collections import deque

import numpy as np
from numpy.random import Generator

from shared import Episode, Step, Table
from shared.envs import Env, Scripted  # noqa: F401


def blend(old, target, alpha):
    return (1 - alpha) * old + alpha * target


def windows(episodes, n):
    for episode in episodes:
        for start in range(len(episode)):
            yield episode[start : start + n]


def discounted(steps, gamma, tail):
    total, weight = 0.0, 1.0
    for step in steps:
        total += weight * step.reward
        weight *= gamma
    return total if steps[-1].terminated else total + weight * tail


class Traces:
    def __init__(self, shape, decay, replacing=False):
        self.z, self.decay, self.replacing = np.zeros(shape), decay, replacing

    def visit(self, index):
        self.z = self.decay * self.z
        self.z[index] = 1.0 if self.replacing else self.z[index] + 1.0

    def clear(self):
        self.z.fill(0.0)


class SarsaAgent:
    def __init__(self, q, gamma, alpha, epsilon, rng):
        self.q, self.gamma, self.alpha = np.asarray(q, dtype=float), gamma, alpha
        self.epsilon, self.rng = epsilon, rng

    def act(self, env, state):
        row = self.q[state]
        greedy = self.rng.choice(np.flatnonzero(row == row.max()))
        return env.action_space.sample() if self.rng.uniform() < self.epsilon else greedy

    def train(self, env, n_episodes):
        state, _ = env.reset()
        for _ in range(n_episodes):
            action, done = self.act(env, state), False
            while not done:
                next_state, reward, terminated, truncated, _ = env.step(action)
                next_action, done = self.act(env, next_state), terminated or truncated
                self.learn(Step(state, action, reward, next_state, terminated), next_action, done)
                state, action = next_state, next_action
            state, _ = env.reset()
        return self.q


class WindowAgent(SarsaAgent):
    def __init__(self, n, *settings):
        super().__init__(*settings)
        self.n, self.waiting = n, deque()

    def learn(self, step, next_action, done):
        self.waiting.append(step)
        while len(self.waiting) >= (1 if done else self.n):
            target = discounted(self.waiting, self.gamma, self.q[step.next_state, next_action])
            pair = self.waiting.popleft()[:2]
            self.q[pair] = blend(self.q[pair], target, self.alpha)


class TraceAgent(SarsaAgent):
    def __init__(self, lam, replacing, *settings):
        super().__init__(*settings)
        self.traces = Traces(self.q.shape, self.gamma * lam, replacing)

    def learn(self, step, next_action, done):
        pair = (step.state, step.action)
        self.traces.visit(pair)
        target = discounted([step], self.gamma, self.q[step.next_state, next_action])
        self.q += self.alpha * (target - self.q[pair]) * self.traces.z
        if done:
            self.traces.clear()


def n_step_td(episodes: list[Episode], v: Table, *, gamma: float, alpha: float, n: int) -> Table:
    for window in windows(episodes, n):
        state = window[0].state
        v[state] = blend(v[state], discounted(window, gamma, v[window[-1].next_state]), alpha)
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
    return WindowAgent(n, q, gamma, alpha, epsilon, rng).train(env, n_episodes)


def tree_return(window, q, target, gamma):
    total, weight = 0.0, 1.0
    for step, following in zip(window, [*window[1:], None], strict=True):
        total += weight * step.reward
        if step.terminated:
            break
        leaves = np.array(target[step.next_state], dtype=float)
        taken = 0.0
        if following is not None:
            taken, leaves[following.action] = leaves[following.action], 0.0
        total += weight * gamma * np.dot(leaves, q[step.next_state])
        weight *= gamma * taken
    return total


def tree_backup(
    episodes: list[Episode], q: Table, target: Table, *, gamma: float, alpha: float, n: int
) -> Table:
    for window in windows(episodes, n):
        pair = (window[0].state, window[0].action)
        q[pair] = blend(q[pair], tree_return(window, q, target, gamma), alpha)
    return q


def lambda_returns(episode: Episode, v: Table, *, gamma: float, lam: float) -> Table:
    returns = deque([discounted(episode[-1:], gamma, v[episode[-1].next_state])])
    for step in reversed(episode[:-1]):
        returns.appendleft(discounted([step], gamma, blend(v[step.next_state], returns[0], lam)))
    return np.array(returns)


def td_lambda(
    episodes: list[Episode], v: Table, *, gamma: float, alpha: float, lam: float
) -> Table:
    traces = Traces(len(v), gamma * lam)
    for episode in episodes:
        traces.clear()
        for step in episode:
            traces.visit(step.state)
            error = discounted([step], gamma, v[step.next_state]) - v[step.state]
            v += alpha * error * traces.z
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
    return TraceAgent(lam, replacing, q, gamma, alpha, epsilon, rng).train(env, n_episodes)
