"""The reference solutions against arithmetic done on paper, and against laws they must obey."""

import doctest
import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared import Step, constant, decaying, rollouts
from shared.envs import RandomMDP, Recorder, Scripted
from solutions.hw1_planning import planning
from solutions.hw2_prediction import prediction
from solutions.hw3_control import control
from solutions.hw4_off_policy import off_policy

SEED = 0
each_gamma = pytest.mark.parametrize("gamma", [0.0, 0.5, 0.9, 1.0])
law = settings(derandomize=True, database=None, deadline=None, max_examples=20)
seeds = st.integers(0, 2**32 - 1)
gammas = st.sampled_from([1.0, 0.9, 0.5, 0.0])
fractions = st.floats(0.05, 1)
N_STATES, N_ACTIONS = SHAPE = 4, 3


def close(found, expected, atol=1e-9):
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, expected, rtol=0, atol=atol, equal_nan=False)


def episode(states, rewards, actions=None):
    """A complete episode. Its last `next_state` is the first state, whose value must not count."""
    actions = actions or [0] * len(states)
    afters = [*states[1:], states[0]]
    return [
        Step(states[t], actions[t], rewards[t], afters[t], t == len(states) - 1)
        for t in range(len(states))
    ]


class Case:
    """A random world, two policies, initial tables, and episodes played by `behavior`."""

    def __init__(self, seed, max_steps=None):
        self.rng = rng = np.random.default_rng(seed)
        self.env = RandomMDP(seed, N_STATES, N_ACTIONS, max_steps)
        self.P, self.R = self.env.model()
        self.target, self.behavior = rng.dirichlet([2] * N_ACTIONS, (2, N_STATES))
        self.v, self.q = rng.normal(size=N_STATES), rng.normal(size=SHAPE)
        self.episodes = rollouts(self.env, self.behavior, 8, rng)
        self.steps = [step for played in self.episodes for step in played]


def mean_returns(episodes, q, gamma, weight=lambda later: 1):
    """`q` with each pair set to the weighted mean of its returns, straight from the definition."""
    totals, weights = np.zeros(q.shape), np.zeros(q.shape)
    for played in episodes:
        for t, (state, action, *_) in enumerate(played):
            g = sum(gamma**k * step.reward for k, step in enumerate(played[t:]))
            totals[state, action] += weight(played[t + 1 :]) * g
            weights[state, action] += weight(played[t + 1 :])
    return np.divide(totals, weights, out=q.copy(), where=weights > 0)


@pytest.mark.parametrize("module", [planning, prediction, control, off_policy])
def test_doctests(module):
    result = doctest.testmod(module, verbose=False)
    assert result.attempted > 0 and result.failed == 0


# Homework 1 on paper


def test_one_state_that_pays_one_for_ever():
    P, R, policy = np.ones((1, 1, 1)), np.ones((1, 1)), np.ones((1, 1))
    close(planning.action_values(P, R, np.zeros(1), gamma=0.9), [[1]])
    close(planning.generalized_policy_iteration(P, R, gamma=0.9, n_rounds=1, n_sweeps=1), [1])
    close(planning.policy_evaluation_exact(P, R, policy, gamma=0.9), [10])
    close(planning.policy_evaluation(P, R, policy, gamma=0.9, tol=1e-11), [10])
    close(planning.value_iteration(P, R, gamma=0.9, tol=1e-11)[1], [10])
    close(planning.policy_iteration(P, R, gamma=0.9)[1], [10])


@each_gamma
def test_stay_or_leave(gamma):
    """Action 0 pays 2 and stays half the time; action 1 pays 3 and ends."""
    P, R, coin = np.array([[[0.5], [0.0]]]), np.array([[2.0, 3.0]]), np.array([[0.5, 0.5]])
    close(planning.action_values(P, R, np.array([8.0]), gamma=gamma), [[2 + gamma * 0.5 * 8, 3]])

    by_coin = [(0.5 * 2 + 0.5 * 3) / (1 - gamma * 0.5 * 0.5)]
    close(planning.policy_evaluation_exact(P, R, coin, gamma=gamma), by_coin)
    close(planning.policy_evaluation(P, R, coin, gamma=gamma, tol=1e-10), by_coin)

    staying = 2 / (1 - gamma * 0.5)
    best = [[0], [staying]] if staying > 3 else [[1], [3]]
    close(planning.policy_iteration(P, R, gamma=gamma), best)
    close(planning.value_iteration(P, R, gamma=gamma, tol=1e-10), best)

    # The first round leaves, for 3. The second stays if that now looks better.
    one_sweep = 2 + gamma * 0.5 * 3
    close(
        planning.generalized_policy_iteration(P, R, gamma=gamma, n_rounds=2, n_sweeps=2),
        [2 + gamma * 0.5 * one_sweep if one_sweep > 3 else 3],
    )


