import numpy as np
from numpy.random import Generator

from shared import Episode, Step, Table  # noqa: F401
from shared.envs import Env, Scripted  # noqa: F401


def blocks(n_actions):
    while True:
        coins, actions = np.random.random(64), np.random.choice(n_actions, size=64)
        yield from zip(coins, actions, strict=True)


def choose(row, epsilon, draws):
    coin, other = next(draws)
    return other if coin < epsilon else np.argmax(row)


def columns(episode):
    states, actions, rewards, afters, ended = zip(*episode, strict=True)
    S = np.array([*states, afters[-1]])
    R = np.array([0.0, *rewards], dtype=np.float64)
    return S, np.array(actions), R, bool(ended[-1])


def n_step_td(episodes: list[Episode], v: Table, *, gamma: float, alpha: float, n: int) -> Table:
    v = np.array(v, dtype=np.float64)
    for episode in episodes:
        S, _, R, terminated = columns(episode)
        T = len(episode)
        discounts = gamma ** np.arange(min(n, T) + 1.0)
        for tau in range(T):
            end = min(tau + n, T)
            G = discounts[: end - tau] @ R[tau + 1 : end + 1]
            if end < T or not terminated:
                G += discounts[end - tau] * v[S[end]]
            v[S[tau]] += alpha * (G - v[S[tau]])
    return v.astype(np.float32)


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
    q = np.array(q, dtype=np.float64)
    draws = blocks(q.shape[1])
    for _ in range(n_episodes):
        S, R = [env.reset()[0]], [0.0]
        A = [choose(q[S[0]], epsilon, draws)]
        T, t, terminated = np.inf, 0, False
        while True:
            if t < T:
                state, reward, terminated, truncated, _ = env.step(A[t])
                S.append(state)
                R.append(reward)
                if terminated or truncated:
                    T = t + 1
                if not terminated:
                    A.append(choose(q[state], epsilon, draws))
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                G = np.dot(gamma ** np.arange(end - tau, dtype=float), R[tau + 1 : end + 1])
                if end < T or not terminated:
                    G += gamma ** (end - tau) * q[S[end], A[end]]
                q[S[tau], A[tau]] += alpha * (G - q[S[tau], A[tau]])
            if tau == T - 1:
                break
            t = t + 1 if t + 1 < T else max(t + 1, n - 1)
    return q.astype(np.float32)


def tree_backup(
    episodes: list[Episode], q: Table, target: Table, *, gamma: float, alpha: float, n: int
) -> Table:
    q, pi = np.array(q, dtype=np.float64), np.asarray(target)
    actions = np.arange(q.shape[1])
    for episode in episodes:
        S, A, R, terminated = columns(episode)
        T = len(episode)
        for tau in range(T):
            end = min(tau + n, T)
            G = R[end]
            if end < T or not terminated:
                G += gamma * (pi[S[end]] @ q[S[end]])
            for k in range(end - 1, tau, -1):
                G = R[k] + gamma * (pi[S[k]] @ np.where(actions == A[k], G, q[S[k]]))
            q[S[tau], A[tau]] += alpha * (G - q[S[tau], A[tau]])
    return q.astype(np.float32)


def lambda_returns(episode: Episode, v: Table, *, gamma: float, lam: float) -> Table:
    S, _, R, terminated = columns(episode)
    T = len(episode)
    V = np.asarray(v, dtype=np.float64)[S]
    if terminated:
        V[T] = 0.0
    discounts, fades = gamma ** np.arange(T + 1.0), lam ** np.arange(T + 1.0)
    returns = np.empty(T, dtype=np.float32)
    for t in range(T):
        m = T - t
        G = np.cumsum(discounts[:m] * R[t + 1 :]) + discounts[1 : m + 1] * V[t + 1 :]
        returns[t] = (1 - lam) * (fades[: m - 1] @ G[:-1]) + fades[m - 1] * G[-1]
    return returns


def td_lambda(
    episodes: list[Episode], v: Table, *, gamma: float, alpha: float, lam: float
) -> Table:
    v = np.array(v, dtype=np.float64)
    for episode in episodes:
        S, _, R, terminated = columns(episode)
        T = len(episode)
        z = np.zeros_like(v)
        for t in range(T):
            z *= gamma * lam
            z[S[t]] += 1
            ahead = 0.0 if terminated and t == T - 1 else v[S[t + 1]]
            v += alpha * (R[t + 1] + gamma * ahead - v[S[t]]) * z
    return v.astype(np.float32)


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
    q = np.array(q, dtype=np.float64)
    draws = blocks(q.shape[1])
    for _ in range(n_episodes):
        z = np.zeros_like(q)
        state, _ = env.reset()
        pair = (state, choose(q[state], epsilon, draws))
        done = False
        while not done:
            state, reward, terminated, truncated, _ = env.step(pair[1])
            z *= gamma * lam
            z[pair] = 1 if replacing else z[pair] + 1
            delta = reward - q[pair]
            if not terminated:
                pair = (state, choose(q[state], epsilon, draws))
                delta += gamma * q[pair]
            q += alpha * delta * z
            done = terminated or truncated
    return q.astype(np.float32)
