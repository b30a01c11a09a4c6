"""Homework 8 agrees with facts that do not come from its solution."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from assignments.hw8_policy_gradient.frequencies import CHANCES, ROWS, THETA
from shared import Step, constant
from shared.envs import Scripted
from shared.envs.corridor import ShortCorridor, unit_features
from solutions.hw2_prediction.prediction import discounted_returns, incremental_mc, td0
from solutions.hw8_policy_gradient import policy_gradient as hw8


def slope(function, at, h=1e-6):
    """The gradient, by central differences."""
    nudges = h * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([(function(at + d) - function(at - d)) / (2 * h) for d in nudges], at.shape)


def corridor_value(right):
    P, R = ShortCorridor().model()
    policy = np.array([1 - right, right])
    return np.linalg.solve(np.eye(3) - policy @ P, R @ policy)[0]


def test_the_corridor_has_the_values_of_example_13_1():
    check_env(ShortCorridor(), skip_render_check=True)
    for p in (0.05, 0.3, 0.95):
        assert corridor_value(p) == pytest.approx(-2 * (2 - p) / (p * (1 - p)))
    assert (round(corridor_value(0.05)), round(corridor_value(0.95))) == (-82, -44)
    best = max(np.arange(1, 1000) / 1000, key=corridor_value)
    assert (best, round(corridor_value(best), 2)) == (0.586, -11.66)


def test_the_counted_policy_has_the_chances_that_the_report_states():
    assert np.allclose([hw8.softmax_policy(THETA, np.array(x)) for x in ROWS], CHANCES)


@pytest.mark.parametrize("action", range(3))
def test_the_log_gradient_matches_finite_differences(action):
    rng = np.random.default_rng(action)
    theta, x = rng.normal(size=(3, 4)), rng.normal(size=4)
    numeric = slope(lambda at: np.log(hw8.softmax_policy(at, x)[action]), theta)
    assert np.allclose(hw8.log_policy_gradient(theta, x, action), numeric, atol=1e-7)


@pytest.mark.parametrize("baseline", [None, [3.0, -2.0]])
def test_the_mean_update_is_the_gradient_of_the_discounted_return(baseline, monkeypatch):
    """Summed over all four episodes. It fails without the factor gamma**t."""
    theta, bonus = np.array([[0.3, -0.5], [-0.2, 0.4]]), np.array([[1.0, -2.0], [0.5, 4.0]])
    features, gamma, alpha = partial(unit_features, n_states=2), 0.6, 1e-3

    def chances(at):
        return np.exp(at.T) / np.exp(at.T).sum(axis=1, keepdims=True)

    mean = np.zeros((2, 2))
    for actions in product(range(2), repeat=2):
        monkeypatch.setattr(hw8, "draw", partial(lambda left, *_: next(left), iter(actions)))
        env = Scripted(2, 2, [([0, 1, 0], [0.0, 0.0], "terminated")], bonus=bonus)
        common = {"n_episodes": 1, "gamma": gamma, "rng": None}
        if baseline is None:
            new = hw8.reinforce(env, features, theta.copy(), alpha=alpha, **common)
        else:
            new, _ = hw8.reinforce_with_baseline(
                env,
                features,
                theta.copy(),
                np.array(baseline),
                alpha_theta=alpha,
                alpha_w=0.1,
                **common,
            )
        mean += chances(theta)[[0, 1], actions].prod() * (new - theta) / alpha
    assert np.allclose(
        mean, slope(lambda at: (chances(at) * bonus).sum(axis=1) @ [1, gamma], theta)
    )


@pytest.mark.parametrize(
    "learn, predict", [(hw8.actor_critic, td0), (hw8.reinforce_with_baseline, incremental_mc)]
)
def test_with_a_table_the_values_are_those_of_homework_2(learn, predict):
    states, rewards, v = [0, 1, 1, 0, 2], [1.0, -2.0, 0.5, 3.0], np.array([0.4, -1.0, 7.0])
    episode = list(map(Step, states, [0] * 4, rewards, states[1:], [False] * 3 + [True]))
    _, w = learn(
        Scripted(3, 2, [(states, rewards, "terminated")] * 2),
        partial(unit_features, n_states=3),
        np.zeros((2, 3)),
        v.copy(),
        n_episodes=2,
        gamma=0.8,
        alpha_theta=0.1,
        alpha_w=0.3,
        rng=np.random.default_rng(),
    )
    assert np.allclose(w, predict([episode] * 2, v, gamma=0.8, step_size=constant(0.3)))


def test_advantages_run_from_the_td_error_to_the_return_less_the_value():
    rewards, v = np.array([1.0, -2.0, 0.5, 3.0]), np.array([0.4, -1.0, 2.0, 0.7, 9.0])
    ends = np.arange(4) == 3
    gae = partial(hw8.generalized_advantages, rewards, v[:-1], v[1:], gamma=0.8)
    never = np.zeros(4, bool)
    assert np.allclose(gae(ends, never, lam=1), discounted_returns(rewards, gamma=0.8) - v[:-1])
    assert np.allclose(gae(never, ends, lam=0), rewards + 0.8 * v[1:] - v[:-1])


def test_the_clipped_objective_is_flat_only_past_a_change_for_the_better():
    ratios, advantages = np.array([1.5, 0.5, 0.5, 1.1, 1.5]), np.array([-1.0, 1, -1, 1, 1])
    old = np.full(5, -2.0)
    objective = partial(
        hw8.clipped_objective, old_log_chances=old, advantages=advantages, epsilon=0.2
    )
    assert np.allclose(5 * slope(objective, old + np.log(ratios)), [-1.5, 0.5, 0, 1.1, 0])
