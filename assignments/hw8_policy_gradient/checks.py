"""The checks of homework 8."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import log

import gymnasium
import numpy as np
from numpy.random import Generator

from assignments.cases import GAMMAS, Numbers, between, coarse, fraction, mixed, uniform, zeros
from assignments.hw8_policy_gradient import tasks
from assignments.hw8_policy_gradient.frequencies import counts_checks
from assignments.hw8_policy_gradient.scripts import (
    BASELINE,
    CRITIC,
    REINFORCE,
    Learner,
    gains,
    hundreds,
    losses,
    replay_checks,
    small,
)
from autograder.authoring import Call, Case, Homework, Proxy, Rng, call, expect
from shared import Table
from shared.envs import Recorder, Scripted
from shared.envs.corridor import ShortCorridor, corridor_features, pole_features, unit_features

homework = Homework("policy_gradient", "Policy gradients", seconds_per_exercise=16)
softmax_policy = homework.exercise(
    "softmax_policy", points=8, returns="chances", building_block=True
)
log_policy_gradient = homework.exercise(
    "log_policy_gradient", points=10, returns="gradient", building_block=True
)
reinforce = homework.exercise("reinforce", points=16, returns="theta")
with_baseline = homework.exercise("reinforce_with_baseline", points=16, returns="theta, w")
actor_critic = homework.exercise("actor_critic", points=16, returns="theta, w")
gae = homework.exercise("generalized_advantages", points=14, returns="advantages")
clipped_objective = homework.exercise("clipped_objective", points=10, returns="objective")
homework.task("corridor_costs", tasks.prefers_that_chance)
homework.task("steadiest_baseline", tasks.steadies_the_gradient)


def policy(rng: Generator, n_actions: int, n_features: int) -> tuple[Table, Table]:
    """`theta` and `x`."""
    return small(rng, (n_actions, n_features)), 2 * small(rng, n_features)


def odd_policies(rng: Generator) -> Iterator[tuple[Table, Table]]:
    for shape in ((1, 3), (2, 1), (3, 3), (20, 12)):
        yield policy(rng, *shape)
    yield zeros(rng, (4, 2)), mixed(rng, 2)
    yield mixed(rng, (3, 2)), zeros(rng, 2)
    yield coarse(rng, (5, 3)), coarse(rng, 3)


def steep_policies(rng: Generator) -> Iterator[tuple[Table, Table]]:
    """Far from 0, and then far from each other too. Float32 holds all these numbers exactly."""
    for offsets in ([1000] * 3, [-1000] * 3, [90_000] * 3, [900, 900, -9000]):
        near = rng.permutation(8)[:3] / 4
        yield np.column_stack([near, rng.permutation(offsets)]), np.array([2.0, 1.0])


@softmax_policy.random(3)
def exponentials(rng: Generator) -> Call:
    """Makes each chance proportional to the exponential of its preference."""
    return call(*policy(rng, between(rng, 3, 4), 2))


@softmax_policy.random(2, rounds=2)
def any_shape(rng: Generator) -> Iterator[Call]:
    """Handles ties, zeros, and one action or feature or many."""
    yield from (call(theta, x) for theta, x in odd_policies(rng))


@softmax_policy.random(2, rounds=2)
def large_preferences(rng: Generator) -> Iterator[Call]:
    """Stays right where the exponentials alone would overflow or vanish."""
    yield from (call(theta, x) for theta, x in steep_policies(rng))


# With these, the preferences are 0 and log 3.
THETA, X = np.array([[2.0, -1.0], [log(3), 0.0]]), np.array([1.0, 2.0])


@softmax_policy.by_hand(1)
def one_to_three() -> Case:
    """Preferences of 0 and log 3 give chances of 1/4 and 3/4."""
    return expect(call(THETA, X), [1 / (1 + 3), 3 / (1 + 3)])


@log_policy_gradient.random(4, rounds=3)
def every_row(rng: Generator) -> Iterator[Call]:
    """Raises the action's own row by x, and lowers every row by its chance times x."""
    yield from (call(*policy(rng, 3, 2), action) for action in range(3))


@log_policy_gradient.random(2, rounds=2)
def any_gradient(rng: Generator) -> Iterator[Call]:
    """Handles ties, zeros, and one action or feature or many."""
    yield from (call(theta, x, int(rng.integers(len(theta)))) for theta, x in odd_policies(rng))


@log_policy_gradient.random(2, rounds=1)
def unlikely_actions(rng: Generator) -> Iterator[Call]:
    """Stays right with large preferences, even for an action whose chance rounds to 0."""
    for theta, x in steep_policies(rng):
        yield from (call(theta, x, action) for action in range(3))