def test_belief_moves_and_then_looks():
    P = np.array([[[1, 0], [0.9, 0.1]], [[0, 1], [0.3, 0.7]]])
    O = np.array([np.full((2, 2), 0.5), [[0.8, 0.2], [0.4, 0.6]]])
    first, second = (0.25 * 0.9 + 0.75 * 0.3) * 0.2, (0.25 * 0.1 + 0.75 * 0.7) * 0.6
    close(
        planning.belief_update(np.array([0.25, 0.75]), P, O, action=1, observation=1),
        [first / (first + second), second / (first + second)],
    )


# Homework 2 on paper


@each_gamma
def test_mars_rover(gamma):
    """Brunskill's episode: s3, s2, s2, s1."""
    data = [episode([2, 1, 1, 0], [0, 0, 0, 1])]
    rest = [0, 0, 0, 0]

    def from_zero(method, step_size):
        return method(data, np.zeros(7), gamma=gamma, step_size=step_size)

    close(prediction.discounted_returns([0, 0, 0, 1], gamma=gamma), [gamma**3, gamma**2, gamma, 1])
    close(prediction.first_visit_mc(data, n_states=7, gamma=gamma), [1, gamma**2, gamma**3, *rest])
    every_visit = [1, (gamma**2 + gamma) / 2, gamma**3, *rest]
    close(prediction.every_visit_mc(data, n_states=7, gamma=gamma), every_visit)
    close(from_zero(prediction.incremental_mc, decaying()), every_visit)
    close(from_zero(prediction.incremental_mc, constant(1)), [1, gamma, gamma**3, *rest])
    close(from_zero(prediction.td0, constant(1)), [1, 0, 0, *rest])
    close(
        prediction.certainty_equivalence(data, np.ones((7, 1)), gamma=gamma),
        [1, 0.5 * gamma / (1 - 0.5 * gamma), 0.5 * gamma**2 / (1 - 0.5 * gamma), *rest],
    )


@each_gamma
def test_a_and_b(gamma):
    """Sutton & Barto, Example 6.4. With γ = 1: (0, 0.75) against (0.75, 0.75)."""
    data = [episode([0, 1], [0, 0]), *[episode([1], [1])] * 6, episode([1], [0])]
    batch = dict(gamma=gamma, alpha=0.1, n_passes=250)
    markov = [0 + gamma * 6 / 8, 6 / 8]
    close(prediction.batch_mc(data, np.ones(2), **batch), [0, 6 / 8])
    close(prediction.batch_td(data, np.ones(2), **batch), markov)
    close(prediction.certainty_equivalence(data, np.ones((2, 1)), gamma=gamma), markov)
    P, R = prediction.estimate_model(data, n_states=2, n_actions=2)
    close(P, [[[0, 1], [0, 0]], [[0, 0], [0, 0]]])
    close(R, [[0, 0], [6 / 8, 0]])


def drive_home(method, gamma):
    """Sutton & Barto, Example 6.1."""
    data = [episode([0, 1, 2, 3, 4], [5, 15, 10, 10, 3])]
    return method(data, np.array([30.0, 35, 15, 10, 3]), gamma=gamma, step_size=constant(1))


def test_driving_home():
    close(drive_home(prediction.incremental_mc, 1), [43, 38, 23, 13, 3])
    close(drive_home(prediction.td0, 1), [40, 30, 20, 13, 3])


@each_gamma
def test_driving_home_discounted(gamma):
    close(
        drive_home(prediction.incremental_mc, gamma),
        [
            5 + gamma * 15 + gamma**2 * 10 + gamma**3 * 10 + gamma**4 * 3,
            15 + gamma * 10 + gamma**2 * 10 + gamma**3 * 3,
            10 + gamma * 10 + gamma**2 * 3,
            10 + gamma * 3,
            3,
        ],
    )
    close(
        drive_home(prediction.td0, gamma),
        [5 + gamma * 35, 15 + gamma * 15, 10 + gamma * 10, 10 + gamma * 3, 3],
    )


