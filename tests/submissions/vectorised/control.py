"""Sample submission for homework 3: probability vectors, blocks of draws, float32 out."""

import numpy as np
from tqdm import trange

BLOCK = 256


def _chances(row, epsilon):
    tied = row == row.max()
    return epsilon / row.size + (1 - epsilon) * tied / tied.sum()


def _close_chances(row, epsilon):
    tied = np.isclose(row, row.max())
    return epsilon / row.size + (1 - epsilon) * tied / tied.sum()


def _pick(chances, u):
    """The index that one uniform number selects."""
    edges = chances.cumsum()
    return edges.searchsorted(u * edges[-1], side="right")


def _uniforms(source, *shape):
    while True:
        yield from source.random((BLOCK, *shape))


def _absorb(q, sums, counts, log, gamma=1.0):
    s, a, G = (np.array(column) for column in zip(*log, strict=True))
    G, reach = G.astype(float), 1
    while reach < len(G):
        G[:-reach] += gamma**reach * G[reach:]
        reach *= 2
    np.add.at(sums, (s, a), G)
    np.add.at(counts, (s, a), 1)
    q[s, a] = sums[s, a] / counts[s, a]


def epsilon_greedy(values, *, epsilon, rng):
    return np.int64(rng.choice(len(values), p=_chances(np.asarray(values), epsilon)))


def mc_exploring_starts(env, q, *, n_episodes, gamma, rng):
    sums, counts = np.zeros((2, *q.shape))
    for s, a in rng.integers(q.shape, size=(n_episodes, 2)):
        env.reset(options={"state": s})
        log = []
        while True:
            s2, r, term, trunc, _ = env.step(a)
            log.append((s, a, r))
            if term | trunc:
                break
            s, a = s2, _pick(_chances(q[s2], 0.0), np.random.rand())
        _absorb(q, sums, counts, log, gamma)
    return q.astype(np.float32)


def mc_control(env, q, *, n_episodes, gamma, epsilon, rng):
    sums, counts = np.zeros((2, *q.shape))
    draws = _uniforms(rng)
    for _ in trange(n_episodes, desc="Monte Carlo"):
        tied = q == q.max(axis=1, keepdims=True)
        policy = epsilon / q.shape[1] + (1 - epsilon) * tied / tied.sum(axis=1, keepdims=True)
        s, log = env.reset()[0], []
        for u in draws:
            a = _pick(policy[s], u)
            s2, r, term, trunc, _ = env.step(a)
            log.append((s, a, r))
            if term | trunc:
                break
            s = s2
        _absorb(q, sums, counts, log, gamma)
    return q.astype(np.float32)


def sarsa(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    draws, left, here = _uniforms(np.random), n_episodes, None
    while left:
        if here is None:
            s = env.reset()[0]
            here = s, _pick(_chances(q[s], epsilon), next(draws))
        s2, r, term, trunc, _ = env.step(here[1])
        there = s2, _pick(_chances(q[s2], epsilon), next(draws))
        q[here] += alpha * (r + gamma * np.where(term, 0, q[there]) - q[here])
        here = None if term | trunc else there
        left -= here is None
    return q.astype(np.float32)


def q_learning(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    left, s, t = n_episodes, None, 0
    while left:
        if t % BLOCK == 0:
            explore = rng.random(BLOCK) < epsilon
            wild = rng.integers(q.shape[1], size=BLOCK)
        s = env.reset()[0] if s is None else s
        tied = np.flatnonzero(np.isclose(q[s], q[s].max()))
        a = wild[t % BLOCK] if explore[t % BLOCK] else tied[rng.integers(tied.size)]
        s2, r, term, trunc, _ = env.step(a)
        q[s, a] += alpha * (r + gamma * np.where(term, 0, q[s2].max()) - q[s, a])
        s, t = None if term | trunc else s2, t + 1
        left -= s is None
    return q.astype(np.float32)


def expected_sarsa(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    left, s = n_episodes, None
    while left:
        s = env.reset()[0] if s is None else s
        a = np.random.multinomial(1, _close_chances(q[s], epsilon)).argmax()
        s2, r, term, trunc, _ = env.step(a)
        mean = _chances(q[s2], epsilon) @ q[s2]
        q[s, a] += alpha * (r + gamma * np.where(term, 0, mean) - q[s, a])
        s = None if term | trunc else s2
        left -= s is None
    return q.astype(np.float32)


def double_q_learning(env, q1, q2, *, n_episodes, gamma, alpha, epsilon, rng):
    Q, draws = np.stack([q1, q2]), _uniforms(rng, 3)
    left, s = n_episodes, None
    while left:
        u_act, u_coin, u_tie = next(draws)
        s = env.reset()[0] if s is None else s
        a = _pick(_chances(Q[:, s].sum(axis=0), epsilon), u_act)
        s2, r, term, trunc, _ = env.step(a)
        i = int(u_coin < 0.5)
        ahead = Q[1 - i, s2, _pick(_chances(Q[i, s2], 0.0), u_tie)]
        Q[i, s, a] += alpha * (r + gamma * np.where(term, 0, ahead) - Q[i, s, a])
        s = None if term | trunc else s2
        left -= s is None
    return tuple(Q.astype(np.float32))


def afterstate_learning(env, v, *, n_episodes, gamma, alpha, epsilon, rng):
    left, s = n_episodes, None
    while left:
        s = env.reset()[0] if s is None else s
        legal, after = np.array(list(env.afterstates(s).items())).T
        k = _pick(_chances(v[after], epsilon), np.random.rand())
        s2, r, term, trunc, _ = env.step(legal[k])
        ahead = 0.0 if term else v[list(env.afterstates(s2).values())].max()
        v[after[k]] += alpha * (r + gamma * ahead - v[after[k]])
        s = None if term | trunc else s2
        left -= s is None
    return v.astype(np.float32)
