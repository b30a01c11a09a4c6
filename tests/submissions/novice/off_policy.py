"""A sample submission in a beginner's style: every product and return is worked out afresh."""

import copy
from collections import defaultdict

import numpy as np


def get_return(episode, t, gamma=1.0):
    G = 0
    for k in range(t, len(episode)):
        G += gamma ** (k - t) * episode[k].reward
    return G


def importance_ratios(episode, target, behavior):
    ratios = []
    for t in range(len(episode)):
        rho = 1
        for k in range(t, len(episode)):
            s = episode[k].state
            a = episode[k].action
            rho = rho * (target[s][a] / behavior[s][a])
        ratios.append(rho)
    return ratios


def ordinary_importance_sampling(episodes, target, behavior, *, gamma):
    samples = defaultdict(list)
    for episode in episodes:
        rho = importance_ratios(episode, target, behavior)
        for t in range(len(episode)):
            samples[episode[t].state].append(rho[t] * get_return(episode, t, gamma))
    V = np.zeros(len(target), dtype=np.float32)
    for s in samples:
        V[s] = sum(samples[s]) / len(samples[s])
    return V


def weighted_importance_sampling(episodes, target, behavior, *, gamma):
    top = defaultdict(float)
    bottom = defaultdict(float)
    for episode in episodes:
        rho = importance_ratios(episode, target, behavior)
        for t in range(len(episode)):
            s = episode[t].state
            top[s] += rho[t] * get_return(episode, t, gamma)
            bottom[s] += rho[t]
    print("weights", dict(bottom))
    V = []
    for s in range(len(target)):
        if bottom[s] == 0:
            V.append(0)
        else:
            V.append(top[s] / bottom[s])
    return V


def off_policy_mc_prediction(episodes, q, target, behavior, *, gamma):
    Q = copy.deepcopy(q)
    C = defaultdict(float)
    for episode in episodes:
        W = 1
        for t in range(len(episode) - 1, -1, -1):
            s = episode[t].state
            a = episode[t].action
            G = get_return(episode, t, gamma)
            C[s, a] += W
            Q[s][a] += W / C[s, a] * (G - Q[s][a])
            W = W * target[s][a] / behavior[s][a]
            if W == 0:
                break
    return Q


def off_policy_mc_control(episodes, q, behavior, *, gamma):
    Q = copy.deepcopy(q)
    C = defaultdict(float)

    def go_back(episode, t, G, W):
        if t < 0:
            return
        s, a, r, _s2, _done = episode[t]
        G = r + gamma * G
        C[s, a] += W
        Q[s][a] += W / C[s, a] * (G - Q[s][a])
        if a != np.argmax(Q[s]):
            return
        go_back(episode, t - 1, G, W / behavior[s][a])

    for episode in episodes:
        go_back(episode, len(episode) - 1, 0, 1)
    return Q


def off_policy_expected_sarsa(episodes, q, *, gamma, alpha, target_epsilon):
    Q = np.array(q, dtype=np.float32)
    n = len(Q[0])
    for episode in episodes:
        for s, a, r, s2, done in episode:
            probs = [target_epsilon / n] * n
            probs[np.argmax(Q[s2])] += 1 - target_epsilon
            expected = 0
            if not done:
                for a2 in range(n):
                    expected += probs[a2] * Q[s2][a2]
            Q[s][a] = Q[s][a] + alpha * (r + gamma * expected - Q[s][a])
    return Q
