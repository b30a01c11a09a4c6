"""Sample submission for homework 4: cumulative products and scatter-adds, float32 out."""

import numpy as np


def _columns(episode, gamma=1.0):
    """States, actions and returns."""
    s, a, r, _, _ = map(np.array, zip(*episode, strict=True))
    backwards = np.frompyfunc(lambda G, reward: reward + gamma * G, 2, 1).accumulate
    return s, a, backwards(r[::-1].astype(object))[::-1].astype(float)


def _tails(x):
    return np.flip(np.flip(x).cumprod())


def importance_ratios(episode, target, behavior):
    s, a, _ = _columns(episode)
    return _tails(target[s, a] / behavior[s, a]).astype(np.float32)


def ordinary_importance_sampling(episodes, target, behavior, *, gamma):
    top, bottom = np.zeros((2, len(target)))
    for s, a, G in (_columns(episode, gamma) for episode in episodes):
        np.add.at(top, s, _tails(target[s, a] / behavior[s, a]) * G)
        np.add.at(bottom, s, 1)
    return (top / bottom.clip(1)).astype(np.float32)


def weighted_importance_sampling(episodes, target, behavior, *, gamma):
    top, bottom = np.zeros((2, len(target)))
    for s, a, G in (_columns(episode, gamma) for episode in episodes):
        rho = _tails(target[s, a] / behavior[s, a])
        top += np.bincount(s, rho * G, len(target))
        bottom += np.bincount(s, rho, len(target))
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0).astype(np.float32)


def off_policy_mc_prediction(episodes, q, target, behavior, *, gamma):
    top, bottom = np.zeros((2, *q.shape))
    for s, a, G in (_columns(episode, gamma) for episode in episodes):
        W = _tails(np.append((target[s, a] / behavior[s, a])[1:], 1.0))
        np.add.at(top, (s, a), W * G)
        np.add.at(bottom, (s, a), W)
    with np.errstate(invalid="ignore"):
        return np.where(bottom > 0, top / bottom, q).astype(np.float32)


def off_policy_mc_control(episodes, q, behavior, *, gamma):
    C = np.zeros_like(q)
    for s, a, G in (_columns(episode, gamma) for episode in episodes):
        # The weights of steps that are never reached may overflow.
        with np.errstate(over="ignore"):
            W = _tails(np.append(1 / behavior[s, a][1:], 1.0))
        for t in np.arange(len(s))[::-1]:
            pair = s[t], a[t]
            C[pair] += W[t]
            q[pair] += W[t] / C[pair] * (G[t] - q[pair])
            if a[t] != np.random.choice(np.flatnonzero(q[s[t]] == q[s[t]].max())):
                break
    return q.astype(np.float32)


def off_policy_expected_sarsa(episodes, q, *, gamma, alpha, target_epsilon):
    n = q.shape[1]
    # Row i is the target policy when action i is the greedy one.
    policies = (1 - target_epsilon) * np.eye(n) + target_epsilon / n
    for s, a, r, s2, end in (step for episode in episodes for step in episode):
        mean = policies[q[s2].argmax()] @ q[s2]
        q[s, a] += alpha * (r + gamma * np.where(end, 0, mean) - q[s, a])
    return q.astype(np.float32)
