"""The environments and reference solutions together give the figures of Sutton & Barto.

An exact figure must match to its last digit. A simulated one must lie within four standard
errors of the mean of independent runs made here, plus half a unit of its last digit.
`pytest -s` prints the measurements.
"""

import math
from functools import cache

import gymnasium as gym
import numpy as np
import pytest

from shared import constant, rollouts
from shared.envs import (
    Blackjack,
    CliffWalking,
    MaximizationBias,
    RandomWalk,
    Recorder,
    TicTacToe,
    Tiger,
    WindyGridworld,
)
from solutions.hw1_planning import planning
from solutions.hw2_prediction import prediction
from solutions.hw3_control import control
from solutions.hw4_off_policy import off_policy

SEED = 0
Z = 4
WALK_VALUES = np.arange(1, 6) / 6


@pytest.fixture
def rng():
    return np.random.default_rng(SEED)


def rounding(figure):
    """Half a unit of the last digit. Figures are strings, so that -50.80 keeps its 0."""
    return 0.5 * 10.0 ** -len(figure.partition(".")[2])


def assert_exact(value, figure):
    assert value == pytest.approx(float(figure), abs=rounding(figure))


def measure(name, samples, variance=None):
    variance = np.var(samples, ddof=1) if variance is None else variance
    mean, error = np.mean(samples), math.sqrt(variance / len(samples))
    print(f"\n{name}: {mean:.4g} +- {error:.2g} (n = {len(samples)})", end="")
    return mean, error


def assert_simulated(name, samples, figure, variance=None):
    mean, error = measure(name, samples, variance)
    assert mean == pytest.approx(float(figure), abs=Z * error + rounding(figure)), name


def assert_above(name, samples, bound):
    mean, error = measure(name, samples)
    assert mean - Z * error > bound, name


def train(method, world, rng, *, gamma=1.0, epsilon=0.1, **options):
    """Learn from tables of zeros, and return the record of the episodes."""
    env = Recorder(world)
    env.reset(seed=int(rng.integers(2**32)))
    n_tables = 2 if method is control.double_q_learning else 1
    tables = np.zeros((n_tables, env.observation_space.n, env.action_space.n))
    method(env, *tables, gamma=gamma, epsilon=epsilon, rng=rng, **options)
    return env


# Exact figures


def test_random_walk_values():
    env = RandomWalk()
    v = planning.policy_evaluation_exact(*env.model(), env.uniform_policy(), gamma=1)
    assert v == pytest.approx([1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6])


@pytest.mark.parametrize(("world", "steps"), [(WindyGridworld, 15), (CliffWalking, 13)])
def test_shortest_path(world, steps, rng):
    env = world(max_steps=100)
    actions, v = planning.value_iteration(*env.model(), gamma=1, tol=1e-9)
    assert v[env.start] == pytest.approx(-steps)
    (path,) = rollouts(env, np.eye(4)[actions], 1, rng)
    assert [step.reward for step in path] == [-1] * steps and path[-1].terminated


def test_cliff_epsilon_greedy_on_the_optimal_values():
    env = CliffWalking()
    P, R = env.model()
    _, v = planning.value_iteration(P, R, gamma=1, tol=1e-9)
    best = np.isclose(planning.action_values(P, R, v, gamma=1), v[:, None])
    policy = 0.1 / 4 + 0.9 * best / best.sum(axis=1, keepdims=True)
    assert_exact(planning.policy_evaluation_exact(P, R, policy, gamma=1)[env.start], "-50.80")


def test_cliff_best_epsilon_soft_policy():
    """It is the optimum of a world that swaps one action in ten for a random one (section 5.4)."""
    env = CliffWalking()
    P, R = (0.9 * table + 0.1 * table.mean(axis=1, keepdims=True) for table in env.model())
    assert_exact(planning.policy_iteration(P, R, gamma=1)[1][env.start], "-20.71")


def test_blackjack_value_and_variance():
    env = Blackjack()
    state, target = env.encode(13, 2, True), env.stick_from(20)
    P, R = env.model()
    value = planning.policy_evaluation_exact(P, R, target, gamma=1)[state]
    assert_exact(value, "-0.277204")
    # A step that follows the target has chance 1/2 and squared ratio 4, so it doubles the second
    # moment. Only the last reward can differ from 0, so G squared is the sum of squared rewards.
    squares = np.array(
        [
            [sum(o.chance * o.reward**2 for o in env.outcomes(s, a)) for a in range(2)]
            for s in range(env.n_states)
        ]
    )
    moment = planning.policy_evaluation_exact(2 * P, 2 * squares, target, gamma=1)[state]
    assert_exact(moment - value**2, "10.156")


