"""Each task's judge passes every valid answer, refuses the rest, and agrees with the exercises."""

from functools import partial
from importlib import import_module
from itertools import pairwise, product

import numpy as np
import pytest

from autograder.commands.staff.audit import audit
from autograder.judge.exam import Exam
from autograder.judge.tasks import WRONG_FORM, attempt
from autograder.model.homework import Task
from autograder.runner.calling import InProcess
from shared import Step, constant
from shared.envs import MarsRover, Outcome, ShortCorridor, Tabular
from tests.support import HOMEWORKS, ROOT, oracle

TASKS = {
    name: key
    for key, homework in HOMEWORKS.items()
    for name, one in homework.exercises.items()
    if isinstance(one, Task)
}
HW1, HW2, HW3, HW4, HW5, HW6, HW7, HW8 = (oracle(f"hw{n}").solution for n in range(1, 9))


def judges(key):
    return import_module(f"assignments.{HOMEWORKS[key].name}.tasks")


def tried(name, function, seed=""):
    homework = HOMEWORKS[TASKS[name]]
    task, runner = homework.exercises[name], InProcess({name: function})
    return attempt(Exam(homework, task, runner, oracle(TASKS[name]), seed), task, seed)


def changed(name, change):
    """The model solution, with something done to its answer."""
    model = getattr(oracle(TASKS[name]).solution, name)
    return lambda *args, **kwargs: change(model(*args, **kwargs))


def bisected(is_low, low, high):
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if is_low(middle) else (low, middle)
    return low


def rover(prizes, slip, step_reward):
    P, R = MarsRover(slip).model()
    R[1:6], R[0], R[6] = step_reward, *prizes
    return P, R


def rover_by_planning(route, *, prizes):
    for slip, step, gamma in product(
        (0.2, 0), (5, 2, 0, -1, -2, -4), (0.95, 0.8, 0.6, 0.4, 0.2, 0.1)
    ):
        P, R = rover(prizes, slip, step)
        q = HW1.action_values(P, R, HW1.policy_iteration(P, R, gamma=gamma)[1], gamma=gamma)[1:6]
        if (np.diff(q)[:, 0] * [2 * (one == "R") - 1 for one in route] > 1e-8).all():
            return [gamma, slip, step]


def rewards_with_margin(P, actions, v, *, gamma, margin):
    return v[:, None] - gamma * P @ v - margin * (np.arange(P.shape[1]) != actions[:, None])


def episodes_ending_in_a(*, mc, td):
    """Every episode with A has it twice, with B between."""
    wins = round(10 * mc)
    # A ends half the time and goes to B otherwise. B goes back to A, or ends by itself.
    for alone, alone_wins in product(range(51), repeat=2):
        b = (alone_wins + 10 * td) / (alone + 10)
        if alone_wins <= alone and abs((mc + b) / 2 - td) < 1e-3:
            words = ["ABA1"] * wins + ["ABA0"] * (10 - wins)
            return tuple(words + ["B1"] * alone_wins + ["B0"] * (alone - alone_wins))
    return HW2.disagreeing_episodes(mc=mc, td=td)


def step_sizes_from_the_end(weights):
    left, alphas = 1.0, []
    for weight in weights[:0:-1]:
        alphas.append(min(weight / left, 1) if left > 1e-9 else 0.7)
        left -= weight
    return alphas[::-1]


def penalty_at(share, *, ledge, detour, low, high):
    """Where the ledge, as an MDP, ties with the detour at an epsilon between the two."""
    epsilon, P = low + share * (high - low), np.zeros((ledge, 2, ledge))
    P[:, 0] = np.eye(ledge, k=1)
    policy = np.tile([1 - epsilon / 2, epsilon / 2], (ledge, 1))

    def is_worth_it(penalty):
        R = np.tile([-1, -penalty], (ledge, 1))
        return HW1.policy_evaluation_exact(P, R, policy, gamma=1)[0] > -detour

    return bisected(is_worth_it, 0, 1e5)


