"""A sample submission in an unusual style: logarithms, pooled sums and exact fractions."""

import collections
import itertools
from fractions import Fraction

import numpy as np


def importance_ratios(episode, target, behavior):
    taken = tuple(np.array([step[:2] for step in episode]).T)
    with np.errstate(divide="ignore"):
        logs = np.log(target[taken]) - np.log(behavior[taken])
    return np.exp(np.cumsum(logs[::-1]))[::-1]


def returns(episode, gamma=1.0):
    rewards = [step.reward for step in episode]
    return np.convolve(rewards[::-1], gamma ** np.arange(len(rewards)))[: len(rewards)][::-1]


def pooled(episodes, target, behavior, gamma=1.0):
    """The state, the action, the ratio and the return at every step."""
    states, actions = np.array([step[:2] for step in itertools.chain(*episodes)]).T
    rho = np.concatenate([importance_ratios(one, target, behavior) for one in episodes])
    return states, actions, rho, np.concatenate([returns(one, gamma) for one in episodes])


def ordinary_importance_sampling(episodes, target, behavior, *, gamma):
    states, _, rho, G = pooled(episodes, target, behavior, gamma)
    visits = np.bincount(states)
    return np.bincount(states, rho * G / visits[states], minlength=len(target))


def weighted_importance_sampling(episodes, target, behavior, *, gamma):
    states, _, rho, G = pooled(episodes, target, behavior, gamma)
    masks = ((states == s) & (rho > 0) for s in range(len(target)))
    return [np.average(G[mask], weights=rho[mask]) if mask.any() else 0.0 for mask in masks]


def off_policy_mc_prediction(episodes, q, target, behavior, *, gamma):
    # The running update is a weighted mean, so the order of the visits does not matter.
    sums, weights = np.zeros((2, *q.shape))
    for episode in episodes:
        taken = tuple(np.array([step[:2] for step in episode]).T)
        later = np.append(importance_ratios(episode, target, behavior)[1:], 1.0)
        np.add.at(sums, taken, later * returns(episode, gamma))
        np.add.at(weights, taken, later)
    return np.divide(sums, weights, out=q, where=weights > 0)


def off_policy_mc_control(episodes, q, behavior, *, gamma):
    # Fractions cannot overflow, however long the greedy tail is.
    weights = collections.Counter()
    for episode in episodes:
        W = Fraction(1)
        for (s, a, *_), G in zip(episode[::-1], returns(episode, gamma)[::-1], strict=True):
            weights[s, a] += W
            share = float(W / weights[s, a])
            q[s, a] = (1 - share) * q[s, a] + share * G
            if (q[s] > q[s, a]).any():
                break
            W *= Fraction(1 / behavior[s, a])
    return q


def off_policy_expected_sarsa(episodes, q, *, gamma, alpha, target_epsilon):
    # In a sorted row the greedy action is always the last.
    by_rank = np.full(q.shape[1], target_epsilon / q.shape[1])
    by_rank[-1] += 1 - target_epsilon
    for step in itertools.chain.from_iterable(episodes):
        match step:
            case (s, a, reward, s2, terminated) if not terminated:
                goal = reward + gamma * np.sort(q[s2]) @ by_rank
            case (s, a, reward, _, _):
                goal = reward
        q[s, a] += alpha * (goal - q[s, a])
    return q
