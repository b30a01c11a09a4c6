"""Sample submission for homework 1: whole-array sweeps, random ties, float32 out."""

import numpy as np


def _greedy(q):
    tied = np.isclose(q, q.max(axis=1, keepdims=True), rtol=1e-14, atol=0)
    return np.where(tied, np.random.random(q.shape), -1).argmax(axis=1)


def _series(M, r):
    """r + M r + M^2 r + ..., doubling the number of terms each time."""
    for _ in range(64):
        r, M = r + M @ r, M @ M
        if M.max() < 1e-20:
            break
    return r


def action_values(P, R, v, *, gamma):
    return (R + gamma * np.einsum("san,n->sa", P, v)).astype(np.float32)


def policy_evaluation(P, R, policy, *, gamma, tol):
    M, r = gamma * np.einsum("sa,san->sn", policy, P), (policy * R).sum(axis=1)
    v, gap = np.zeros(len(r)), np.inf
    while gap >= tol:
        new = r + M @ v
        gap, v = np.abs(new - v).max(), new
    return v.astype(np.float32)


def policy_evaluation_exact(P, R, policy, *, gamma):
    M = gamma * (policy[:, :, None] * P).sum(axis=1)
    return _series(M, np.einsum("sa,sa->s", policy, R)).astype(np.float32)


def policy_iteration(P, R, *, gamma):
    rows, pi = np.arange(len(R)), _greedy(R)
    while True:
        v = _series(gamma * P[rows, pi], R[rows, pi])
        q = R + gamma * P @ v
        settled = np.isclose(q[rows, pi], q.max(axis=1), rtol=1e-12, atol=1e-12)
        if settled.all():
            return pi, v.astype(np.float32)
        pi = np.where(settled, pi, _greedy(q))


def value_iteration(P, R, *, gamma, tol):
    v, gap = np.zeros(len(R)), np.inf
    while gap >= tol:
        new = (R + gamma * (P @ v)).max(axis=1)
        gap, v = np.linalg.norm(new - v, np.inf), new
    return _greedy(R + gamma * (P @ v)), v.astype(np.float32)


def generalized_policy_iteration(P, R, *, gamma, n_rounds, n_sweeps):
    n = len(R)
    # A sweep is linear in (v, 1), so a round is one matrix power.
    x, sweep = np.append(np.zeros(n), 1.0), np.eye(n + 1)
    for _ in range(n_rounds):
        chosen = np.arange(n), _greedy(R + gamma * (P @ x[:n]))
        sweep[:n] = np.column_stack([gamma * P[chosen], R[chosen]])
        x = np.linalg.matrix_power(sweep, n_sweeps) @ x
    return x[:n].astype(np.float32)


def belief_update(belief, P, O, *, action, observation):
    joint = (belief @ P[:, action]) * O[action, :, observation]
    return (joint / joint.sum()).astype(np.float32)
