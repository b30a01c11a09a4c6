"""A sample submission in an unusual style: affine maps, generators and exact fractions."""

import functools
import itertools
from fractions import Fraction

import numpy as np


def on_arrays(function):
    @functools.wraps(function)
    def converted(*tables, **settings):
        return function(*(np.asarray(table, dtype=float) for table in tables), **settings)

    return converted


@on_arrays
def action_values(P, R, v, *, gamma=1.0):
    # The reward is one more column of the model, whose state is always worth 1.
    return np.dstack([P, R]) @ np.append(gamma * v, 1.0)


def affine(P, R, policy, gamma=1.0):
    """One sweep, as a matrix that acts on (v, 1)."""
    top = np.einsum("sa,sat->st", policy, np.dstack([gamma * P, R]))
    return np.vstack([top, np.eye(len(P) + 1)[-1]])


def orbit(sweep, start):
    """Each iterate, paired with the next."""
    return itertools.pairwise(
        itertools.accumulate(itertools.count(), lambda v, _: sweep(v), initial=start)
    )


@on_arrays
def policy_evaluation(P, R, policy, *, gamma, tol):
    sweep = affine(P, R, policy, gamma)
    pairs = orbit(sweep.dot, np.eye(len(sweep))[-1])
    return next(old for old, new in pairs if np.abs(new - old).max() < tol)[:-1]


@on_arrays
def policy_evaluation_exact(P, R, policy, *, gamma):
    # (v, 1) spans the null space of the Bellman equations. Rewards are scaled for accuracy.
    scale = 1 + np.abs(R).max()
    equations = (np.eye(len(P) + 1) - affine(P, R / scale, policy, gamma))[:-1]
    null = np.linalg.svd(equations)[2][-1]
    return scale * null[:-1] / null[-1]


@on_arrays
def policy_iteration(P, R, *, gamma):
    n_actions = R.shape[1]

    @functools.cache
    def worth(actions):
        return policy_evaluation_exact(P, R, np.eye(n_actions)[list(actions)], gamma=gamma)

    # A policy that comes round again can differ from the last only between tied actions.
    actions, seen = (n_actions - 1,) * len(P), set()
    while actions not in seen:
        seen.add(actions)
        q = action_values(P, R, worth(actions), gamma=gamma)
        actions = tuple(np.argsort(q, axis=1, kind="stable")[:, -1].tolist())
    return actions, worth(actions)


@on_arrays
def value_iteration(P, R, *, gamma, tol):
    v, moved = np.zeros(len(P)), np.inf
    while moved >= tol:
        before = v.copy()
        for s in reversed(range(len(P))):
            v[s] = np.maximum.reduce(R[s] + gamma * P[s] @ v)
        moved = np.linalg.norm(v - before, np.inf)
    q = action_values(P, R, v, gamma=gamma)
    return R.shape[1] - 1 - q[:, ::-1].argmax(axis=1), v


@on_arrays
def generalized_policy_iteration(P, R, *, gamma, n_rounds, n_sweeps):
    def one_round(v, _):
        greedy = np.eye(R.shape[1])[np.argmin(-action_values(P, R, v, gamma=gamma), axis=1)]
        sweeps = np.linalg.matrix_power(affine(P, R, greedy, gamma), n_sweeps)
        return (sweeps @ np.append(v, 1.0))[:-1]

    return functools.reduce(one_round, range(n_rounds), np.zeros(len(P)))


@on_arrays
def belief_update(belief, P, O, *, action, observation):
    exact = np.vectorize(Fraction, otypes=[object])
    joint = exact(belief @ P[:, action]) * exact(O[action, :, observation])
    return (joint / joint.sum()).astype(float)