@each_gamma
def test_td_counts_across_episodes_and_bootstraps_when_cut_short(gamma):
    data = [[Step(0, 0, 1, 1, False)], [Step(0, 0, 2, 1, True)]]
    close(
        prediction.td0(data, np.array([9.0, 4.0]), gamma=gamma, step_size=decaying()),
        [((1 + gamma * 4) + 2) / 2, 4],
    )


@each_gamma
def test_a_batch_pass_holds_the_values_still(gamma):
    data, batch = [episode([0, 0], [1, 2])], dict(gamma=gamma, alpha=0.1, n_passes=1)
    close(
        prediction.batch_mc(data, np.array([5.0]), **batch),
        [5 + 0.1 * (1 + gamma * 2 - 5) + 0.1 * (2 - 5)],
    )
    close(
        prediction.batch_td(data, np.array([5.0]), **batch),
        [5 + 0.1 * (1 + gamma * 5 - 5) + 0.1 * (2 - 5)],
    )


# Homework 3 on paper


@pytest.mark.parametrize("epsilon", [0, 0.3, 1])
def test_epsilon_greedy_chances(epsilon):
    rng, n = np.random.default_rng(SEED), 5000
    values = np.array([-3.0, -1.0, -2.0])
    counts = Counter(control.epsilon_greedy(values, epsilon=epsilon, rng=rng) for _ in range(n))
    for action, p in enumerate([epsilon / 3, 1 - epsilon + epsilon / 3, epsilon / 3]):
        assert abs(counts[action] / n - p) <= 4 * math.sqrt(p * (1 - p) / n)


@each_gamma
@pytest.mark.parametrize("ending", ["terminated", "truncated", "both"])
class TestOneStep:
    """From state 0 to state 1 for a reward of 3. Only truncation alone looks ahead."""

    def learn(self, method, tables, gamma, ending, epsilon, moves=None):
        """Every distinct result of 100 tries, in ascending order."""
        rng, results = np.random.default_rng(SEED), set()
        for _ in range(100):
            env = Scripted(2, 2, [([0, 1], [3.0], ending)], moves)
            fresh = [np.array(table, dtype=float) for table in tables]
            result = method(
                env, *fresh, n_episodes=1, gamma=gamma, alpha=0.25, epsilon=epsilon, rng=rng
            )
            results.add(tuple(np.ravel(result)))
        return sorted(results)

    def moved(self, value, future, gamma, ending):
        return value + 0.25 * (3 + (gamma * future if ending == "truncated" else 0) - value)

    @pytest.mark.parametrize(
        ("method", "futures"),
        [
            (control.sarsa, [2, 6]),
            (control.q_learning, [6]),
            (control.expected_sarsa, [0.4 * 2 + 0.6 * 6]),
        ],
    )
    def test_one_table(self, method, futures, gamma, ending):
        expected = {(self.moved(1, future, gamma, ending), 0, 2, 6) for future in futures}
        expected |= {(1, self.moved(0, future, gamma, ending), 2, 6) for future in futures}
        close(self.learn(method, [[[1, 0], [2, 6]]], gamma, ending, 0.8), sorted(expected))

    def test_double_q(self, gamma, ending):
        # Action 0 is best in the sum. In state 1, q1 selects action 1 and q2 selects action 0.
        tables = [[[1, 2], [5, 6]], [[2, 0], [8, 7]]]
        first = (self.moved(1, 7, gamma, ending), 2, 5, 6, 2, 0, 8, 7)
        second = (1, 2, 5, 6, self.moved(2, 5, gamma, ending), 0, 8, 7)
        close(self.learn(control.double_q_learning, tables, gamma, ending, 0), [second, first])

    def test_afterstates(self, gamma, ending):
        moves = [{1: 2}, {0: 1, 1: 0}]
        close(
            self.learn(control.afterstate_learning, [[6, 2, 1, 9]], gamma, ending, 0.8, moves),
            [(6, 2, self.moved(1, 6, gamma, ending), 9)],
        )


@each_gamma
def test_monte_carlo_control_averages_every_visit(gamma):
    script = [([0, 0, 0], [1.0, 2.0], "terminated"), ([0, 0], [4.0], "truncated")]
    expected = [[((1 + gamma * 2) + 2 + 4) / 3]]
    options = dict(n_episodes=2, gamma=gamma, rng=np.random.default_rng(SEED))
    for method, extra in [(control.mc_exploring_starts, {}), (control.mc_control, {"epsilon": 1})]:
        close(method(Scripted(1, 1, script), np.full((1, 1), 9.0), **options, **extra), expected)


