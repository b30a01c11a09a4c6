"""A sample submission in a beginner's style: loops over everything, safety caps and prints."""

import copy

import numpy as np


def action_values(P, R, v, *, gamma=0.9):
    q = np.zeros((len(P), len(P[0])), dtype=np.float32)
    for s in range(len(P)):
        for a in range(len(P[0])):
            future = 0
            for s2 in range(len(P)):
                future += P[s][a][s2] * v[s2]
            q[s][a] = R[s][a] + gamma * future
    return q


def look_ahead(P, R, v, s, a, gamma=0.9):
    total = R[s][a]
    for s2 in range(len(v)):
        total = total + gamma * P[s][a][s2] * v[s2]
    return total


def policy_evaluation(P, R, policy, *, gamma, tol, max_iter=100000):
    n_states, n_actions = R.shape
    V = np.zeros(n_states)
    for i in range(max_iter):
        old_V = copy.deepcopy(V)
        for s in range(n_states):
            total = 0
            for a in range(n_actions):
                total += policy[s][a] * look_ahead(P, R, old_V, s, a, gamma)
            V[s] = total
        delta = 0
        for s in range(n_states):
            delta = max(delta, abs(V[s] - old_V[s]))
        if i % 100 == 0:
            print("sweep", i, "delta", delta)
        if delta < tol:
            break
    return V


def policy_evaluation_exact(P, R, policy, *, gamma=0.9):
    n_states, n_actions = R.shape
    P_pi = np.zeros((n_states, n_states))
    r_pi = np.zeros(n_states)
    for s in range(n_states):
        for a in range(n_actions):
            r_pi[s] += policy[s][a] * R[s][a]
            for s2 in range(n_states):
                P_pi[s][s2] += policy[s][a] * P[s][a][s2]
    inverse = np.linalg.inv(np.eye(n_states) - gamma * P_pi)
    return np.dot(inverse, r_pi)


def policy_iteration(P, R, *, gamma, actions=None):
    n_states, n_actions = R.shape
    if actions is None:
        actions = [0] * n_states
    policy = np.zeros((n_states, n_actions))
    for s in range(n_states):
        policy[s][actions[s]] = 1
    V = policy_evaluation_exact(P, R, policy, gamma=gamma)
    new_actions = copy.deepcopy(actions)
    for s in range(n_states):
        best = look_ahead(P, R, V, s, actions[s], gamma)
        for a in range(n_actions):
            value = look_ahead(P, R, V, s, a, gamma)
            if value > best + 1e-9:
                best = value
                new_actions[s] = a
    print("policy is now", new_actions)
    if new_actions == actions:
        return actions, V
    return policy_iteration(P, R, gamma=gamma, actions=new_actions)


def value_iteration(P, R, *, gamma, tol):
    n_states, n_actions = R.shape
    V = [0.0] * n_states
    max_iter = 100000
    for _ in range(max_iter):
        delta = 0
        for s in range(n_states):
            best = -float("inf")
            for a in range(n_actions):
                value = look_ahead(P, R, V, s, a, gamma)
                if value > best:
                    best = value
            delta = max(delta, abs(best - V[s]))
            V[s] = best
        if delta < tol:
            break
    actions = []
    for s in range(n_states):
        values = [look_ahead(P, R, V, s, a, gamma) for a in range(n_actions)]
        actions.append(values.index(max(values)))
    return actions, V


def generalized_policy_iteration(P, R, *, gamma, n_rounds, n_sweeps):
    n_states, n_actions = R.shape
    V = np.zeros(n_states)
    for _round in range(n_rounds):
        policy = {}
        for s in range(n_states):
            best = -float("inf")
            policy[s] = 0
            for a in range(n_actions):
                value = look_ahead(P, R, V, s, a, gamma)
                if value > best:
                    best = value
                    policy[s] = a
        for _sweep in range(n_sweeps):
            new_V = copy.deepcopy(V)
            for s in range(n_states):
                new_V[s] = look_ahead(P, R, V, s, policy[s], gamma)
            V = new_V
    return V


def belief_update(belief, P, O, *, action, observation):
    new_belief = []
    for s2 in range(len(belief)):
        chance = 0
        for s in range(len(belief)):
            chance += P[s][action][s2] * belief[s]
        new_belief.append(chance * O[action][s2][observation])
    total = sum(new_belief)
    print("total", total)
    return [b / total for b in new_belief]
