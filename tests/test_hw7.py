"""Homework 7 against facts that do not come from its solution."""

from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from assignments.cases import episodes
from assignments.hw7_approximation import figures
from assignments.hw7_approximation.inputs import rows, unrelated
from shared import Step, constant
from shared.envs import CliffWalking, Scripted
from shared.envs.approximate import Baird, LongWalk, aggregated
from solutions.hw2_prediction import prediction
from solutions.hw3_control import control
from solutions.hw7_approximation import approximation as hw7


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("world", [LongWalk, Baird])
def test_the_worlds_keep_gymnasiums_contract(world):
    check_env(world(), skip_render_check=True)


def test_the_walk_jumps_up_to_100_states_and_pays_only_at_its_ends():
    env = LongWalk()
    env.reset(seed=0)

    def outcomes(state):
        return {(env.reset(options={"state": state}), env.step(0))[1][:3] for _ in range(6000)}

    assert outcomes(499) == {(state, 0, False) for state in range(399, 600) if state != 499}
    assert outcomes(99) - outcomes(100) >= {(99, -1, True)}
    assert {one for one in outcomes(900) if one[2]} == {(900, 1, True)}


def test_the_figures_true_values_solve_the_walk():
    distance = np.abs(np.subtract.outer(np.arange(1000), np.arange(1000)))
    P = ((distance >= 1) & (distance <= 100)) / 200
    off_left = np.maximum(100 - np.arange(1000), 0) / 200
    v = np.linalg.solve(np.eye(1000) - P, off_left[::-1] - off_left)
    drawn = np.interp(range(1000), list(figures.TRUE_VALUES), list(figures.TRUE_VALUES.values()))
    assert drawn == pytest.approx(v, abs=0.005)


def test_points_share_one_tile_fewer_for_each_strip_between_them():
    coder = hw7.TileCoder(np.array([-1.0, 0.0]), np.array([3.0, 4.0]), tilings=8, tiles=4)
    point = np.array([0.06, 1.06])
    for axis in np.eye(2):
        near = [coder.features(point + axis * strips / 8) for strips in range(10)]
        assert (near @ coder.features(point)).tolist() == [8, 7, 6, 5, 4, 3, 2, 1, 0, 0]


def test_the_cars_looked_up_features_are_the_coders_own(rng):
    coder = hw7.TileCoder(figures.CAR_LOW, figures.CAR_HIGH, tilings=8, tiles=8)

    class Direct:
        def make(self, made):
            return [coder.active(*one.args) for _name, one in made.methods]

    tables = figures.tabulated(Direct())
    inside = rng.uniform(figures.CAR_LOW, figures.CAR_HIGH, (200, 2))
    for point in [*inside, figures.CAR_LOW, figures.CAR_HIGH]:
        assert (figures.looked_up(*tables, point) == coder.features(point)).all()


def test_with_a_feature_for_each_state_td_is_tabular(rng):
    data, v = episodes(rng, 4, count=6, cut=0.5), rng.normal(size=4)
    w = hw7.semi_gradient_td(data, v.copy(), rows(np.eye(4)), gamma=0.8, alpha=0.3)
    assert w == pytest.approx(prediction.td0(data, v, gamma=0.8, step_size=constant(0.3)))


def test_with_a_feature_for_each_state_sarsa_is_tabular(rng):
    q, settings = rng.normal(size=(48, 4)), dict(n_episodes=5, gamma=0.9, alpha=0.5, epsilon=0.2)
    features = partial(aggregated, n_states=48, n_groups=48)
    w = hw7.semi_gradient_sarsa(
        CliffWalking(max_steps=50), q.T.copy(), features, **settings, rng=np.random.default_rng(1)
    )
    q = control.sarsa(CliffWalking(max_steps=50), q, **settings, rng=np.random.default_rng(1))
    assert pytest.approx(q) == w.T


def test_with_one_action_sarsa_is_td(rng):
    features, w = rows(rng.uniform(-1, 1, (3, 2))), rng.normal(size=2)
    env = Scripted(3, 1, [([0, 2, 1], [1.0, -2.0], "truncated")])
    steps = [Step(0, 0, 1.0, 2, False), Step(2, 0, -2.0, 1, False)]
    acted = hw7.semi_gradient_sarsa(
        env, np.array([w]), features, n_episodes=1, gamma=0.7, alpha=0.3, epsilon=0.1, rng=rng
    )
    assert acted[0] == pytest.approx(
        hw7.semi_gradient_td([steps], w, features, gamma=0.7, alpha=0.3)
    )


def test_lstd_finds_where_tds_updates_cancel(rng):
    data, features = episodes(rng, 5, count=20), rows(rng.normal(size=(5, 3)))
    w = hw7.lstd(data, features, size=3, gamma=0.9, ridge=1e-9)
    moves = [
        hw7.semi_gradient_td([[step]], w.copy(), features, gamma=0.9, alpha=1.0) - w
        for episode in data
        for step in episode
    ]
    assert np.abs(moves).max() > 1
    assert np.sum(moves, axis=0) == pytest.approx(np.zeros(3), abs=1e-6)


def test_bairds_weights_diverge_only_off_policy():
    def values(states):
        steps = [[Step(state, Baird.SOLID, 0.0, Baird.LOWER, False)] for state in states]
        w = np.array([1.0, 1, 1, 1, 1, 1, 10, 1])
        w = hw7.semi_gradient_td(steps, w, rows(Baird.FEATURES), gamma=0.99, alpha=0.07)
        return Baird.FEATURES @ w

    assert values([]).tolist() == [3] * 6 + [12]
    assert values([6] * 1000)[6] == pytest.approx(12 * (1 - 0.07 * 0.01 * 5) ** 1000)
    assert values([*range(7)] * 150).min() > 300


def test_double_dqn_is_dqn_with_one_network_and_never_above_it(rng):
    batch, (online, target) = unrelated(rng, 30, 9, ends=0.3), map(rows, rng.normal(size=(2, 4, 9)))
    plain = hw7.dqn_targets(batch, target, gamma=0.9)
    assert hw7.double_dqn_targets(batch, target, target, gamma=0.9) == pytest.approx(plain)
    below = plain - hw7.double_dqn_targets(batch, online, target, gamma=0.9)
    assert below.min() == 0 < below.max()