def test_exploring_starts_are_uniform_and_the_rest_is_greedy():
    n, rng = 3000, np.random.default_rng(SEED)
    env = Recorder(Scripted(3, 2, [([0, 2, 0], [0.0, 0.0], "terminated")] * n, bonus=[[0, 1]] * 3))
    control.mc_exploring_starts(env, np.array([[0, 1.0]] * 3), n_episodes=n, gamma=0, rng=rng)
    starts = Counter(first[:2] for first, _ in env.episodes)
    for pair in itertools.product(range(3), range(2)):
        assert abs(starts[pair] / n - 1 / 6) <= 4 * math.sqrt(1 / 6 * 5 / 6 / n)
    assert {second.action for _, second in env.episodes} == {1}


# Homework 4 on paper

TARGET = np.array([[0.8, 0.2], [1.0, 0.0], [0.5, 0.5]])
BEHAVIOR = np.array([[0.5, 0.5], [0.25, 0.75], [0.5, 0.5]])
LOGGED = [
    episode([0, 1], [1, 2], actions=[0, 0]),
    episode([0, 1], [3, 4], actions=[1, 1]),
    episode([0], [5], actions=[0]),
]


@each_gamma
def test_importance_sampling(gamma):
    a, b = 0.8 / 0.5, 1 / 0.25
    close(off_policy.importance_ratios(LOGGED[0], TARGET, BEHAVIOR), [a * b, b])
    close(off_policy.importance_ratios(LOGGED[1], TARGET, BEHAVIOR), [0, 0])
    total = a * b * (1 + gamma * 2) + 0 + a * 5
    close(
        off_policy.ordinary_importance_sampling(LOGGED, TARGET, BEHAVIOR, gamma=gamma),
        [total / 3, (b * 2 + 0) / 2, 0],
    )
    close(
        off_policy.weighted_importance_sampling(LOGGED, TARGET, BEHAVIOR, gamma=gamma),
        [total / (a * b + 0 + a), b * 2 / (b + 0), 0],
    )
    close(
        off_policy.weighted_importance_sampling([LOGGED[1]], TARGET, BEHAVIOR, gamma=gamma),
        [0, 0, 0],
    )
    close(
        off_policy.off_policy_mc_prediction(
            LOGGED, np.full((3, 2), 9.0), TARGET, BEHAVIOR, gamma=gamma
        ),
        [[(b * (1 + gamma * 2) + 1 * 5) / (b + 1), 9], [2, 4], [9, 9]],
    )


@each_gamma
def test_off_policy_control_asks_the_updated_table(gamma):
    # In state 1, each of the first two episodes makes its own action the greedy one.
    q = np.array([[9.0, 9.0], [0.0, 1.0], [9.0, 9.0]])
    close(
        off_policy.off_policy_mc_control(LOGGED, q, BEHAVIOR, gamma=gamma),
        [[(1 / 0.25 * (1 + gamma * 2) + 1 * 5) / (1 / 0.25 + 1), 3 + gamma * 4], [2, 4], [9, 9]],
    )
    # Here the update takes that place away, so state 0 is not reached.
    q = np.array([[9.0, 9.0], [8.0, 7.0], [9.0, 9.0]])
    close(
        off_policy.off_policy_mc_control(LOGGED[:1], q, BEHAVIOR, gamma=gamma),
        [[9, 9], [2, 7], [9, 9]],
    )


@each_gamma
def test_off_policy_expected_sarsa(gamma):
    data = [[Step(1, 0, 8, 0, True)], [Step(0, 1, 3, 1, False)]]
    q, raised = np.array([[1.0, 1.0], [4.0, 5.0]]), 4 + 0.5 * (8 - 4)
    close(
        off_policy.off_policy_expected_sarsa(data, q, gamma=gamma, alpha=0.5, target_epsilon=0.2),
        [[1, 1 + 0.5 * (3 + gamma * (0.9 * raised + 0.1 * 5) - 1)], [raised, 5]],
    )


# Laws of homework 1