@log_policy_gradient.by_hand(1)
def either_action() -> Iterator[Case]:
    """With chances of 1/4 and 3/4, the rarer action has three times the gradient."""
    yield expect(call(THETA, X, 0), [(1 - 0.25) * X, (0 - 0.75) * X])
    yield expect(call(THETA, X, 1), [(0 - 0.25) * X, (1 - 0.75) * X])


for exercise, learner, claim in [
    (reinforce, REINFORCE, "Follows each step's log-gradient by its return, in time order."),
    (with_baseline, BASELINE, "Moves both sets of weights by the return less the baseline."),
    (actor_critic, CRITIC, "Moves both sets of weights by the TD error, after every step."),
]:
    replay_checks(exercise, learner, claim)
    counts_checks(exercise, learner)


def two_steps(learner: Learner, gamma: float) -> Call:
    """From state 0 to 1, paying 1, and back, paying 2. Then time runs out."""
    return learner.call(
        Scripted(2, 2, [([0, 1, 0], [1.0, 2.0], "truncated")]),
        partial(unit_features, n_states=2),
        np.zeros((2, 2)),
        np.array([2.0, 4.0]),
        n_episodes=1,
        gamma=gamma,
        alpha=0.5,
        alpha_w=0.25,
        rng=Rng(0),
    )


def thetas(first: float, second: float) -> list[list[list[float]]]:
    """`theta` after those steps, given each one's multiplier, for every choice of actions."""
    return [
        [[one, other], [-one, -other]]
        for one in (0.5 * first * 0.5, 0.5 * first * -0.5)
        for other in (0.5 * second * 0.5, 0.5 * second * -0.5)
    ]


@reinforce.by_hand(1)
def two_returns() -> Iterator[Case]:
    """Two steps: the gradients are multiplied by 1 + gamma * 2, and by gamma * 2."""
    for gamma in GAMMAS:
        yield expect(two_steps(REINFORCE, gamma), *thetas(1 + gamma * 2, gamma * 2))


@with_baseline.by_hand(1)
def two_baselines() -> Iterator[Case]:
    """Two steps: baselines of 2 and 4 are taken from the returns."""
    for gamma in GAMMAS:
        first, second = (1 + gamma * 2) - 2, 2 - 4
        w = [2 + 0.25 * first, 4 + 0.25 * second]
        answers = [(theta, w) for theta in thetas(first, gamma * second)]
        yield expect(two_steps(BASELINE, gamma), *answers)


@actor_critic.by_hand(1)
def two_td_errors() -> Iterator[Case]:
    """Two steps: the second looks ahead to the value that the first has just changed."""
    for gamma in GAMMAS:
        first = 1 + gamma * 4 - 2
        second = 2 + gamma * (2 + 0.25 * first) - 4
        w = [2 + 0.25 * first, 4 + 0.25 * second]
        answers = [(theta, w) for theta in thetas(first, gamma * second)]
        yield expect(two_steps(CRITIC, gamma), *answers)


def chance_of_right(theta: Table) -> float:
    """In the short corridor."""
    return float(1 + np.tanh((theta[1, 0] - theta[0, 0]) / 2)) / 2


def down_the_corridor(learn: Proxy, learner: Learner, rng: Generator, alpha: float) -> float:
    """From a policy that goes right 20% of the time."""
    env, theta = ShortCorridor(max_steps=100), np.log([[0.8], [0.2]])
    sizes = {"gamma": 1.0, "alpha": alpha, "alpha_w": 2**-6}
    made = learner.call(env, corridor_features, theta, np.zeros(1), n_episodes=80, **sizes, rng=rng)
    learned = learn(*made.args, **made.kwargs)
    return chance_of_right(learned[0] if learner.has_values else learned)


def on_the_cart(
    learn: Proxy, learner: Learner, rng: Generator, n_episodes: int, max_steps: int, alpha: float
) -> list[int]:
    """The length of each episode. Values start at 10, the worth of never falling: from 0, every
    action looks good at first, and the policy often locks on to whichever it tried."""
    env = Recorder(gymnasium.make("CartPole-v1", max_episode_steps=max_steps))
    theta, w = np.zeros((2, 4)), np.array([10.0, 0.0, 0.0, 0.0])
    sizes = {"gamma": 0.9, "alpha": alpha, "alpha_w": 0.1}
    made = learner.call(env, pole_features, theta, w, n_episodes=n_episodes, **sizes, rng=rng)
    learn(*made.args, **made.kwargs)
    return env.lengths


RIGHT = "the chance of going right after 80 episodes in the short corridor"
BALANCED = "mean length of CartPole's episodes 21 to 30, cut off at 50 steps"


@reinforce.converges(RIGHT)
def mixed_policy(learn: Proxy, rng: Generator) -> float:
    """Learns to mix left and right in the short corridor."""
    return down_the_corridor(learn, REINFORCE, rng, 2**-11)


