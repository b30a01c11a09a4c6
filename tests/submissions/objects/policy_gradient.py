from itertools import accumulate

import numpy as np
from numpy.random import Generator

from shared import Table
from shared.envs import Scripted  # noqa: F401
from shared.envs.corridor import AnyEnv, Features


def softmax_policy(theta: Table, x: Table) -> Table:
    preferences = np.dot(theta, x)
    weights = np.exp(preferences - np.max(preferences))
    return weights / np.sum(weights)


def log_policy_gradient(theta: Table, x: Table, action: int) -> Table:
    gradient = -np.outer(softmax_policy(theta, x), x)
    gradient[action] += x
    return gradient


class Actor:
    def __init__(self, theta, alpha, gamma, rng):
        self.theta, self.alpha, self.gamma, self.rng = theta, alpha, gamma, rng

    def act(self, x):
        self.rng.random()
        return self.rng.choice(len(self.theta), p=softmax_policy(self.theta, x))

    def learn(self, t, x, action, signal):
        gradient = log_policy_gradient(self.theta, x, action)
        self.theta += self.alpha * self.gamma**t * signal * gradient

    def steps(self, env, features):
        state, _ = env.reset()
        done = False
        while not done:
            x = np.array(features(state), dtype=float)
            action = self.act(x)
            state, reward, terminated, truncated, _ = env.step(action)
            yield x, action, reward, state, terminated
            done = terminated or truncated

    def returns(self, env, features):
        xs, actions, rewards, _, _ = zip(*self.steps(env, features), strict=True)
        backwards = list(accumulate(reversed(rewards), lambda g, reward: reward + self.gamma * g))
        return zip(xs, actions, reversed(backwards), strict=True)


class Critic:
    def __init__(self, w, alpha):
        self.w, self.alpha = w, alpha

    def value(self, x):
        return float(np.dot(self.w, x))

    def learn(self, x, target):
        delta = target - self.value(x)
        self.w += self.alpha * delta * x
        return delta


def reinforce(
    env: AnyEnv,
    features: Features,
    theta: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    rng: Generator,
) -> Table:
    actor = Actor(theta, alpha, gamma, rng)
    env.reset()
    for _ in range(n_episodes):
        for t, (x, action, g) in enumerate(actor.returns(env, features)):
            actor.learn(t, x, action, g)
    return actor.theta


def reinforce_with_baseline(
    env: AnyEnv,
    features: Features,
    theta: Table,
    w: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha_theta: float,
    alpha_w: float,
    rng: Generator,
) -> tuple[Table, Table]:
    actor, critic = Actor(theta, alpha_theta, gamma, rng), Critic(w, alpha_w)
    for _ in range(n_episodes):
        for t, (x, action, g) in enumerate(actor.returns(env, features)):
            actor.learn(t, x, action, critic.learn(x, g))
        env.reset()
    return actor.theta, critic.w


def actor_critic(
    env: AnyEnv,
    features: Features,
    theta: Table,
    w: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha_theta: float,
    alpha_w: float,
    rng: Generator,
) -> tuple[Table, Table]:
    actor, critic = Actor(theta, alpha_theta, gamma, rng), Critic(w, alpha_w)
    for _ in range(n_episodes):
        for t, (x, action, reward, state, terminated) in enumerate(actor.steps(env, features)):
            target = reward if terminated else reward + gamma * critic.value(features(state))
            actor.learn(t, x, action, critic.learn(x, target))
    env.reset()
    return actor.theta, critic.w


def segments(terminated, truncated):
    start = 0
    for stop in range(1, len(terminated) + 1):
        if terminated[stop - 1] or truncated[stop - 1] or stop == len(terminated):
            yield range(start, stop)
            start = stop


def generalized_advantages(
    rewards: Table,
    values: Table,
    next_values: Table,
    terminated: Table,
    truncated: Table,
    *,
    gamma: float,
    lam: float,
) -> Table:
    advantages = np.zeros(len(rewards))
    for segment in segments(terminated, truncated):
        running = 0.0
        for t in reversed(segment):
            target = rewards[t] if terminated[t] else rewards[t] + gamma * next_values[t]
            running = target - values[t] + gamma * lam * running
            advantages[t] = running
    return advantages


def clipped_term(log_ratio, advantage, epsilon):
    if advantage >= 0:
        return advantage * np.exp(min(log_ratio, np.log(1 + epsilon)))
    return advantage * max(np.exp(log_ratio), 1 - epsilon)


def clipped_objective(
    log_chances: Table, old_log_chances: Table, advantages: Table, *, epsilon: float
) -> float:
    steps = zip(log_chances, old_log_chances, advantages, strict=True)
    return float(np.mean([clipped_term(new - old, gain, epsilon) for new, old, gain in steps]))