@law
@given(seeds, gammas)
def test_evaluation_solves_the_bellman_equation(seed, gamma):
    c = Case(seed)
    v = planning.policy_evaluation_exact(c.P, c.R, c.target, gamma=gamma)
    close((c.target * planning.action_values(c.P, c.R, v, gamma=gamma)).sum(axis=1), v)
    # Every step ends with chance at least 0.1, so a sweep contracts by 0.9 or better.
    swept = planning.policy_evaluation(c.P, c.R, c.target, gamma=gamma, tol=1e-4)
    close(swept, v, atol=1e-4 * 0.9 / (1 - 0.9))


@law
@given(seeds, gammas)
def test_planners_find_the_best_of_all_deterministic_policies(seed, gamma):
    c = Case(seed)
    values = {
        actions: planning.policy_evaluation_exact(
            c.P, c.R, np.eye(N_ACTIONS)[list(actions)], gamma=gamma
        )
        for actions in itertools.product(range(N_ACTIONS), repeat=N_STATES)
    }
    best = np.max(list(values.values()), axis=0)
    for actions, v in [
        planning.policy_iteration(c.P, c.R, gamma=gamma),
        planning.value_iteration(c.P, c.R, gamma=gamma, tol=1e-10),
    ]:
        close(v, best)
        close(values[tuple(actions)], best)
    close(
        planning.generalized_policy_iteration(c.P, c.R, gamma=gamma, n_rounds=80, n_sweeps=4), best
    )


@law
@given(seeds, gammas)
def test_policy_iteration_stops_when_every_action_ties(seed, gamma):
    c = Case(seed)
    R = c.v[:, None] - gamma * c.P @ c.v  # makes every policy worth c.v, up to rounding
    close(planning.policy_iteration(c.P, R, gamma=gamma)[1], c.v)


@law
@given(seeds, gammas, st.integers(0, 5))
def test_one_sweep_a_round_is_value_iteration(seed, gamma, n_rounds):
    c, v = Case(seed), np.zeros(N_STATES)
    for _ in range(n_rounds):
        v = (c.R + gamma * c.P @ v).max(axis=1)
    close(
        planning.generalized_policy_iteration(c.P, c.R, gamma=gamma, n_rounds=n_rounds, n_sweeps=1),
        v,
    )


@law
@given(seeds, st.integers(0, 1))
def test_the_mean_posterior_is_the_prediction(seed, action):
    rng = np.random.default_rng(seed)
    belief = rng.dirichlet(np.ones(3))
    P, O = rng.dirichlet(np.ones(3), (3, 2)), rng.dirichlet(np.ones(4), (2, 3))
    predicted = sum(belief[s] * P[s, action] for s in range(3))
    posteriors = [
        planning.belief_update(belief, P, O, action=action, observation=o) for o in range(4)
    ]
    close(np.sum(posteriors, axis=1), np.ones(4))
    close(predicted @ O[action] @ posteriors, predicted)


# Laws of homework 2


@law
@given(st.lists(st.floats(-10, 10), min_size=1, max_size=20), gammas)
def test_returns_are_discounted_sums(rewards, gamma):
    close(
        prediction.discounted_returns(rewards, gamma=gamma),
        [sum(gamma**k * r for k, r in enumerate(rewards[t:])) for t in range(len(rewards))],
    )


@law
@given(seeds, gammas)
def test_first_visit_is_the_mean_over_episodes_cut_at_the_first_visit(seed, gamma):
    c = Case(seed)
    v = prediction.first_visit_mc(c.episodes, n_states=N_STATES, gamma=gamma)
    for state in range(N_STATES):
        tails = [list(itertools.dropwhile(lambda s, x=state: s.state != x, e)) for e in c.episodes]
        returns = [sum(gamma**k * s.reward for k, s in enumerate(tail)) for tail in tails if tail]
        close(v[state], np.mean(returns or [0]))


@law
@given(seeds, gammas)
def test_incremental_and_batch_monte_carlo_reach_the_every_visit_mean(seed, gamma):
    c = Case(seed)
    visits = np.bincount([step.state for step in c.steps], minlength=N_STATES)
    mean = prediction.every_visit_mc(c.episodes, n_states=N_STATES, gamma=gamma)
    close(
        prediction.incremental_mc(c.episodes, c.v.copy(), gamma=gamma, step_size=decaying()),
        np.where(visits, mean, c.v),
    )
    close(
        prediction.batch_mc(c.episodes, c.v.copy(), gamma=gamma, alpha=0.02, n_passes=5),
        mean + (1 - 0.02 * visits) ** 5 * (c.v - mean),
    )