def cave_by_values(hope, epsilon, steps, *, n_states, n_actions, n_tries, rng):
    q = np.full((n_states, n_actions), hope * bool(n_tries), dtype=float)
    for step in steps[::-1] * 4:
        q[step[:2]] = step.reward + (0 if step.terminated else q[step.next_state].max())
    greedy = (q + 1e-6 * rng.random(q.shape)).argmax(axis=1)
    explores = rng.random(n_states) < epsilon * bool(n_tries)
    return np.where(explores, rng.integers(n_actions, size=n_states), greedy)


def wild_by_moments(share, *, target, stay, variance):
    def moment(weight):
        return HW1.policy_evaluation_exact(
            np.full((1, 1, 1), weight * stay),
            np.full((1, 1), weight * (1 - stay)),
            np.eye(1),
            gamma=1,
        )[0]

    def is_low(chance):
        return moment(target**2 / chance) - moment(target) ** 2 > share * variance

    return bisected(is_low, stay * target**2, target)


def calm_by_episodes(target, rewards):
    paths = [
        target[:s, 1].prod() * (target[s, 0] if s < len(target) else 1) for s in range(len(rewards))
    ]
    parts = np.multiply(paths, rewards)
    stops = [parts[s] / parts[s:].sum() for s in range(len(target))]
    return [(stop, 1 - stop) for stop in stops]


class Steady(Tabular):
    n_states, n_actions = 1, 3

    def __init__(self, rewards, pulls):
        super().__init__(max_steps=1500)
        self.rewards, self.pulls = rewards, pulls

    def outcomes(self, state, action):
        return [Outcome(1, 0, self.rewards[action])]

    def step(self, action):
        self.pulls.append(action)
        return super().step(action)


def optimism_by_grid(rewards, *, pulls):
    for start, alpha in product((50, 20, 10, 6), np.arange(8, 0, -1) / 20):
        estimates = [r + (start - r) * (1 - alpha) ** np.arange(300) for r in rewards[1:]]
        if [(one > rewards[0]).sum() for one in estimates] == pulls:
            return start, alpha