@with_baseline.converges(RIGHT)
def larger_steps(learn: Proxy, rng: Generator) -> float:
    """Learns the short corridor with four times REINFORCE's step size."""
    return down_the_corridor(learn, BASELINE, rng, 2**-9)


@with_baseline.converges(BALANCED)
def pole_by_returns(learn: Proxy, rng: Generator) -> float:
    """Learns to keep CartPole's pole up for longer."""
    return float(np.mean(on_the_cart(learn, BASELINE, rng, 30, 50, 0.1)[20:]))


@actor_critic.converges(BALANCED)
def pole_by_td_errors(learn: Proxy, rng: Generator) -> float:
    """Learns to keep CartPole's pole up for longer."""
    return float(np.mean(on_the_cart(learn, CRITIC, rng, 30, 50, 0.2)[20:]))


def rollout(
    rng: Generator,
    lengths: Sequence[int],
    endings: Sequence[str],
    numbers: Numbers = gains,
    *,
    quiet: bool = False,
    **rates: float,
) -> Call:
    """Episodes end to end. An ending of "" sets no flag. If `quiet`, last states are worth 0."""
    values: list[float] = []
    next_values: list[float] = []
    ends: list[str] = []
    for steps, ending in zip(lengths, endings, strict=True):
        worth = numbers(rng, steps + 1).tolist()
        values += worth[:-1]
        next_values += [*worth[1:-1], 0.0 if quiet else worth[-1]]
        ends += [""] * (steps - 1) + [ending]
    return call(
        numbers(rng, len(ends)),
        np.array(values),
        np.array(next_values),
        np.array([end in ("terminated", "both") for end in ends], dtype=bool),
        np.array([end in ("truncated", "both") for end in ends], dtype=bool),
        **{"gamma": fraction(rng, 0.7, 0.88), "lam": fraction(rng, 0.3, 0.65)} | rates,
    )


@gae.random(4)
def weighted_errors(rng: Generator) -> Call:
    """Sums the TD errors from each step on, weighted by powers of gamma * lam."""
    return rollout(rng, [between(rng, 3, 5)], ["terminated"], quiet=True)


@gae.random(2, rounds=3)
def terminations(rng: Generator) -> Iterator[Call]:
    """Takes nothing from beyond a terminated step, even one that is truncated too."""
    for ending in ("terminated", "both"):
        yield rollout(rng, [2, 1, 3], [ending] * 3)


@gae.random(2, rounds=3)
def truncations(rng: Generator) -> Call:
    """At a truncation, uses the next value but nothing from the next episode."""
    return rollout(rng, [2, 1, 3], ["truncated"] * 3)


@gae.random(1, rounds=3)
def unfinished(rng: Generator) -> Call:
    """Looks ahead from the last step of a rollout that stops in mid-episode."""
    return rollout(rng, [between(rng, 1, 4)], [""])


@gae.random(2, rounds=1)
def any_rollout(rng: Generator) -> Iterator[Call]:
    """Handles losses, zeros, no steps or hundreds, and the ends of each parameter's range."""
    endings = ["truncated", "terminated", "both", ""]
    for numbers in (losses, mixed, coarse, zeros):
        yield rollout(rng, [2, 3, 1, 2], endings, numbers)
    for gamma, lam in ((1.0, 1.0), (0.9, 1.0), (0.9, 0.0), (0.0, 0.6)):
        yield rollout(rng, [2, 3, 1, 2], endings, mixed, gamma=gamma, lam=lam)
    yield rollout(rng, [], [])
    yield rollout(rng, [300, 20, 1, 40], endings, small, gamma=0.99, lam=0.95)


@gae.examples
def three_steps(rng: Generator) -> Call:
    def whole(rng: Generator, shape: int) -> Table:
        return uniform(rng, 1, 6, shape, digits=0)

    lengths = [[1], [2], [3], [1, 1]][between(rng, 0, 3)]
    endings = [str(rng.choice(["terminated", "truncated", "both"])) for _ in lengths]
    endings[-1] = str(rng.choice([endings[-1], ""]))
    return rollout(rng, lengths, endings, whole, gamma=0.5, lam=0.8)


@gae.by_hand(1)
def two_episodes() -> Iterator[Case]:
    """Two steps and a truncation, then one step that terminates."""
    numbers = np.array([[1.0, 2.0, 3.0], [2.0, 4.0, 1.0], [4.0, 5.0, 7.0]])
    flags = np.array([[False, False, True], [False, True, False]])
    for gamma in GAMMAS:
        first, second, third = 1 + gamma * 4 - 2, 2 + gamma * 5 - 4, 3.0 - 1
        made = call(*numbers, *flags, gamma=gamma, lam=0.5)
        yield expect(made, [first + gamma * 0.5 * second, second, third])


