"""Sample submission for homework 4: lists of weighted returns, ties to the last action."""

from collections import defaultdict
from itertools import accumulate, chain
from math import fsum
from operator import mul
from statistics import fmean


def gains(episode, gamma=1.0):
    rewards = [step.reward for step in episode[::-1]]
    return list(accumulate(rewards, lambda later, reward: reward + gamma * later))[::-1]


def importance_ratios(episode, target, behavior):
    ratios = [float(target[s][a] / behavior[s][a]) for s, a, *_ in episode]
    return list(accumulate(ratios[::-1], mul))[::-1]


def samples(episodes, target, behavior, gamma=1.0):
    """For each state, the `(weight, return)` of each visit."""
    found = [[] for _ in target]
    for episode in episodes:
        weights = importance_ratios(episode, target, behavior)
        for step, w, g in zip(episode, weights, gains(episode, gamma), strict=True):
            found[step.state].append((w, g))
    return found


def weighted_mean(pairs, default):
    total = fsum(w for w, _ in pairs)
    return fsum(w * g for w, g in pairs) / total if total else default


def ordinary_importance_sampling(episodes, target, behavior, *, gamma):
    found = samples(episodes, target, behavior, gamma)
    return [fmean([w * g for w, g in pairs] or [0]) for pairs in found]


def weighted_importance_sampling(episodes, target, behavior, *, gamma):
    found = samples(episodes, target, behavior, gamma)
    print("visits:", [len(pairs) for pairs in found])
    return [weighted_mean(pairs, 0) for pairs in found]


def off_policy_mc_prediction(episodes, q, target, behavior, *, gamma):
    found = defaultdict(list)
    for episode in episodes:
        weights = [*importance_ratios(episode, target, behavior)[1:], 1.0]
        for step, w, g in zip(episode, weights, gains(episode, gamma), strict=True):
            found[step.state, step.action].append((w, g))
    return [
        [weighted_mean(found[s, a], initial) for a, initial in enumerate(row)]
        for s, row in enumerate(q.tolist())
    ]


def off_policy_mc_control(episodes, q, behavior, *, gamma):
    table, mass = q.tolist(), defaultdict(float)
    for episode in episodes:
        pending, w = list(zip(episode, gains(episode, gamma), strict=True)), 1.0
        while pending:
            (s, a, *_), g = pending.pop()
            mass[s, a] += w
            share = w / mass[s, a]
            table[s][a] = (1 - share) * table[s][a] + share * g
            _, greedy = max((value, action) for action, value in enumerate(table[s]))
            if greedy == a:
                w /= float(behavior[s][a])
            else:
                pending.clear()
    return table


def off_policy_expected_sarsa(episodes, q, *, gamma, alpha, target_epsilon):
    table = q.tolist()
    for s, a, r, s2, ended in chain.from_iterable(episodes):
        *others, best = sorted(table[s2])
        each = target_epsilon / len(table[s2])
        ahead = 0 if ended else each * sum(others) + (1 - target_epsilon + each) * best
        table[s][a] = (1 - alpha) * table[s][a] + alpha * (r + gamma * ahead)
    return table