@law
@given(seeds, gammas)
def test_certainty_equivalence_is_the_fixed_point_of_batch_td(seed, gamma):
    c = Case(seed)
    counts = np.zeros(SHAPE)
    for step in c.steps:
        counts[step.state, step.action] += 1
    played = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    v = prediction.certainty_equivalence(c.episodes, played, gamma=gamma)
    close(prediction.batch_td(c.episodes, v.copy(), gamma=gamma, alpha=0.02, n_passes=3), v)


@law
@given(seeds, gammas)
def test_certainty_equivalence_plans_in_the_estimated_model(seed, gamma):
    c = Case(seed)
    P, R = prediction.estimate_model(c.episodes, n_states=N_STATES, n_actions=N_ACTIONS)
    for pair in {step[:2] for step in c.steps}:
        steps = [step for step in c.steps if step[:2] == pair]
        close(1 - P[pair].sum(), np.mean([step.terminated for step in steps]))
        close(R[pair], np.mean([step.reward for step in steps]))
    close(
        prediction.certainty_equivalence(c.episodes, c.target, gamma=gamma),
        planning.policy_evaluation_exact(P, R, c.target, gamma=gamma),
    )


@law
@given(seeds, fractions, st.floats(0, 1))
def test_td_is_monte_carlo_when_the_future_is_worthless(seed, first, power):
    c, options = Case(seed), dict(gamma=0, step_size=decaying(first, power))
    close(
        prediction.td0(c.episodes, c.v.copy(), **options),
        prediction.incremental_mc(c.episodes, c.v.copy(), **options),
    )


@law
@given(seeds, st.integers(1, 6))
def test_bias_and_variance_make_up_the_mean_squared_error(seed, n_runs):
    truth, *runs = np.random.default_rng(seed).normal(size=(1 + n_runs, 3))
    errors = np.array(runs) - truth
    close(
        prediction.bias_variance_mse(np.array(runs), truth),
        [errors.mean(axis=0), errors.var(axis=0), (errors**2).mean(axis=0)],
    )


# Laws of homework 3


def learn(method, c, gamma, **options):
    """What `method` learns in 10 episodes, and those episodes."""
    env = Recorder(c.env)
    q = method(env, c.q.copy(), n_episodes=10, gamma=gamma, rng=c.rng, **options)
    assert len(env.episodes) == 10
    return q, env.episodes


@law
@given(seeds, gammas, fractions)
def test_monte_carlo_control_returns_the_mean_of_what_it_saw(seed, gamma, epsilon):
    c = Case(seed, max_steps=4)
    for q, episodes in [
        learn(control.mc_control, c, gamma, epsilon=epsilon),
        learn(control.mc_exploring_starts, c, gamma),
    ]:
        close(q, mean_returns(episodes, c.q, gamma))


@law
@given(seeds, gammas, fractions, fractions)
def test_learning_online_equals_learning_from_the_log(seed, gamma, alpha, epsilon):
    c = Case(seed, max_steps=4)
    for method, target_epsilon in [(control.q_learning, 0), (control.expected_sarsa, epsilon)]:
        q, episodes = learn(method, c, gamma, alpha=alpha, epsilon=epsilon)
        options = dict(gamma=gamma, alpha=alpha, target_epsilon=target_epsilon)
        close(q, off_policy.off_policy_expected_sarsa(episodes, c.q.copy(), **options))


@law
@given(seeds, gammas, fractions, fractions)
def test_sarsa_is_td_on_the_pairs_it_played(seed, gamma, alpha, epsilon):
    c = Case(seed)
    q, episodes = learn(control.sarsa, c, gamma, alpha=alpha, epsilon=epsilon)
    on_pairs = [
        episode([s.state * N_ACTIONS + s.action for s in played], [s.reward for s in played])
        for played in episodes
    ]
    v = prediction.td0(on_pairs, c.q.flatten(), gamma=gamma, step_size=constant(alpha))
    close(q, v.reshape(SHAPE))


@law
@given(seeds, gammas, fractions, fractions)
def test_one_afterstate_for_each_pair_is_q_learning(seed, gamma, alpha, epsilon):
    c = Case(seed, max_steps=4)
    env = Recorder(c.env)
    env.afterstates = lambda state: {a: state * N_ACTIONS + a for a in range(N_ACTIONS)}
    options = dict(gamma=gamma, alpha=alpha)
    v = control.afterstate_learning(
        env, c.q.flatten(), n_episodes=10, epsilon=epsilon, rng=c.rng, **options
    )
    close(
        v.reshape(SHAPE),
        off_policy.off_policy_expected_sarsa(env.episodes, c.q, target_epsilon=0, **options),
    )


