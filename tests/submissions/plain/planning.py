"""Sample submission for homework 1: straight loops and in-place sweeps."""

import numpy as np


def backup(P, R, v, s, a, gamma):
    return R[s, a] + gamma * np.dot(P[s, a], v)


def action_values(P, R, v, *, gamma):
    n_states, n_actions = R.shape
    q = np.zeros((n_states, n_actions))
    for s in range(n_states):
        for a in range(n_actions):
            q[s, a] = backup(P, R, v, s, a, gamma)
    return q


def policy_evaluation(P, R, policy, *, gamma, tol):
    n_states, n_actions = R.shape
    v = np.zeros(n_states)
    while True:
        delta = 0.0
        for s in range(n_states):
            total = 0.0
            for a in range(n_actions):
                total += policy[s, a] * backup(P, R, v, s, a, gamma)
            delta = max(delta, abs(total - v[s]))
            v[s] = total
        if delta < tol:
            return v


def policy_evaluation_exact(P, R, policy, *, gamma):
    n_states, n_actions = R.shape
    A = np.eye(n_states)
    b = np.zeros(n_states)
    for s in range(n_states):
        for a in range(n_actions):
            A[s] -= gamma * policy[s, a] * P[s, a]
            b[s] += policy[s, a] * R[s, a]
    return np.linalg.solve(A, b)


def policy_iteration(P, R, *, gamma):
    n_states, n_actions = R.shape
    actions = np.zeros(n_states, dtype=int)
    stable = False
    while not stable:
        policy = np.eye(n_actions)[actions]
        v = policy_evaluation_exact(P, R, policy, gamma=gamma)
        stable = True
        for s in range(n_states):
            q = [backup(P, R, v, s, a, gamma) for a in range(n_actions)]
            best = np.argmax(q)
            # Switch only for a real gain, or rounding could flip tied actions for ever.
            if q[best] > q[actions[s]] + 1e-12 * (1 + abs(q[best])):
                actions[s] = best
                stable = False
    return actions, v


def value_iteration(P, R, *, gamma, tol):
    n_states, n_actions = R.shape
    v = np.zeros(n_states)
    while True:
        delta = 0.0
        for s in range(n_states):
            best = -np.inf
            for a in range(n_actions):
                value = backup(P, R, v, s, a, gamma)
                if value > best:
                    best = value
            delta = max(delta, abs(best - v[s]))
            v[s] = best
        if delta < tol:
            break
    actions = np.zeros(n_states, dtype=int)
    for s in range(n_states):
        actions[s] = np.argmax([backup(P, R, v, s, a, gamma) for a in range(n_actions)])
    return actions, v


def generalized_policy_iteration(P, R, *, gamma, n_rounds, n_sweeps):
    n_states = len(R)
    v = np.zeros(n_states)
    for _ in range(n_rounds):
        actions = np.argmax(action_values(P, R, v, gamma=gamma), axis=1)
        for _ in range(n_sweeps):
            old = v.copy()
            for s in range(n_states):
                v[s] = backup(P, R, old, s, actions[s], gamma)
    return v


def belief_update(belief, P, O, *, action, observation):
    n_states = len(belief)
    new = np.zeros(n_states)
    for s2 in range(n_states):
        for s in range(n_states):
            new[s2] += belief[s] * P[s, action, s2]
        new[s2] *= O[action, s2, observation]
    return new / new.sum()
