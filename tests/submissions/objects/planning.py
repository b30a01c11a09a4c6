"""Sample submission for homework 1: a model class, and sweeps as a generator."""

from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
from toolkit import Exercise, Model


def sweeps(model, start=None):
    """Yield the starting values, then those after each sweep."""
    v = np.zeros(len(model.R)) if start is None else start
    while True:
        yield v
        v = model.look_ahead(v).max(1)


def settle(stream, tol=1e-3):
    return next(new for old, new in pairwise(stream) if abs(new - old).max() < tol)


class Planner:
    def __init__(self, P, R, given=None, *, gamma, **settings):
        self.model, self.given = Model(P, R, gamma), given
        vars(self).update(settings)

    def greedy(self, v):
        return self.model.look_ahead(v).argmax(1)


class LookAhead(Planner):
    def run(self):
        return self.model.look_ahead(self.given)


class SweptEvaluation(Planner):
    def run(self):
        return settle(sweeps(self.model.under(self.given)), self.tol)


class ExactEvaluation(Planner):
    def run(self):
        return self.model.under(self.given).solve()


class PolicyIteration(Planner):
    def candidates(self):
        actions = self.model.R.argmax(1)
        while True:
            v = self.model.restricted(actions).solve()
            yield actions, v
            actions = self.greedy(v)

    def run(self):
        for (_, old), (actions, new) in pairwise(self.candidates()):
            if (new - old <= 1e-10 * (1 + abs(old))).all():
                return actions, new


class ValueIteration(Planner):
    def run(self):
        v = settle(sweeps(self.model), self.tol)
        return self.greedy(v), v


class Interleaved(Planner):
    def run(self):
        v = np.zeros(len(self.model.R))
        for _ in range(self.n_rounds):
            stream = sweeps(self.model.restricted(self.greedy(v)), v)
            v = next(islice(stream, self.n_sweeps, None))
        return v


@dataclass
class Belief:
    chances: np.ndarray

    def moved(self, transitions):
        return Belief(transitions.T.dot(self.chances))

    def given(self, likelihood):
        return Belief(self.chances * likelihood / self.chances.dot(likelihood))


def belief_update(belief, P, O, *, action, observation):
    return Belief(belief).moved(P[:, action]).given(O[action].T[observation]).chances


action_values = Exercise(LookAhead)
policy_evaluation = Exercise(SweptEvaluation)
policy_evaluation_exact = Exercise(ExactEvaluation)
policy_iteration = Exercise(PolicyIteration)
value_iteration = Exercise(ValueIteration)
generalized_policy_iteration = Exercise(Interleaved)
