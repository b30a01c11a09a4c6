"""Homework 5's worlds and solutions, against facts that do not come from those solutions."""

import numpy as np
import pytest

from assignments.hw5_exploration.scripts import bandit
from shared import Sampler, constant
from shared.envs import Recorder, Scripted
from shared.envs.bandits import BernoulliBandit, GaussianBandit
from shared.envs.mazes import DynaMaze
from solutions.hw1_planning.planning import value_iteration
from solutions.hw3_control.control import q_learning
from solutions.hw5_exploration import exploration


@pytest.fixture
def rng():
    return np.random.default_rng()


def arms(env):
    return np.array([step.action for step in env.episodes[0]])


@pytest.mark.parametrize("kind", [GaussianBandit, BernoulliBandit])
def test_a_bandit_pays_its_means_for_as_many_pulls_as_it_is_given(kind):
    env = kind([0.25, 1.0], 3)
    assert env.model()[1].tolist() == [[0.25, 1.0]]
    env.reset()
    assert [env.step(0)[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]


@pytest.mark.parametrize("means, n_pulls", [([0.5], 0), ([1.5], 1)])
def test_an_impossible_bandit_is_refused(means, n_pulls):
    with pytest.raises(ValueError):
        BernoulliBandit(means, n_pulls)


def test_the_shortest_path_through_the_maze_takes_14_steps():
    _, v = value_iteration(*DynaMaze().model(), gamma=0.95, tol=1e-9)
    assert v[DynaMaze.start] == pytest.approx(0.95**13)


def test_a_constant_step_gives_the_recency_weighted_average(rng):
    """Sutton & Barto, equation 2.6."""
    rewards = rng.normal(size=8)
    q = exploration.epsilon_greedy_bandit(
        bandit(1, rewards), np.array([5.0]), epsilon=0.1, step_size=constant(0.3), rng=rng
    )
    assert q[0] == pytest.approx(0.7**8 * 5 + 0.3 * 0.7 ** np.arange(8)[::-1] @ rewards)


def test_ucb_pulls_a_worse_arm_logarithmically_often(rng):
    """Without noise, the bounds stay level: 2 sqrt(ln t / worse) = 1 + 2 sqrt(ln t / better)."""
    env = Recorder(bandit(2, np.zeros(2000), bonus=np.array([1.0, 0.0])))
    exploration.ucb_bandit(env, n_actions=2, c=2.0, rng=rng)
    worse = arms(env).sum()
    assert abs(worse - np.log(2000) / (0.5 + np.sqrt(np.log(2000) / (2000 - worse))) ** 2) <= 1


def test_the_expected_step_of_the_gradient_bandit_is_the_gradient(rng):
    h, means = rng.uniform(-0.5, 0.5, 3), rng.normal(size=3)

    def pi(h):
        return np.exp(h) / np.exp(h).sum()

    steps = {}
    for _ in range(200):  # each arm's chance is above 0.15, so all are seen
        env = Recorder(bandit(3, [0.0], bonus=means))
        after = exploration.gradient_bandit(env, h.copy(), alpha=1.0, baseline=False, rng=rng)
        steps[arms(env)[0]] = after - h
    slopes = [(pi(h + nudge) - pi(h - nudge)) @ means / 2e-6 for nudge in 1e-6 * np.eye(3)]
    assert pi(h) @ [steps[arm] for arm in range(3)] == pytest.approx(slopes, abs=1e-7)


def test_thompson_sampling_pulls_an_arm_as_often_as_it_is_the_best():
    """Beta(3, 2) beats a uniform draw with probability 3/5. The margin is six standard errors."""
    sampler, firsts = Sampler(0), 0
    for _ in range(4000):
        prior = np.array([3.0, 1.0]), np.array([2.0, 1.0])
        a, _ = exploration.thompson_sampling(bandit(2, [1.0]), *prior, sampler=sampler)
        firsts += a[0] == 4
    assert firsts / 4000 == pytest.approx(3 / 5, abs=0.047)


def test_dyna_q_without_planning_is_q_learning(rng):
    script = [([0, 1, 1, 0], [1.0, -2.0, 0.5], ending) for ending in ("truncated", "terminated")]
    q, settings = rng.normal(size=(2, 3)), dict(n_episodes=2, gamma=0.9, alpha=0.3, epsilon=0.0)
    learned = exploration.dyna_q(
        Scripted(2, 3, script), q.copy(), **settings, n_planning=0, rng=rng, sampler=Sampler(0)
    )
    assert learned == pytest.approx(q_learning(Scripted(2, 3, script), q, **settings, rng=rng))


def test_enough_planning_solves_a_corridor_from_one_episode(rng):
    env = Scripted(4, 1, [([0, 1, 2, 3, 0], [0.0, 0.0, 0.0, 1.0], "terminated")])
    settings = dict(n_episodes=1, gamma=0.9, alpha=1.0, epsilon=0.0, n_planning=200)
    q = exploration.dyna_q(env, np.zeros((4, 1)), **settings, rng=rng, sampler=Sampler(0))
    assert q[:, 0] == pytest.approx([0.9**3, 0.9**2, 0.9, 1])
