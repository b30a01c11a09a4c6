"""Homework 6 agrees with exact values, with the definitions, and with the earlier homeworks."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from assignments.cases import certain, chances, episodes, mixed
from assignments.hw6_multi_step.examples import MOSTLY_RIGHT, ROVER_VALUE, WALK_VALUES
from shared import Step, constant
from shared.envs import MarsRover, RandomMDP, Recorder
from shared.envs.nineteen_walk import NineteenWalk
from solutions.hw2_prediction.prediction import incremental_mc, td0
from solutions.hw3_control.control import sarsa
from solutions.hw6_multi_step import multi_step as hw6

GAMMA, ALPHA = 0.9, 0.3


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def exact_q(world, policy, gamma):
    P, R = world.model()
    moves = np.einsum("sa,sat->st", policy, P)
    v = np.linalg.solve(np.eye(len(P)) - gamma * moves, (policy * R).sum(axis=1))
    return R + gamma * P @ v


def test_the_stated_true_values_solve_the_models():
    walk = NineteenWalk()
    check_env(walk, skip_render_check=True)
    assert exact_q(walk, walk.uniform_policy(), 1).mean(axis=1) == pytest.approx(WALK_VALUES)
    steps = np.linalg.solve(np.eye(19) - walk.model()[0].mean(axis=1), np.ones(19))
    assert steps[walk.start] == pytest.approx(100)
    assert exact_q(MarsRover(), MOSTLY_RIGHT, 0.9)[3, 1] == pytest.approx(ROVER_VALUE)


def test_one_step_is_td0_and_all_steps_are_monte_carlo(rng):
    v, ours = mixed(rng, 3), {"gamma": GAMMA, "alpha": ALPHA}
    theirs = {"gamma": GAMMA, "step_size": constant(ALPHA)}
    data = episodes(rng, 3, count=6, numbers=mixed, cut=0.5)
    expected = pytest.approx(td0(data, v.copy(), **theirs))
    assert hw6.n_step_td(data, v.copy(), **ours, n=1) == expected
    assert hw6.td_lambda(data, v.copy(), **ours, lam=0.0) == expected
    data = episodes(rng, 3, count=6, numbers=mixed)
    expected = pytest.approx(incremental_mc(data, v.copy(), **theirs))
    assert hw6.n_step_td(data, v.copy(), **ours, n=99) == expected


def play(learn, q, seed, max_steps, epsilon=0.4, **settings):
    env = Recorder(RandomMDP(max_steps=max_steps))
    env.reset(seed=seed)
    settings |= {"gamma": GAMMA, "alpha": ALPHA, "epsilon": epsilon}
    q = learn(env, q.copy(), n_episodes=30, **settings, rng=np.random.default_rng(seed + 1))
    return q, env.episodes


def test_one_step_is_sarsa(rng):
    given = mixed(rng, (5, 3)), int(rng.integers(1000)), 4
    expected = pytest.approx(play(sarsa, *given)[0])
    assert play(hw6.n_step_sarsa, *given, n=1)[0] == expected
    for replacing in (False, True):
        assert play(hw6.sarsa_lambda, *given, lam=0.0, replacing=replacing)[0] == expected


def over_pairs(episode):
    """The same complete episode, with each pair as a state of its own."""
    pairs = [3 * step.state + step.action for step in episode]
    return [
        Step(pair, 0, step.reward, after, step.terminated)
        for pair, after, step in zip(pairs, [*pairs[1:], 0], episode, strict=True)
    ]


@pytest.mark.parametrize(
    "control, prediction, reach, more",
    [
        (hw6.n_step_sarsa, hw6.n_step_td, {"n": 3}, {}),
        (hw6.sarsa_lambda, hw6.td_lambda, {"lam": 0.7}, {"replacing": False}),
    ],
)
def test_sarsa_is_td_over_pairs(rng, control, prediction, reach, more):
    q = mixed(rng, (5, 3))
    learned, data = play(control, q, int(rng.integers(1000)), None, **reach, **more)
    v = prediction(list(map(over_pairs, data)), q.flatten(), gamma=GAMMA, alpha=ALPHA, **reach)
    assert learned.ravel() == pytest.approx(v)


@pytest.mark.parametrize("cut", [0.0, 1.0])
def test_a_lambda_return_is_the_weighted_mean_of_n_step_returns(rng, cut):
    episode, v, lam = episodes(rng, 3, count=1, numbers=mixed, cut=cut)[0], mixed(rng, 3), 0.6
    for t, found in enumerate(hw6.lambda_returns(episode, v, gamma=GAMMA, lam=lam)):
        rest = episode[t:]
        powers = np.arange(len(rest))
        ahead = np.array([v[step.next_state] * (not step.terminated) for step in rest])
        returns = np.cumsum(GAMMA**powers * [step.reward for step in rest])
        weights = (1 - lam) * lam**powers
        weights[-1] = 1 - weights[:-1].sum()
        assert found == pytest.approx(weights @ (returns + GAMMA ** (powers + 1) * ahead))


def test_with_tiny_steps_the_backward_view_is_the_forward_view(rng):
    episode = episodes(rng, 3, count=1, length=(12, 12), numbers=mixed, cut=0.5)[0]
    v, states = mixed(rng, 3), [step.state for step in episode]
    errors = hw6.lambda_returns(episode, v, gamma=GAMMA, lam=0.7) - v[states]
    moved = hw6.td_lambda([episode], v.copy(), gamma=GAMMA, alpha=1e-8, lam=0.7) - v
    assert moved / 1e-8 == pytest.approx(np.bincount(states, errors), abs=1e-4)


@pytest.mark.parametrize("soft", [True, False])
def test_a_tree_backup_is_a_sum_of_expected_errors(rng, soft):
    """Sutton & Barto, Exercise 7.11. No state recurs, so each window reads the initial table."""
    q, target = mixed(rng, (7, 3)), chances(rng, (7, 3)) if soft else certain(rng, 7, 3)
    actions, rewards = rng.integers(3, size=6), mixed(rng, 6)
    episode = [Step(t, actions[t], rewards[t], t + 1, False) for t in range(6)]
    errors = rewards + GAMMA * (target * q).sum(axis=1)[1:] - q[range(6), actions]
    learned = hw6.tree_backup([episode], q.copy(), target, gamma=GAMMA, alpha=1.0, n=3)
    for t in range(6):
        later = range(t + 1, min(t + 3, 6))
        weights = np.cumprod([1, *(GAMMA * target[k, actions[k]] for k in later)])
        assert (learned - q)[t, actions[t]] == pytest.approx(weights @ errors[t : t + 3])
