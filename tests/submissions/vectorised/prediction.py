"""Sample submission for homework 2: columns, scans and bincount, float32 out."""

import numpy as np

STEP = np.dtype([("s", int), ("a", int), ("r", float), ("s2", int), ("end", bool)])


def _flat(episodes):
    return np.array([tuple(step) for episode in episodes for step in episode], dtype=STEP)


def _scan(rewards, gamma):
    """Returns by doubling: each pass covers twice as many rewards."""
    G, reach = np.array(rewards, dtype=float), 1
    while reach < len(G):
        G[:-reach] += gamma**reach * G[reach:]
        reach *= 2
    return G


def _returns(episodes, gamma=1.0):
    return np.concatenate([[], *(_scan([step.reward for step in e], gamma) for e in episodes)])


def _means(index, values, size):
    return np.bincount(index, values, size) / np.bincount(index, minlength=size).clip(1)


def _model(episodes, shape):
    d = _flat(episodes)
    N, R, P = np.zeros(shape), np.zeros(shape), np.zeros((*shape, shape[0]))
    np.add.at(N, (d["s"], d["a"]), 1)
    np.add.at(R, (d["s"], d["a"]), d["r"])
    np.add.at(P, (d["s"], d["a"], d["s2"]), ~d["end"])
    return P / N.clip(1)[..., None], R / N.clip(1)


def discounted_returns(rewards, *, gamma):
    return _scan(rewards, gamma).astype(np.float32)


def first_visit_mc(episodes, *, n_states, gamma):
    s = _flat(episodes)["s"]
    owner = np.repeat(np.arange(len(episodes)), [len(e) for e in episodes])
    _, first = np.unique(owner * n_states + s, return_index=True)
    return _means(s[first], _returns(episodes, gamma)[first], n_states).astype(np.float32)


def every_visit_mc(episodes, *, n_states, gamma):
    return _means(_flat(episodes)["s"], _returns(episodes, gamma), n_states).astype(np.float32)


def incremental_mc(episodes, v, *, gamma, step_size):
    s, G = _flat(episodes)["s"], _returns(episodes, gamma)
    out = np.array(v, dtype=np.float32)
    for state in np.unique(s):
        targets = G[s == state]
        sizes = np.array([step_size(n) for n in np.arange(len(targets)) + 1])
        # kept[i] is what survives of a value through updates i, i + 1, ...
        kept = np.append(np.cumprod(1 - sizes[::-1])[::-1], 1.0)
        out[state] = kept[0] * v[state] + (sizes * kept[1:]) @ targets
    return out


def td0(episodes, v, *, gamma, step_size):
    d = _flat(episodes)
    nth = np.zeros(len(d), dtype=int)
    for state in np.unique(d["s"]):
        here = d["s"] == state
        nth[here] = np.cumsum(here)[here]
    # One more entry, always 0, stands for the end.
    w, ahead = np.append(v, 0.0), np.where(d["end"], -1, d["s2"])
    for s, r, s2, n in zip(d["s"], d["r"], ahead, nth, strict=True):
        w[s] += step_size(n) * (r + gamma * w[s2] - w[s])
    return w[:-1].astype(np.float32)


def estimate_model(episodes, *, n_states, n_actions):
    P, R = _model(episodes, (n_states, n_actions))
    return P.astype(np.float32), R.astype(np.float32)


def certainty_equivalence(episodes, policy, *, gamma):
    P, R = _model(episodes, policy.shape)
    M, v = gamma * np.einsum("sa,san->sn", policy, P), (policy * R).sum(axis=1)
    for _ in range(64):
        v, M = v + M @ v, M @ M
        if M.max() < 1e-20:
            break
    return v.astype(np.float32)


def batch_mc(episodes, v, *, gamma, alpha, n_passes):
    s = _flat(episodes)["s"]
    mean = _means(s, _returns(episodes, gamma), len(v))
    left = (1 - alpha * np.bincount(s, minlength=len(v))) ** n_passes
    return (mean + left * (v - mean)).astype(np.float32)


def batch_td(episodes, v, *, gamma, alpha, n_passes):
    d = _flat(episodes)
    for _ in range(n_passes):
        errors = d["r"] + gamma * np.where(d["end"], 0, v[d["s2"]]) - v[d["s"]]
        v = v + alpha * np.bincount(d["s"], errors, len(v))
    return v.astype(np.float32)


def bias_variance_mse(estimates, truth):
    errors = estimates - truth
    parts = errors.mean(axis=0), estimates.var(axis=0), np.square(errors).mean(axis=0)
    return tuple(part.astype(np.float32) for part in parts)