@law
@given(seeds, gammas, fractions)
def test_double_q_is_unmoved_at_the_optimum_of_a_deterministic_world(seed, gamma, alpha):
    rng = np.random.default_rng(seed)
    rewards = rng.normal(size=SHAPE)
    best = rewards.copy()
    for state in reversed(range(N_STATES - 1)):
        best[state] += gamma * best[state + 1].max()
    corridor = ([*range(N_STATES), 0], [0.0] * N_STATES, "terminated")
    env = Scripted(*SHAPE, [corridor] * 10, bonus=rewards.tolist())
    options = dict(n_episodes=10, gamma=gamma, alpha=alpha, epsilon=0.5, rng=rng)
    close(control.double_q_learning(env, best.copy(), best.copy(), **options), [best, best])


# Laws of homework 4


@law
@given(seeds, gammas)
def test_on_policy_importance_sampling_is_every_visit_monte_carlo(seed, gamma):
    c = Case(seed)
    mean = prediction.every_visit_mc(c.episodes, n_states=N_STATES, gamma=gamma)
    for method in off_policy.ordinary_importance_sampling, off_policy.weighted_importance_sampling:
        close(method(c.episodes, c.behavior, c.behavior, gamma=gamma), mean)


@law
@given(seeds, gammas)
def test_ordinary_importance_sampling_is_unbiased(seed, gamma):
    """The expectation is exact: a sum over every episode of a corridor."""
    c, states = Case(seed), list(range(N_STATES))
    expectation = np.zeros(N_STATES)
    for actions in itertools.product(range(N_ACTIONS), repeat=N_STATES):
        data = [episode(states, c.R[states, actions], actions)]
        estimate = off_policy.ordinary_importance_sampling(data, c.target, c.behavior, gamma=gamma)
        expectation += c.behavior[states, actions].prod() * estimate
    P = np.stack([np.eye(N_STATES, k=1)] * N_ACTIONS, axis=1)
    close(expectation, planning.policy_evaluation_exact(P, c.R, c.target, gamma=gamma))


@law
@given(seeds, gammas)
def test_weighted_sampling_is_ordinary_sampling_over_the_mean_weight(seed, gamma):
    c = Case(seed)
    policies = c.target, c.behavior
    rho = np.concatenate([off_policy.importance_ratios(e, *policies) for e in c.episodes])
    states = [step.state for step in c.steps]
    weights, visits = np.bincount(states, rho, N_STATES), np.bincount(states, None, N_STATES)
    close(
        off_policy.weighted_importance_sampling(c.episodes, *policies, gamma=gamma) * weights,
        off_policy.ordinary_importance_sampling(c.episodes, *policies, gamma=gamma) * visits,
    )


@law
@given(seeds, gammas, st.booleans())
def test_incremental_weighted_sampling_is_the_weighted_mean(seed, gamma, deterministic):
    c = Case(seed)
    target = np.eye(N_ACTIONS)[c.target.argmax(axis=1)] if deterministic else c.target

    def weight(later):
        return math.prod(target[step[:2]] / c.behavior[step[:2]] for step in later)

    close(
        off_policy.off_policy_mc_prediction(
            c.episodes, c.q.copy(), target, c.behavior, gamma=gamma
        ),
        mean_returns(c.episodes, c.q, gamma, weight),
    )


@law
@given(seeds, gammas)
def test_off_policy_control_is_prediction_while_the_greedy_policy_stands(seed, gamma):
    c = Case(seed)
    greedy = np.eye(N_ACTIONS)[c.target.argmax(axis=1)]
    # A penalty on the other actions, larger than any return, keeps them from becoming greedy.
    penalty = 1000 * (1 - greedy)
    episodes = [[s._replace(reward=s.reward - penalty[s[:2]]) for s in e] for e in c.episodes]
    close(
        off_policy.off_policy_mc_control(episodes, c.q - penalty, c.behavior, gamma=gamma),
        off_policy.off_policy_mc_prediction(
            episodes, c.q - penalty, greedy, c.behavior, gamma=gamma
        ),
    )
