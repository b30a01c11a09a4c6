import math
import random

import numpy as np  # noqa: F401
from numpy.random import Generator

from shared import Table
from shared.envs import Scripted  # noqa: F401
from shared.envs.corridor import AnyEnv, Features


def floats(values):
    return [float(value) for value in values]


def dot(w, x):
    return sum(w[i] * x[i] for i in range(len(x)))


def choose(theta, x):
    return random.choices(range(len(theta)), softmax_policy(theta, x))[0]


def climb(theta, x, action, size):
    for b, row in enumerate(log_policy_gradient(theta, x, action)):
        for i, slope in enumerate(row):
            theta[b][i] += size * slope


def play(env, features, theta, gamma):
    steps = []
    state, _ = env.reset()
    while True:
        x = floats(features(state))
        action = choose(theta, x)
        state, reward, terminated, truncated, _ = env.step(action)
        steps.append([x, action, float(reward)])
        if terminated or truncated:
            break
    for t in range(len(steps) - 2, -1, -1):
        steps[t][2] += gamma * steps[t + 1][2]
    return steps


def softmax_policy(theta: Table, x: Table) -> Table:
    preferences = [dot(row, x) for row in theta]
    top = max(preferences)
    weights = [math.exp(preference - top) for preference in preferences]
    total = sum(weights)
    return [weight / total for weight in weights]


def log_policy_gradient(theta: Table, x: Table, action: int) -> Table:
    gradient = []
    for b, chance in enumerate(softmax_policy(theta, x)):
        gradient.append([((1 if b == action else 0) - chance) * float(value) for value in x])
    return gradient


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
    theta = [floats(row) for row in theta]
    for _ in range(n_episodes):
        for t, (x, action, g) in enumerate(play(env, features, theta, gamma)):
            climb(theta, x, action, alpha * gamma**t * g)
    return theta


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
    theta, w = [floats(row) for row in theta], floats(w)
    for _ in range(n_episodes):
        for t, (x, action, g) in enumerate(play(env, features, theta, gamma)):
            delta = g - dot(w, x)
            for i in range(len(w)):
                w[i] += alpha_w * delta * x[i]
            climb(theta, x, action, alpha_theta * gamma**t * delta)
    return theta, w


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
    theta, w = [floats(row) for row in theta], floats(w)
    for _ in range(n_episodes):
        state, _ = env.reset()
        t = 0
        while True:
            x = floats(features(state))
            action = choose(theta, x)
            state, reward, terminated, truncated, _ = env.step(action)
            ahead = 0.0 if terminated else dot(w, floats(features(state)))
            delta = reward + gamma * ahead - dot(w, x)
            for i in range(len(w)):
                w[i] += alpha_w * delta * x[i]
            climb(theta, x, action, alpha_theta * gamma**t * delta)
            t += 1
            if terminated or truncated:
                break
    return theta, w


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
    advantages = [0.0] * len(rewards)
    for t in reversed(range(len(rewards))):
        ahead = 0.0 if terminated[t] else next_values[t]
        advantages[t] = float(rewards[t] + gamma * ahead - values[t])
        if t + 1 < len(rewards) and not terminated[t] and not truncated[t]:
            advantages[t] += gamma * lam * advantages[t + 1]
    return advantages


def clipped_objective(
    log_chances: Table, old_log_chances: Table, advantages: Table, *, epsilon: float
) -> float:
    total = 0.0
    for i, advantage in enumerate(floats(advantages)):
        if advantage == 0:
            continue
        try:
            ratio = math.exp(log_chances[i] - old_log_chances[i])
        except OverflowError:
            ratio = math.inf
        clipped = min(max(ratio, 1 - epsilon), 1 + epsilon)
        total += min(ratio * advantage, clipped * advantage)
    return total / len(advantages)
