"""A sample submission in an unusual style: prefix scans and closed forms in place of loops."""

import collections
import functools
import itertools

import numpy as np

from shared import Step


def columns(episodes):
    """All the steps, as one `Step` of arrays."""
    return Step(*map(np.array, zip(*itertools.chain.from_iterable(episodes), strict=True)))


@functools.lru_cache(maxsize=256)
def scan(rewards, gamma):
    """Returns by doubling: each round adds the sums that start `reach` steps later."""
    sums, reach = np.array(rewards, dtype=float), 1
    while reach < len(sums):
        sums[:-reach] += gamma**reach * sums[reach:]
        reach *= 2
    return tuple(sums)


def discounted_returns(rewards, *, gamma=0.9):
    return np.array(scan(tuple(rewards), gamma))


def all_returns(episodes, gamma=1.0):
    return np.concatenate(
        [discounted_returns([step.reward for step in one], gamma=gamma) for one in episodes]
    )


def first_visit_mc(episodes, *, n_states, gamma):
    table = np.ma.masked_all((len(episodes), n_states))
    for row, episode in enumerate(episodes):
        states, first = np.unique([step.state for step in episode], return_index=True)
        table[row, states] = all_returns([episode], gamma)[first]
    return table.mean(axis=0).filled(0.0)


def every_visit_mc(episodes, *, n_states, gamma):
    # The least-squares fit of smallest norm is each state's mean, and 0 without visits.
    visits = np.eye(n_states)[columns(episodes).state]
    return np.linalg.lstsq(visits, all_returns(episodes, gamma), rcond=None)[0]


def incremental_mc(episodes, v, *, gamma, step_size):
    states, returns = columns(episodes).state, all_returns(episodes, gamma)

    def final(s):
        targets = np.append(v[s], returns[states == s])
        sizes = np.array([1.0, *map(step_size, range(1, len(targets)))])
        survives = np.append(np.cumprod(1 - sizes[:0:-1])[::-1], 1.0)
        return (sizes * survives) @ targets

    return tuple(map(final, range(len(v))))


def td0(episodes, v, *, gamma, step_size):
    # The extra entry is where terminated steps lead.
    values = [*v, 0.0]
    sizes = collections.defaultdict(lambda: map(step_size, itertools.count(1)))
    for s, _, reward, s2, terminated in itertools.chain(*episodes):
        error = reward + gamma * values[-1 if terminated else s2] - values[s]
        values[s] += next(sizes[s]) * error
    return values[:-1]


def estimate_model(episodes, *, n_states, n_actions):
    log = columns(episodes)
    counts = np.zeros((n_states, n_actions, n_states + 1))
    paid = np.zeros((n_states, n_actions))
    np.add.at(counts, (log.state, log.action, np.where(log.terminated, -1, log.next_state)), 1)
    np.add.at(paid, (log.state, log.action), log.reward)
    tries = counts.sum(axis=2).clip(min=1)
    return counts[..., :-1] / tries[..., None], paid / tries


def certainty_equivalence(episodes, policy, *, gamma):
    P, R = estimate_model(episodes, n_states=len(policy), n_actions=len(policy[0]))
    # (I - M)^-1 = (I + M)(I + M^2)(I + M^4)...
    M, v = gamma * np.einsum("sa,sat->st", policy, P), np.einsum("sa,sa->s", policy, R)
    for _ in range(48):
        M, v = M @ M, v + M @ v
    return v


def batch_mc(episodes, v, *, gamma, alpha, n_passes):
    visits = np.bincount(columns(episodes).state, minlength=len(v))
    means = every_visit_mc(episodes, n_states=len(v), gamma=gamma)
    return means + (1 - alpha * visits) ** n_passes * (v - means)


def batch_td(episodes, v, *, gamma, alpha, n_passes):
    # A pass is a linear map of (v, 1).
    log, unit = columns(episodes), np.eye(len(v) + 1)
    here, there = unit[log.state], unit[log.next_state] * ~log.terminated[:, None]
    errors = np.outer(log.reward, unit[-1]) + gamma * there - here
    one_pass = unit + alpha * here.T @ errors
    return (np.linalg.matrix_power(one_pass, n_passes) @ np.append(v, 1.0))[:-1]


Verdict = collections.namedtuple("Verdict", "bias variance mse")


def bias_variance_mse(estimates, truth):
    # The variance is half the mean squared distance between two runs.
    bias = np.mean(estimates - truth, axis=0)
    variance = np.square(estimates[:, None] - estimates).mean(axis=(0, 1)) / 2
    return Verdict(bias, variance, variance + bias**2)
