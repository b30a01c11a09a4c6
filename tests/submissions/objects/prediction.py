"""Sample submission for homework 2: partial applications over generators of targets."""

from collections import defaultdict
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np
from toolkit import Averages, Model, forwards

from shared import Step, constant, rollouts
from shared.envs import RandomWalk


def discounted_returns(rewards, *, gamma):
    steps = [Step(0, 0, reward, 0, False) for reward in rewards]
    return np.fromiter((gain for _, gain in forwards(steps, gamma)), float)


def all_returns(episode, v, gamma):
    for step, gain in forwards(episode, gamma):
        yield step.state, gain


def first_returns(episode, v, gamma):
    seen = set()
    for step, gain in forwards(episode, gamma):
        if step.state not in seen:
            seen.add(step.state)
            yield step.state, gain


def one_step_targets(episode, v, gamma):
    """Lazy, so each target sees whatever has been written to `v` so far."""
    for step in episode:
        if step.terminated:
            yield step.state, step.reward
        else:
            yield step.state, step.reward + gamma * v[step.next_state]


def averaged(targets, episodes, *, n_states, gamma):
    means = Averages(np.zeros(n_states))
    for episode in episodes:
        for state, target in targets(episode, None, gamma):
            means.add(state, target)
    return means.table


def online(targets, episodes, v, *, gamma, step_size):
    schedules = defaultdict(lambda: map(step_size, count(1)))
    for episode in episodes:
        for state, target in targets(episode, v, gamma):
            v[state] += next(schedules[state]) * (target - v[state])
    return v


def batched(targets, episodes, v, *, gamma, alpha, n_passes):
    for _ in range(n_passes):
        frozen = v.tolist()
        for episode in episodes:
            for state, target in targets(episode, frozen, gamma):
                v[state] += alpha * (target - frozen[state])
    return v


first_visit_mc = partial(averaged, first_returns)
every_visit_mc = partial(averaged, all_returns)
incremental_mc = partial(online, all_returns)
td0 = partial(online, one_step_targets)
batch_mc = partial(batched, all_returns)
batch_td = partial(batched, one_step_targets)


class ModelFitter:
    def __call__(self, episodes, *, n_states, n_actions):
        moves = Averages(np.zeros((n_states, n_actions, n_states)))
        rewards = Averages(np.zeros((n_states, n_actions)))
        for episode in episodes:
            for step in episode:
                arrival = np.zeros(n_states)
                arrival[step.next_state] = not step.terminated
                moves.add(step[:2], arrival)
                rewards.add(step[:2], step.reward)
        return moves.table, rewards.table


estimate_model = ModelFitter()


def certainty_equivalence(episodes, policy, *, gamma):
    fitted = estimate_model(episodes, n_states=policy.shape[0], n_actions=policy.shape[1])
    return Model(*fitted, gamma).under(policy).solve()


class Errors(NamedTuple):
    bias: np.ndarray
    variance: np.ndarray
    mse: np.ndarray

    @classmethod
    def of(cls, estimates, truth):
        centre = sum(estimates) / len(estimates)
        spread = sum((run - centre) ** 2 for run in estimates) / len(estimates)
        return cls(centre - truth, spread, spread + (centre - truth) ** 2)


bias_variance_mse = Errors.of

if __name__ == "__main__":
    import matplotlib.pyplot as plt

    walk = RandomWalk()
    logged = rollouts(walk, walk.uniform_policy(), 100, np.random.default_rng(0))
    for name, method in {"Monte Carlo": incremental_mc, "TD(0)": td0}.items():
        plt.plot(method(logged, np.full(5, 0.5), gamma=1.0, step_size=constant(0.05)), label=name)
    plt.legend()
    plt.show()