@pytest.mark.parametrize("door", [0, 1])
def test_tiger_heard_twice(door):
    env, belief = Tiger(), np.array([0.5, 0.5])
    for _ in range(2):
        belief = planning.belief_update(belief, *env.pomdp(), action=env.LISTEN, observation=door)
    assert_exact(belief[door], "0.9698")


# Simulated figures


def test_blackjack_by_importance_sampling(rng):
    """Figure 5.3."""
    env = Blackjack()
    state, target, behavior = env.encode(13, 2, True), env.stick_from(20), env.uniform_policy()
    runs = [rollouts(env, behavior, 500, rng, start=state) for _ in range(40)]
    for method in off_policy.ordinary_importance_sampling, off_policy.weighted_importance_sampling:
        estimates = [method(run, target, behavior, gamma=1)[state] for run in runs]
        assert_simulated(method.__name__, estimates, "-0.277204")


@pytest.fixture(scope="module")
def walks():
    env, rng = RandomWalk(), np.random.default_rng(SEED)
    return [rollouts(env, env.uniform_policy(), 100, rng) for _ in range(100)]


def rms(v):
    return math.sqrt(np.mean((v - WALK_VALUES) ** 2))


@pytest.mark.parametrize(
    ("name", "alpha", "figure"),
    [
        ("td0", 0.05, "0.035"),
        ("td0", 0.1, "0.054"),
        ("td0", 0.15, "0.070"),
        ("incremental_mc", 0.01, "0.098"),
        ("incremental_mc", 0.02, "0.081"),
        ("incremental_mc", 0.03, "0.092"),
        ("incremental_mc", 0.04, "0.109"),
    ],
)
def test_random_walk_error(walks, name, alpha, figure):
    """Example 6.2."""
    method = getattr(prediction, name)
    errors = [rms(method(w, np.full(5, 0.5), gamma=1, step_size=constant(alpha))) for w in walks]
    assert_simulated(f"{name}, alpha {alpha}", errors, figure)


def test_random_walk_batch_error(walks):
    """Figure 6.2. Passes are slow, so one run shows what they converge to, and all use that."""
    # Batch TD does not see actions. A model that did would know this world exactly.
    blind = [[[step._replace(action=0) for step in e] for e in walk] for walk in walks]
    td = [prediction.certainty_equivalence(walk, np.ones((5, 1)), gamma=1) for walk in blind]
    mc = [prediction.every_visit_mc(walk, n_states=5, gamma=1) for walk in walks]
    for method, limits, figure in [
        (prediction.batch_td, td, "0.038"),
        (prediction.batch_mc, mc, "0.057"),
    ]:
        v = method(walks[0], np.full(5, 0.5), gamma=1, alpha=0.002, n_passes=250)
        assert v == pytest.approx(limits[0], abs=1e-5)
        assert_simulated(method.__name__, [rms(limit) for limit in limits], figure)
    assert_above("batch MC minus TD", [rms(m) - rms(t) for m, t in zip(mc, td, strict=True)], 0)


def test_windy_gridworld_episodes_in_8000_steps(rng):
    """Example 6.5."""
    finished = []
    for _ in range(20):
        env = train(control.sarsa, WindyGridworld(), rng, n_episodes=220, alpha=0.5)
        assert sum(env.lengths) > 8000
        finished.append(np.sum(np.cumsum(env.lengths) <= 8000))
    assert_simulated("windy episodes", finished, "160")


@pytest.mark.parametrize(
    ("name", "early", "late"),
    [
        ("sarsa", "-71.1", "-27.3"),
        ("q_learning", "-80.9", "-48.7"),
        ("expected_sarsa", "-56.0", "-20.8"),
    ],
)
def test_cliff_returns(name, early, late, rng):
    """Example 6.6 and Figure 6.3."""
    method = getattr(control, name)
    returns = np.array(
        [train(method, CliffWalking(), rng, n_episodes=500, alpha=0.5).returns for _ in range(20)]
    )
    hundreds = returns.reshape(20, 5, 100).mean(axis=2)
    assert_simulated(f"{name}, episodes 1-100", hundreds[:, 0], early)
    # Sarsa's spread comes from rare, very long episodes, which one hundred of each run often
    # misses. Learning has levelled off by episode 200, so the last three hundreds estimate it.
    variance = hundreds[:, 2:].var(axis=0, ddof=1).mean()
    assert_simulated(f"{name}, episodes 401-500", hundreds[:, 4], late, variance)