def share_out(scores, n_arms, n_pulls):
    more = np.zeros(scores.shape)
    np.put_along_axis(more, np.argsort(-scores, axis=1)[:, :n_arms], n_pulls // n_arms, axis=1)
    return more


def by_means(arms_left, wins, pulls, *, n_pulls, n_rounds, rng):
    return share_out((wins + 1) / (pulls + 2), arms_left[-n_rounds], n_pulls)


def by_thompson(wins, pulls, *, n_pulls, n_rounds, rng):
    return sum(share_out(rng.beta(wins + 1, pulls - wins + 1), 1, 2) for _ in range(16))


def rewards_by_roots(*, up, down, gamma):
    lams = np.array(sorted(up + down))
    poly = np.poly(gamma * (lams[1:] + lams[:-1]) / 2)
    scale = np.sign(np.polyval(poly, gamma * up[0])) / np.abs(np.polyval(poly, gamma * lams)).min()
    return scale * poly[::-1]


def least_noise(step, errors, *, n, gamma):
    def best(noise):
        return np.argmin(
            [
                sum((gamma**k * noise) ** 2 for k in range(m)) + (gamma**m * error) ** 2
                for m, error in enumerate(errors, 1)
            ]
        )

    return bisected(lambda noise: best(noise) + 1 > n, 0, 100) + step


def features_by_search(counts, *, gamma):
    x = np.random.default_rng(0).random((40_000, len(counts)))
    gains = np.einsum("st,ns,nst->n", counts, x, gamma * x[:, None] - x[:, :, None])
    return x[gains.argmax()]


def corridor_values(costs, chance):
    policy, R = np.tile([1 - chance, chance], (3, 1)), -np.tile(costs, (2, 1)).T
    return HW1.policy_evaluation_exact(ShortCorridor().model()[0], R, policy, gamma=1)[0]


def costs_for(off, chance):
    second, at = 20 if chance < 0.7 else 5, chance + off

    def is_low(third):
        costs = [1, second, third]
        return corridor_values(costs, at + 1e-5) < corridor_values(costs, at - 1e-5)

    return 1, second, bisected(is_low, 1, 1000)


def baseline_by_search(excess, policy, rewards):
    def variance(baseline):
        each = (rewards - baseline)[:, None] * (np.eye(len(policy)) - policy)
        return (policy @ each**2 - (policy @ each) ** 2).sum()

    best = bisected(lambda b: variance(b + 1e-4) < variance(b), 0, 10)
    return bisected(lambda b: variance(b) < excess * variance(best), best, 20)


def float32(name):
    return changed(name, lambda answer: np.array(answer, dtype=np.float32))


VALID = {
    "rover_settings": [rover_by_planning, changed("rover_settings", np.array)],
    "rewards_behind": [partial(rewards_with_margin, margin=one) for one in (1e-8, 50)],
    "disagreeing_episodes": [
        episodes_ending_in_a,
        changed("disagreeing_episodes", lambda words: np.array(words[::-1])),
    ],
    "step_sizes_behind": [step_sizes_from_the_end, float32("step_sizes_behind")],
    "tipping_penalty": [partial(penalty_at, share) for share in (0.01, 0.99)],
    "cave_policy": [partial(cave_by_values, 1000, 0), partial(cave_by_values, 100, 0.02)],
    "wild_behavior": [
        *(partial(wild_by_moments, s) for s in (0.991, 1.009)),
        float32("wild_behavior"),
    ],
    "calm_behavior": [calm_by_episodes, float32("calm_behavior")],
    "optimistic_settings": [optimism_by_grid, changed("optimistic_settings", list)],
    "allot_pulls": [by_thompson, partial(by_means, [16, 8, 8, 4, 4, 4, 2, 2])],
    "fickle_rewards": [rewards_by_roots, changed("fickle_rewards", lambda r: [*r, 0, 0])],
    "noise_that_favors": [partial(least_noise, 1e-6), float32("noise_that_favors")],
    "spilling_features": [
        changed("spilling_features", lambda x: x[:, ::-1].astype(bool)),
        changed("spilling_features", lambda x: np.hstack([x, 0 * x]).tolist()),
    ],
    "diverging_features": [features_by_search, changed("diverging_features", lambda x: -1e-4 * x)],
    "corridor_costs": [partial(costs_for, off) for off in (-0.0019, 0.0019)],
    "steadiest_baseline": [partial(baseline_by_search, excess) for excess in (1, 1.009)],
}
NEAR = [
    ("rover_settings", lambda route, prizes: (0.9, 0, 0), "the optimal route is"),
    ("rover_settings", lambda route, prizes: (0, 0, 0), "ties with another"),
    ("rover_settings", lambda route, prizes: (1, 0, 0), "gamma should be from 0 to 0.99"),
    ("rewards_behind", partial(rewards_with_margin, margin=0), "more than one policy"),
    ("rewards_behind", changed("rewards_behind", lambda R: R + 0.001), "optimal values are"),
    (
        "rewards_behind",
        lambda P, actions, v, gamma: HW1.rewards_behind(P, 1 - actions, v, gamma=gamma),
        "the optimal actions are",
    ),
    (
        "disagreeing_episodes",
        changed("disagreeing_episodes", lambda w: w[1:]),
        "Monte Carlo values",
    ),
    ("disagreeing_episodes", changed("disagreeing_episodes", lambda w: w * 2), "1 to 60 strings"),
    ("disagreeing_episodes", lambda mc, td: ["B1"], "No episode visits A"),
    ("disagreeing_episodes", lambda mc, td: ["A0.5"], "'A0.5' is not"),
    ("step_sizes_behind", lambda weights: weights[1:], "the weights are"),
    ("tipping_penalty", partial(penalty_at, -0.01), "Sarsa values the ledge at"),
    ("tipping_penalty", partial(penalty_at, 1.01), "Sarsa values the ledge at"),
    ("cave_policy", partial(cave_by_values, 0, 0.3), "on 60 worlds, and needs 0.4"),
    ("cave_policy", partial(cave_by_values, 0, 1), "on 60 worlds, and needs 0.4"),
    ("cave_policy", lambda *a, **k: [-1] * 7, "from 0 to 2"),
    ("wild_behavior", partial(wild_by_moments, 1.011), "the variance is"),
    ("wild_behavior", lambda **k: 0.001, "infinite"),
    ("calm_behavior", lambda target, rewards: target, "standard deviation is"),
    ("calm_behavior", changed("calm_behavior", lambda b: b * 0.99), "sum to 1"),
    ("calm_behavior", lambda target, rewards: target.round(), "should be from"),
    (
        "optimistic_settings",
        lambda rewards, pulls: HW5.optimistic_settings(rewards, pulls=[n + 1 for n in pulls]),
        "arm 1 is pulled",
    ),
    ("allot_pulls", partial(by_means, [16] * 8), "on 500 worlds, and needs 0.85"),
    ("allot_pulls", partial(by_means, [16] + [1] * 7), "on 500 worlds, and needs 0.85"),
    ("allot_pulls", lambda wins, *a, **k: 0 * wins + 3, "48 pulls in a round"),
    ("allot_pulls", lambda wins, *a, **k: 0 * wins + [33, -1, *[0] * 14], "from 0 to 32"),
    ("allot_pulls", lambda wins, *a, **k: 0 * wins + 1.5, "should be whole"),
    ("fickle_rewards", changed("fickle_rewards", lambda r: np.multiply(r, 0.49)), " 0.98 with lam"),
    ("fickle_rewards", changed("fickle_rewards", lambda r: r + [0] * 20), "may have 1 to 20"),
    ("noise_that_favors", partial(least_noise, -1e-6), "mean squared errors"),
    ("spilling_features", changed("spilling_features", lambda x: x[:, 1:]), "the shares are"),
    ("spilling_features", lambda spill: 0.5 * spill, "should be whole"),
    ("diverging_features", lambda counts, gamma: np.ones(len(counts)), "by 1 - "),
    ("diverging_features", lambda counts, gamma: np.zeros(len(counts)), "does not grow"),
    ("corridor_costs", partial(costs_for, 0.003), "best to go right with chance"),
    ("steadiest_baseline", lambda policy, rewards: policy @ rewards, "the variance is"),
    ("steadiest_baseline", partial(baseline_by_search, 1.012), "the variance is"),
]


def test_every_homework_has_two_tasks_and_each_is_tested_here():
    assert all(list(TASKS.values()).count(key) >= 2 for key in HOMEWORKS)
    assert VALID.keys() == {name for name, _, _ in NEAR} == TASKS.keys()


@pytest.mark.parametrize("name", TASKS)
def test_a_task_passes_its_audit(name):
    assert audit(ROOT, TASKS[name], name, range(3)).faults == []


@pytest.mark.parametrize("name", TASKS)
def test_other_valid_answers_pass(name):
    for function, seed in product(VALID[name], ["", "a", "b"]):
        verdict = tried(name, function, seed)
        assert (verdict.miss, verdict.fault) == ("", None)


@pytest.mark.parametrize("name, function, told", NEAR)
def test_a_near_miss_is_told_what_it_led_to(name, function, told):
    assert told in tried(name, function).miss


@pytest.mark.parametrize("name", TASKS)
def test_junk_gets_a_plain_message(name):
    spoilers = [lambda answer: [answer], lambda answer: np.full(np.shape(answer), np.nan), repr]
    junk = [None, [], {}, {1}, b"x", [[1], []], [None] * 3, 10**400, np.inf, ["1", "2"], 1e300]
    functions = [changed(name, one) for one in spoilers]
    functions += [lambda *a, answer=one, **k: answer for one in junk]
    for function in functions:
        assert tried(name, function).miss not in ("", WRONG_FORM)


def test_the_closed_forms_are_where_batch_mc_and_batch_td_settle():
    words = ["ABAB1", "AAA0", "BBA1", "B0", "BA0", "A1"]
    episodes = [
        [
            Step("AB".index(s), 0, float(s2 == "1"), int(s2 == "B"), s2 in "01")
            for s, s2 in pairwise(word)
        ]
        for word in words
    ]
    options = {"gamma": 1, "alpha": 0.05, "n_passes": 400}
    settled = [f(episodes, np.zeros(2), **options)[0] for f in (HW2.batch_mc, HW2.batch_td)]
    assert judges("hw2").limits(words) == pytest.approx(settled)


def test_the_step_sizes_weigh_incremental_mc():
    weights, returns = [0.1, 0.5, 0, 0.4], [3.0, -7.0, 11.0]
    alphas, episodes = HW2.step_sizes_behind(weights), [[Step(0, 0, g, 0, True)] for g in returns]
    v = HW2.incremental_mc(
        episodes, np.array([5.0]), gamma=1, step_size=lambda n: alphas[int(n) - 1]
    )
    assert v[0] == pytest.approx(np.dot(weights, [5, *returns]))


def test_the_calm_behavior_gives_every_episode_the_same_estimate():
    target, rewards = np.array([[0.3, 0.7], [0.9, 0.1]]), np.array([1.0, 4.0, 2.0])
    behavior, on = HW4.calm_behavior(target, rewards), Step(0, 1, 0, 1, False)
    episodes = [
        [Step(0, 0, 1, 0, True)],
        [on, Step(1, 0, 4, 0, True)],
        [on, Step(1, 1, 2, 0, True)],
    ]
    for episode in episodes:
        v = HW4.ordinary_importance_sampling([episode], target, behavior, gamma=1)
        assert v[0] == pytest.approx(0.3 + 0.7 * 3.8)


def test_the_optimistic_agent_pulls_as_the_closed_form_says():
    rewards, pulls = [4.0, 3.0, 1.0], []
    start, alpha = HW5.optimistic_settings(rewards, pulls=[9, 5])
    options = {"epsilon": 0, "step_size": constant(alpha), "rng": np.random.default_rng()}
    HW5.epsilon_greedy_bandit(Steady(rewards, pulls), np.full(3, start), **options)
    assert (pulls.count(1), pulls.count(2)) == (9, 5)


def test_td_lambda_learns_opposite_lessons():
    rewards = HW6.fickle_rewards(up=[0, 0.9], down=[0.5], gamma=0.8)
    episode = [Step(t, 0, reward, t + 1, t == 2) for t, reward in enumerate(rewards)]
    learn = partial(HW6.td_lambda, [episode], gamma=0.8, alpha=1)
    assert [learn(np.zeros(4), lam=lam)[0] for lam in (0, 0.5, 0.9)] == pytest.approx([2, -2, 2])


def test_semi_gradient_td_spills_and_diverges():
    spill = np.array([[1, 0.3, 0.5], [0.3, 1, 0], [0.5, 0, 1]])
    x = HW7.spilling_features(spill)
    episodes = [[Step(0, 0, 1, 0, True)]]
    w = HW7.semi_gradient_td(episodes, 0 * x[0], x.__getitem__, gamma=1, alpha=0.1)
    assert x @ w == pytest.approx(spill[0])
    x = HW7.diverging_features(np.array([[0, 9], [1, 0]]), gamma=0.9)[:, None]
    episodes = [[Step(0, 0, 0, 1, False)]] * 9 + [[Step(1, 0, 0, 0, False)]]
    assert (
        HW7.semi_gradient_td(episodes * 600, np.ones(1), x.__getitem__, gamma=0.9, alpha=0.01) > 100
    )
