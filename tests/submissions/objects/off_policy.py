"""Sample submission for homework 4: estimators as dataclasses."""

from dataclasses import KW_ONLY, dataclass
from functools import partial

import numpy as np
from toolkit import Averages, Exercise, backwards, soft_maximum


@dataclass
class Weigher:
    target: np.ndarray
    behavior: np.ndarray

    def __call__(self, episode, gamma=1.0):
        """Yield `(step, return, weight without its action, weight with it)`, the last first."""
        later = 1.0
        for step, gain in backwards(episode, gamma):
            whole = later * (self.target[step[:2]] / self.behavior[step[:2]])
            yield step, gain, later, whole
            later = whole


def importance_ratios(episode, target, behavior):
    return np.array([whole for *_, whole in Weigher(target, behavior)(episode)])[::-1]


def scale_the_return(means, state, gain, rho):
    means.add(state, rho * gain)


def weigh_the_visit(means, state, gain, rho):
    means.add(state, gain, weight=rho)


def state_values(episodes, target, behavior, *, gamma, record):
    means, weigh = Averages(np.zeros(len(target))), Weigher(target, behavior)
    for episode in episodes:
        for step, gain, _, whole in weigh(episode, gamma):
            record(means, step.state, gain, whole)
    return means.table


ordinary_importance_sampling = partial(state_values, record=scale_the_return)
weighted_importance_sampling = partial(state_values, record=weigh_the_visit)


@dataclass
class Learner:
    episodes: list
    q: np.ndarray
    _: KW_ONLY
    gamma: float

    def run(self):
        self.means = Averages(self.q)
        for episode in self.episodes:
            self.study(episode)
        return self.q


@dataclass
class Evaluator(Learner):
    target: np.ndarray
    behavior: np.ndarray

    def study(self, episode):
        for step, gain, later, _ in Weigher(self.target, self.behavior)(episode, self.gamma):
            self.means.add(step[:2], gain, later)


@dataclass
class Improver(Learner):
    behavior: np.ndarray

    def is_greedy(self, step):
        return self.q[step[:2]] == self.q[step.state].max()

    def study(self, episode):
        weight = 1.0
        for step, gain in backwards(episode, self.gamma):
            self.means.add(step[:2], gain, weight)
            if not self.is_greedy(step):
                return
            weight /= self.behavior[step[:2]]


@dataclass
class Bootstrapper(Learner):
    alpha: float
    target_epsilon: float

    def error(self, step):
        if step.terminated:
            return step.reward - self.q[step[:2]]
        ahead = soft_maximum(self.q[step.next_state], self.target_epsilon)
        return step.reward + self.gamma * ahead - self.q[step[:2]]

    def study(self, episode):
        for step in episode:
            self.q[step[:2]] += self.alpha * self.error(step)


off_policy_mc_prediction = Exercise(Evaluator)
off_policy_mc_control = Exercise(Improver)
off_policy_expected_sarsa = Exercise(Bootstrapper)