def went_left(method, n_runs, rng):
    """`[run, episode]`: 1 where the episode went through B, and so took a second step."""
    runs = (
        train(method, MaximizationBias(), rng, n_episodes=300, alpha=0.1) for _ in range(n_runs)
    )
    return np.array([env.lengths for env in runs]) - 1


def test_q_learning_suffers_maximization_bias(rng):
    """Figure 6.5."""
    left = went_left(control.q_learning, 400, rng)
    # The largest of many noisy means is itself biased, so some runs find it and others measure it.
    peak = left[:150].mean(axis=0).argmax()
    assert_simulated("Q-learning left, peak", left[150:, peak], "0.94")
    assert_simulated("Q-learning left, episode 300", left[:, -1], "0.14")


def test_double_q_learning_escapes_maximization_bias(rng):
    """Figure 6.5. Exploration alone goes left 5% of the time; Q-learning ends at 14%."""
    left = went_left(control.double_q_learning, 200, rng)
    assert_simulated("Double Q left, episode 1", left[:, 0], "0.50")
    mean, error = measure("Double Q left, episodes 251-300", left[:, 250:].mean(axis=1))
    assert 0.05 - Z * error < mean < 0.14 - Z * error


class TicTacToeByPairs(TicTacToe):
    """With a value for every state and action, afterstate learning is Q-learning."""

    def __init__(self):
        super().__init__()
        self.n_afterstates = self.n_states * 9

    def afterstates(self, state):
        return {action: state * 9 + action for action in super().afterstates(state)}


def test_afterstates_learn_faster_than_pairs(rng):
    def mean_return(world):
        env = Recorder(world)
        env.reset(seed=int(rng.integers(2**32)))
        v = np.zeros(world.n_afterstates)
        control.afterstate_learning(
            env, v, n_episodes=800, gamma=1, alpha=0.5, epsilon=0.1, rng=rng
        )
        return np.mean(env.returns)

    by_afterstates, by_pairs = TicTacToe(), TicTacToeByPairs()
    for world in by_afterstates, by_pairs:
        world.afterstates = cache(world.afterstates)  # only for speed
    gains = [mean_return(by_afterstates) - mean_return(by_pairs) for _ in range(40)]
    assert_above("afterstates' gain in mean return", gains, 0)


# Gymnasium's own worlds


@pytest.mark.parametrize(
    "name", ["mc_control", "sarsa", "q_learning", "expected_sarsa", "double_q_learning"]
)
def test_references_learn_frozen_lake(name, rng):
    """Late episodes must reach the goal clearly more often than random play does."""
    # On slippery ice, one Monte Carlo run in five has learned next to nothing in this time.
    world = gym.make("FrozenLake-v1", is_slippery=name != "mc_control")
    P, R = np.zeros((16, 4, 16)), np.zeros((16, 4))
    for state, action in np.ndindex(R.shape):
        for chance, after, reward, terminated in world.unwrapped.P[state][action]:
            P[state, action, after] += chance * (not terminated)
            R[state, action] += chance * reward
    by_chance = planning.policy_evaluation_exact(P, R, np.full((16, 4), 1 / 4), gamma=1)[0]
    options = {} if name == "mc_control" else {"alpha": 0.2}
    env = train(getattr(control, name), world, rng, n_episodes=1500, gamma=0.99, **options)
    assert_above(f"{name} on FrozenLake", env.returns[-700:], by_chance)


@pytest.mark.parametrize("name", ["sarsa", "q_learning", "expected_sarsa"])
def test_references_learn_taxi(name, rng):
    """An episode that does not deliver the passenger returns -200 at best."""
    world = gym.make(max(key for key in gym.registry if key.startswith("Taxi-v")))
    env = train(getattr(control, name), world, rng, n_episodes=350, alpha=0.5)
    assert_above(f"{name} on Taxi", env.returns[-50:], -200)
