import numpy as np
from numpy.random import Generator

from shared import Table
from shared.envs import Scripted  # noqa: F401
from shared.envs.corridor import AnyEnv, Features


def chances(theta, x):
    h = np.asarray(theta, dtype=np.float64) @ x
    return np.exp(h - np.logaddexp.reduce(h))


def score(theta, x, action):
    return np.outer(np.eye(len(theta))[action] - chances(theta, x), x)


def blocks():
    while True:
        yield from np.random.random_sample(100)


def choose(theta, x, draws):
    edges = np.cumsum(chances(theta, x))
    return np.searchsorted(edges / edges[-1], next(draws), side="right")


def play(env, features, theta, gamma, draws):
    X, A, R = [], [], []
    state, _ = env.reset()
    done = False
    while not done:
        X.append(np.array(features(state), dtype=np.float64))
        A.append(choose(theta, X[-1], draws))
        state, reward, terminated, truncated, _ = env.step(A[-1])
        R.append(reward)
        done = terminated or truncated
    T, R = len(R), np.array(R, dtype=np.float64)
    discounts = gamma ** np.arange(T, dtype=float)
    G = np.array([discounts[: T - t] @ R[t:] for t in range(T)])
    return np.array(X), A, G, discounts


def softmax_policy(theta: Table, x: Table) -> Table:
    return chances(theta, x).astype(np.float32)


def log_policy_gradient(theta: Table, x: Table, action: int) -> Table:
    return score(theta, x, action).astype(np.float32)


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
    theta, draws = np.array(theta, dtype=np.float64), blocks()
    for _ in range(n_episodes):
        X, A, G, discounts = play(env, features, theta, gamma, draws)
        for t, size in enumerate(alpha * discounts * G):
            theta += size * score(theta, X[t], A[t])
    return theta.astype(np.float32)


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
    theta, w = np.array(theta, dtype=np.float64), np.array(w, dtype=np.float64)
    draws = blocks()
    for _ in range(n_episodes):
        X, A, G, discounts = play(env, features, theta, gamma, draws)
        for t in range(len(G)):
            delta = G[t] - w @ X[t]
            w += alpha_w * delta * X[t]
            theta += alpha_theta * discounts[t] * delta * score(theta, X[t], A[t])
    return theta.astype(np.float32), w.astype(np.float32)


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
    theta, w = np.array(theta, dtype=np.float64), np.array(w, dtype=np.float64)
    for _ in range(n_episodes):
        x = np.array(features(env.reset()[0]), dtype=np.float64)
        discount, done = 1.0, False
        while not done:
            action = np.argmax(theta @ x + np.random.gumbel(size=len(theta)))
            state, reward, terminated, truncated, _ = env.step(action)
            x2 = np.zeros_like(x) if terminated else np.array(features(state), dtype=np.float64)
            delta = reward + gamma * (w @ x2) - w @ x
            w += alpha_w * delta * x
            theta += alpha_theta * discount * delta * score(theta, x, action)
            x, discount, done = x2, discount * gamma, terminated or truncated
    return theta.astype(np.float32), w.astype(np.float32)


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
    deltas = rewards + gamma * np.where(terminated, 0.0, next_values) - values
    T = len(deltas)
    carry = np.where(np.logical_or(terminated, truncated), 0.0, gamma * lam)
    advantages = np.zeros(T + 1)
    for t in range(T - 1, -1, -1):
        advantages[t] = deltas[t] + carry[t] * advantages[t + 1]
    return advantages[:T].astype(np.float32)


def clipped_objective(
    log_chances: Table, old_log_chances: Table, advantages: Table, *, epsilon: float
) -> float:
    advantages = np.asarray(advantages, dtype=np.float64)
    logs = np.subtract(log_chances, old_log_chances)
    ratios = np.exp(np.where(advantages >= 0, np.minimum(logs, np.log1p(epsilon)), logs))
    clipped = np.clip(ratios, 1 - epsilon, 1 + epsilon)
    mean = np.minimum(ratios * advantages, clipped * advantages).mean()
    return np.float32(mean) if abs(mean) < 1e38 else mean
