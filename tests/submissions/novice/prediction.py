"""A sample submission in a beginner's style: quadratic returns, dictionaries and float32."""

import copy
from collections import defaultdict

import numpy as np


def discounted_returns(rewards, *, gamma=1.0):
    returns = []
    for t in range(len(rewards)):
        G = 0
        for k in range(len(rewards) - t):
            G += gamma**k * rewards[t + k]
        returns.append(G)
    return np.array(returns)


def first_visit_mc(episodes, *, n_states, gamma):
    returns = defaultdict(list)
    for episode in episodes:
        states = [step.state for step in episode]
        G = discounted_returns([step.reward for step in episode], gamma=gamma)
        for t in range(len(episode)):
            if states[t] not in states[:t]:
                returns[states[t]].append(G[t])
    V = np.zeros(n_states, dtype=np.float32)
    for s in returns:
        V[s] = np.mean(returns[s])
    return V


def every_visit_mc(episodes, *, n_states, gamma):
    totals = defaultdict(float)
    N = defaultdict(int)
    for episode in episodes:
        for t in range(len(episode)):
            G = 0
            for k in range(t, len(episode)):
                G += gamma ** (k - t) * episode[k].reward
            totals[episode[t].state] += G
            N[episode[t].state] += 1
    print("counts", dict(N))
    V = [0] * n_states
    for s in range(n_states):
        if N[s] > 0:
            V[s] = totals[s] / N[s]
    return V


def incremental_mc(episodes, v, *, gamma, step_size):
    V = copy.deepcopy(v)
    N = defaultdict(int)
    for episode in episodes:
        G = discounted_returns([step.reward for step in episode], gamma=gamma)
        for t in range(len(episode)):
            s = episode[t].state
            N[s] += 1
            V[s] = V[s] + step_size(N[s]) * (G[t] - V[s])
    return V


def td0(episodes, v, *, gamma, step_size):
    V = np.array(v, dtype=np.float32)
    N = np.zeros(len(v))
    for episode in episodes:
        for s, _a, r, s2, done in episode:
            N[s] += 1
            target = r
            if not done:
                target = r + gamma * V[s2]
            V[s] = V[s] + step_size(N[s]) * (target - V[s])
    return V


def estimate_model(episodes, *, n_states, n_actions):
    N = defaultdict(int)
    moves = defaultdict(int)
    rewards = defaultdict(list)
    for episode in episodes:
        for s, a, r, s2, done in episode:
            N[s, a] += 1
            rewards[s, a].append(r)
            if not done:
                moves[s, a, s2] += 1
    P = np.zeros((n_states, n_actions, n_states))
    R = np.zeros((n_states, n_actions), dtype=np.float32)
    for s in range(n_states):
        for a in range(n_actions):
            if len(rewards[s, a]) == 0:
                continue
            R[s][a] = sum(rewards[s, a]) / N[s, a]
            for s2 in range(n_states):
                P[s][a][s2] = moves[s, a, s2] / N[s, a]
    return P, R


def certainty_equivalence(episodes, policy, *, gamma):
    n_states, n_actions = policy.shape
    P, R = estimate_model(episodes, n_states=n_states, n_actions=n_actions)
    V = np.zeros(n_states)
    max_iter = 100000
    for i in range(max_iter):
        old_V = copy.deepcopy(V)
        for s in range(n_states):
            total = 0
            for a in range(n_actions):
                total += policy[s][a] * (R[s][a] + gamma * np.dot(P[s][a], old_V))
            V[s] = total
        if np.max(np.abs(V - old_V)) < 1e-8:
            print("converged after", i)
            break
    return V


def batch_mc(episodes, v, *, gamma, alpha, n_passes):
    V = copy.deepcopy(v)
    for _ in range(n_passes):
        change = defaultdict(float)
        for episode in episodes:
            G = discounted_returns([step.reward for step in episode], gamma=gamma)
            for t in range(len(episode)):
                s = episode[t].state
                change[s] += alpha * (G[t] - V[s])
        for s in change:
            V[s] += change[s]
    return V


def batch_td(episodes, v, *, gamma, alpha, n_passes):
    V = copy.deepcopy(v)
    for _ in range(n_passes):
        old_V = copy.deepcopy(V)
        for episode in episodes:
            for step in episode:
                target = step.reward
                if not step.terminated:
                    target = step.reward + gamma * old_V[step.next_state]
                V[step.state] += alpha * (target - old_V[step.state])
    return V


def bias_variance_mse(estimates, truth):
    bias, variance, mse = [], [], []
    m = len(estimates)
    for s in range(len(truth)):
        xs = [estimates[run][s] for run in range(m)]
        mean = sum(xs) / m
        bias.append(mean - truth[s])
        variance.append(sum([(x - mean) ** 2 for x in xs]) / m)
        mse.append(sum([(x - truth[s]) ** 2 for x in xs]) / m)
    return bias, variance, mse
