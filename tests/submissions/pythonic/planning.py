"""Sample submission for homework 1: sparse dicts in, lists out, ties to the last action."""

import warnings
from math import fsum


def as_dicts(P, R):
    """For each state, a `(reward, {next state: chance})` for each action."""
    return [
        [
            (reward, {after: p for after, p in enumerate(row) if p})
            for reward, row in zip(rewards, rows, strict=True)
        ]
        for rewards, rows in zip(R.tolist(), P.tolist(), strict=True)
    ]


def worth(choice, values, gamma):
    reward, successors = choice
    return reward + gamma * sum(p * values[after] for after, p in successors.items())


def last_best(row):
    return max((value, index) for index, value in enumerate(row))[1]


def follow(choices, chances):
    """The one choice that is the same as picking among `choices` at random."""
    mean, mixed = 0.0, {}
    for (reward, successors), chance in zip(choices, chances, strict=True):
        mean += chance * reward
        for after, p in successors.items():
            mixed[after] = mixed.get(after, 0.0) + chance * p
    return mean, mixed


def eliminate(chain, gamma):
    """Gaussian elimination. The system is diagonally dominant, so it needs no pivoting."""
    n = len(chain)
    rows = [
        [(i == j) - gamma * successors.get(j, 0.0) for j in range(n)] + [reward]
        for i, (reward, successors) in enumerate(chain)
    ]
    for i, pivot in enumerate(rows):
        for row in rows[i + 1 :]:
            if factor := row[i] / pivot[i]:
                row[i:] = [x - factor * y for x, y in zip(row[i:], pivot[i:], strict=True)]
    values = [0.0] * n
    for i, row in reversed(list(enumerate(rows))):
        values[i] = (row[n] - fsum(row[j] * values[j] for j in range(i + 1, n))) / row[i]
    return values


def action_values(P, R, v, *, gamma):
    values = list(map(float, v))
    return [[worth(choice, values, gamma) for choice in choices] for choices in as_dicts(P, R)]


def policy_evaluation(P, R, policy, *, gamma, tol):
    chain = list(map(follow, as_dicts(P, R), policy.tolist()))
    earlier = [0.0] * len(chain)
    while True:
        later = [worth(choice, earlier, gamma) for choice in chain]
        if all(abs(x - y) < tol for x, y in zip(later, earlier, strict=True)):
            print("policy evaluation has converged")
            return earlier
        earlier = later


def policy_evaluation_exact(P, R, policy, *, gamma):
    if gamma == 1:
        warnings.warn("no discount: the policy had better terminate", stacklevel=2)
    return eliminate(list(map(follow, as_dicts(P, R), policy.tolist())), gamma)


def policy_iteration(P, R, *, gamma):
    model = as_dicts(P, R)
    values = eliminate([choices[-1] for choices in model], gamma)
    while True:
        plan = [last_best(worth(c, values, gamma) for c in choices) for choices in model]
        better = eliminate([model[s][a] for s, a in enumerate(plan)], gamma)
        print("plan:", plan)
        if fsum(better) <= fsum(values):
            return plan, better
        values = better


def value_iteration(P, R, *, gamma, tol):
    model = as_dicts(P, R)
    earlier = [0.0] * len(model)
    while True:
        table = [[worth(c, earlier, gamma) for c in choices] for choices in model]
        later = [max(row) for row in table]
        if all(abs(x - y) < tol for x, y in zip(later, earlier, strict=True)):
            return [last_best(row) for row in table], earlier
        earlier = later


def generalized_policy_iteration(P, R, *, gamma, n_rounds, n_sweeps):
    model = as_dicts(P, R)
    values = [0.0] * len(model)
    for sweep in range(n_rounds * n_sweeps):
        if sweep % n_sweeps == 0:
            chain = [cs[last_best(worth(c, values, gamma) for c in cs)] for cs in model]
        values = [worth(choice, values, gamma) for choice in chain]
    return values


def belief_update(belief, P, O, *, action, observation):
    joint = [
        seen[observation] * fsum(b * P[s][action][after] for s, b in enumerate(belief))
        for after, seen in enumerate(O[action].tolist())
    ]
    evidence = fsum(joint)
    return [p / evidence for p in joint]
