"""Sample submission for homework 2: means from lists of returns, lists out."""

from collections import Counter, defaultdict
from itertools import accumulate, chain
from statistics import fmean, pvariance

from numpy.linalg import inv


def discounted_returns(rewards, *, gamma):
    return list(accumulate(rewards[::-1], lambda later, reward: reward + gamma * later))[::-1]


def visits(episode, gamma=1.0):
    """`(state, return)` for each step."""
    states, _, rewards, _, _ = zip(*episode, strict=True)
    return list(zip(states, discounted_returns(rewards, gamma=gamma), strict=True))


def first_visit_mc(episodes, *, n_states, gamma):
    # Going backwards, an earlier visit overwrites a later one.
    firsts = [dict(reversed(visits(episode, gamma))) for episode in episodes]
    return [fmean([first[s] for first in firsts if s in first] or [0]) for s in range(n_states)]


def every_visit_mc(episodes, *, n_states, gamma):
    returns = defaultdict(list)
    for episode in episodes:
        for state, gain in visits(episode, gamma):
            returns[state].append(gain)
    print(f"{len(returns)} of {n_states} states were visited")
    return [fmean(returns[s]) if s in returns else 0 for s in range(n_states)]


def incremental_mc(episodes, v, *, gamma, step_size):
    values, updates = dict(enumerate(v.tolist())), Counter()
    for state, gain in chain.from_iterable(visits(episode, gamma) for episode in episodes):
        updates[state] += 1
        a = step_size(updates[state])
        values[state] = (1 - a) * values[state] + a * gain
    return list(values.values())


def td0(episodes, v, *, gamma, step_size):
    values, updates = dict(enumerate(v.tolist())), Counter()
    for step in chain.from_iterable(episodes):
        updates[step.state] += 1
        a = step_size(updates[step.state])
        ahead = 0 if step.terminated else values[step.next_state]
        values[step.state] = (1 - a) * values[step.state] + a * (step.reward + gamma * ahead)
    return list(values.values())


def estimate_model(episodes, *, n_states, n_actions):
    rewards, arrivals = defaultdict(list), Counter()
    for step in chain.from_iterable(episodes):
        rewards[step.state, step.action].append(step.reward)
        arrivals[step.state, step.action, None if step.terminated else step.next_state] += 1
    states, actions = range(n_states), range(n_actions)
    P = [
        [[arrivals[s, a, after] / (len(rewards[s, a]) or 1) for after in states] for a in actions]
        for s in states
    ]
    return P, [[fmean(rewards[s, a] or [0]) for a in actions] for s in states]


def certainty_equivalence(episodes, policy, *, gamma):
    steps = list(chain.from_iterable(episodes))
    tries = Counter((step.state, step.action) for step in steps)
    states = range(len(policy))
    system = [[float(i == j) for j in states] for i in states]
    income = [0.0 for _ in states]
    for state, action, reward, after, ended in steps:
        share = policy[state][action] / tries[state, action]
        income[state] += share * reward
        system[state][after] -= 0 if ended else gamma * share
    return inv(system).dot(income).tolist()


def batch_mc(episodes, v, *, gamma, alpha, n_passes):
    returns = {state: [] for state in range(len(v))}
    for episode in episodes:
        for state, gain in visits(episode, gamma):
            returns[state].append(gain)
    values = []
    for value, gains in zip(v.tolist(), returns.values(), strict=True):
        a, mean = alpha * len(gains), fmean(gains or [0])
        for _ in range(n_passes):
            value = (1 - a) * value + a * mean
        values.append(value)
    return values


def batch_td(episodes, v, *, gamma, alpha, n_passes):
    leaving = defaultdict(list)
    for step in chain.from_iterable(episodes):
        leaving[step.state].append(step)

    def error(step):
        ahead = 0 if step.terminated else values[step.next_state]
        return step.reward + gamma * ahead - values[step.state]

    values = v.tolist()
    for _ in range(n_passes):
        values = [x + alpha * sum(map(error, leaving[s])) for s, x in enumerate(values)]
    return values


def bias_variance_mse(estimates, truth):
    columns = list(zip(estimates.T.tolist(), truth.tolist(), strict=True))
    return [
        [fmean(runs) - true for runs, true in columns],
        [pvariance(runs) for runs, _ in columns],
        [fmean((x - true) ** 2 for x in runs) for runs, true in columns],
    ]