def batch(rng: Generator, ratios: Table, advantages: Table, epsilon: float = 0.2) -> Call:
    """Steps whose chances have changed by about those ratios, which are at most 30."""
    old = uniform(rng, -5, -3.5, len(ratios), digits=2)
    return call((old + np.log(ratios)).round(2), old, advantages, epsilon=epsilon)


def around_one(rng: Generator) -> Table:
    """Ratios below, inside and above the range that epsilon = 0.2 allows."""
    return rng.permutation(rng.uniform([0.3, 0.85, 1.05, 1.4], [0.7, 0.95, 1.15, 2.5]))


@clipped_objective.random(3)
def good_actions(rng: Generator) -> Call:
    """With a positive advantage, stops rewarding a ratio above 1 + epsilon."""
    return batch(rng, around_one(rng), gains(rng, 4))


@clipped_objective.random(3)
def bad_actions(rng: Generator) -> Call:
    """With a negative advantage, stops rewarding a ratio below 1 - epsilon."""
    return batch(rng, around_one(rng), losses(rng, 4))


@clipped_objective.random(2, rounds=2)
def any_batch(rng: Generator) -> Iterator[Call]:
    """Handles any epsilon, one step or many, an unchanged policy, and tiny chances."""
    for epsilon in (0.0, 0.1, fraction(rng)):
        yield batch(rng, rng.uniform(0.1, 2.5, 8), mixed(rng, 8), epsilon)
    yield batch(rng, rng.uniform(0.5, 2, 100), mixed(rng, 100))
    yield batch(rng, rng.uniform(15, 30, 1), losses(rng, 1))
    yield batch(rng, np.ones(3), hundreds(rng, 3))
    yield batch(rng, around_one(rng), zeros(rng, 4))
    new, old = rng.integers(8, size=(2, 4)) / 8 - 900  # which float32 holds exactly
    yield call(new, old, mixed(rng, 4), epsilon=0.2)


@clipped_objective.examples
def a_step_or_two(rng: Generator) -> Call:
    steps = between(rng, 1, 2)
    new, advantages = rng.choice([-2.0, -1.1, -0.5], steps), rng.choice([-2.0, 1.0, 3.0], steps)
    return call(new, np.full(steps, -1.0), advantages, epsilon=float(rng.choice([0.2, 0.25])))


@clipped_objective.by_hand(1)
def four_corners() -> Case:
    """Ratios of 1.5 and 0.5, each with an advantage of 2 and of -1."""
    new, old = np.log([0.6, 0.2, 0.6, 0.2]), np.log([0.4] * 4)
    made = call(new, old, np.array([2.0, 2.0, -1.0, -1.0]), epsilon=0.2)
    return expect(made, (1.2 * 2 + 0.5 * 2 + 1.5 * -1 + 0.8 * -1) / 4)


homework.question(
    "corridor",
    "Why can a softmax policy beat every epsilon-greedy one with epsilon = 0.1 in the short "
    "corridor?",
    a="Its preferences converge to the true action values of each cell.",
    b="It can learn to go left in the middle cell and right in the other two.",
    c="The cells look alike, and it can settle on any mix of the two actions.",
    d="It stops exploring once it has found the goal, and wastes no steps.",
)
homework.question(
    "baseline",
    "What does subtracting a baseline that depends only on the state do to the policy's gradient "
    "estimate?",
    a="It keeps the mean, and can lower the variance.",
    b="It lowers the variance, but can add some bias.",
    c="It removes the bias, and keeps the variance.",
    d="It shifts the mean, unless it is the true value.",
)
homework.question(
    "critic",
    "Why can a poor value estimate bias actor-critic's gradient, but not that of REINFORCE with a "
    "baseline?",
    a="Its two step sizes are never exactly in balance, so the critic lags.",
    b="It learns off-policy, from actions that an older policy may have chosen.",
    c="REINFORCE fits its baseline exactly before it moves the policy.",
    d="Its error uses the next state's value, which depends on the action.",
)
homework.question(
    "lam",
    "In an episode that terminates, what is the generalised advantage with lam = 1?",
    a="The one-step TD error of that step alone.",
    b="The discounted return minus the state's value.",
    c="The discounted return, with no value subtracted.",
    d="The undiscounted sum of the remaining TD errors.",
)
homework.question(
    "clipping",
    "With epsilon = 0.2, which step adds nothing to the gradient of the clipped objective?",
    a="Ratio 1.5 and advantage -1.",
    b="Ratio 0.5 and advantage +1.",
    c="Ratio 0.5 and advantage -1.",
    d="Ratio 1.1 and advantage +1.",
)
