"""Sample submission for homework 2: straight loops over numpy tables."""

import numpy as np


def discounted_returns(rewards, *, gamma):
    returns = np.zeros(len(rewards))
    G = 0.0
    for t in reversed(range(len(rewards))):
        G = rewards[t] + gamma * G
        returns[t] = G
    return returns


def first_visit_mc(episodes, *, n_states, gamma):
    totals = np.zeros(n_states)
    counts = np.zeros(n_states)
    for episode in episodes:
        states = [step.state for step in episode]
        G = 0.0
        for t in reversed(range(len(episode))):
            G = episode[t].reward + gamma * G
            if states.index(states[t]) == t:
                totals[states[t]] += G
                counts[states[t]] += 1
    return totals / np.maximum(counts, 1)


def every_visit_mc(episodes, *, n_states, gamma):
    v = np.zeros(n_states)
    counts = np.zeros(n_states)
    for episode in episodes:
        G = 0.0
        for step in reversed(episode):
            G = step.reward + gamma * G
            counts[step.state] += 1
            v[step.state] += (G - v[step.state]) / counts[step.state]
    return v


def incremental_mc(episodes, v, *, gamma, step_size):
    counts = [0] * len(v)
    for episode in episodes:
        returns = discounted_returns([step.reward for step in episode], gamma=gamma)
        for t in range(len(episode)):
            s = episode[t].state
            counts[s] += 1
            v[s] += step_size(counts[s]) * (returns[t] - v[s])
    return v


def td0(episodes, v, *, gamma, step_size):
    counts = [0] * len(v)
    for episode in episodes:
        for s, _, r, s2, terminated in episode:
            target = r
            if not terminated:
                target += gamma * v[s2]
            counts[s] += 1
            v[s] += step_size(counts[s]) * (target - v[s])
    return v


def estimate_model(episodes, *, n_states, n_actions):
    N = np.zeros((n_states, n_actions))
    P = np.zeros((n_states, n_actions, n_states))
    R = np.zeros((n_states, n_actions))
    for episode in episodes:
        for s, a, r, s2, terminated in episode:
            N[s, a] += 1
            R[s, a] += (r - R[s, a]) / N[s, a]
            if not terminated:
                P[s, a, s2] += 1
    for s in range(n_states):
        for a in range(n_actions):
            if N[s, a] > 0:
                P[s, a] /= N[s, a]
    return P, R


def certainty_equivalence(episodes, policy, *, gamma):
    n_states, n_actions = policy.shape
    P, R = estimate_model(episodes, n_states=n_states, n_actions=n_actions)
    P_pi = np.zeros((n_states, n_states))
    R_pi = np.zeros(n_states)
    for s in range(n_states):
        for a in range(n_actions):
            P_pi[s] += policy[s, a] * P[s, a]
            R_pi[s] += policy[s, a] * R[s, a]
    return np.linalg.solve(np.eye(n_states) - gamma * P_pi, R_pi)


def batch_mc(episodes, v, *, gamma, alpha, n_passes):
    for _ in range(n_passes):
        change = np.zeros(len(v))
        for episode in episodes:
            G = 0.0
            for step in reversed(episode):
                G = step.reward + gamma * G
                change[step.state] += alpha * (G - v[step.state])
        v = v + change
    return v


def batch_td(episodes, v, *, gamma, alpha, n_passes):
    for _ in range(n_passes):
        change = np.zeros(len(v))
        for episode in episodes:
            for s, _, r, s2, terminated in episode:
                target = r if terminated else r + gamma * v[s2]
                change[s] += alpha * (target - v[s])
        v = v + change
    return v


def bias_variance_mse(estimates, truth):
    n_runs, n_states = estimates.shape
    bias = np.zeros(n_states)
    variance = np.zeros(n_states)
    for s in range(n_states):
        mean = np.sum(estimates[:, s]) / n_runs
        bias[s] = mean - truth[s]
        variance[s] = np.sum((estimates[:, s] - mean) ** 2) / n_runs
    return bias, variance, variance + bias**2
