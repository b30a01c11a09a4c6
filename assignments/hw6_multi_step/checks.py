"""The checks of homework 6."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.cases import GAMMAS, uniform
from assignments.hw6_multi_step import tasks
from assignments.hw6_multi_step.acting import acting_checks
from assignments.hw6_multi_step.examples import (
    MOSTLY_RIGHT,
    ROVER_VALUE,
    random_drives,
    rms,
    toward,
    walks,
)
from assignments.hw6_multi_step.logged import Logged, logged_checks
from autograder.authoring import Case, Homework, Proxy, Rng, call, expect
from shared import Step
from shared.envs import Recorder, Scripted, WindyGridworld, World
from shared.envs.nineteen_walk import NineteenWalk

homework = Homework("multi_step", "Looking more than one step ahead", seconds_per_exercise=16)
n_step_td = homework.exercise("n_step_td", points=14, returns="v")
n_step_sarsa = homework.exercise("n_step_sarsa", points=17, returns="q")
tree_backup = homework.exercise("tree_backup", points=16, returns="q")
lambda_returns = homework.exercise("lambda_returns", points=12, returns="returns")
td_lambda = homework.exercise("td_lambda", points=14, returns="v")
sarsa_lambda = homework.exercise("sarsa_lambda", points=17, returns="q")
homework.task("fickle_rewards", tasks.flips)
homework.task("noise_that_favors", tasks.suits_that_n)

ANY_N = "Works for n = 1, and for an n beyond the episode's end."
ANY_LAM = "Works for lam = 0 and for lam = 1."
logged_checks(
    n_step_td, Logged("n"), "Sums n rewards, then looks ahead from the state reached.", ANY_N
)
acting_checks(
    n_step_sarsa, "n", "Sums n rewards, then looks ahead with the action that it plays.", ANY_N
)
logged_checks(
    tree_backup,
    Logged("n", off_policy=True),
    "Follows the logged actions for n steps, and averages in those not taken.",
    ANY_N,
)
logged_checks(
    lambda_returns,
    Logged("lam", learns=False),
    "Averages the n-step returns, with weights that shrink by lam.",
    ANY_LAM,
)
logged_checks(
    td_lambda, Logged("lam"), "Shares each step's error out by accumulating traces.", ANY_LAM
)
acting_checks(
    sarsa_lambda, "lam", "Shares each step's Sarsa error out by the pairs' traces.", ANY_LAM
)

# Three states, worth 2, 4 and 8, are passed in turn. They pay 1, 2 and 4.
THREE = [Step(0, 0, 1.0, 1, False), Step(1, 0, 2.0, 2, False), Step(2, 0, 4.0, 0, True)]
VALUES = np.array([2.0, 4.0, 8.0])


def halfway(value: float, target: float) -> float:
    return value + 0.5 * (target - value)


@n_step_td.by_hand(2)
def three_windows() -> Iterator[Case]:
    """Three steps with n = 2: only the first window looks ahead."""
    for gamma in GAMMAS:
        targets = [1 + gamma * 2 + gamma**2 * 8, 2 + gamma * 4, 4]
        made = call([THREE], VALUES, gamma=gamma, alpha=0.5, n=2)
        yield expect(made, list(map(halfway, VALUES, targets)))


@n_step_sarsa.by_hand(2)
def two_waiting_pairs() -> Iterator[Case]:
    """Two greedy steps and a time limit: both pairs look ahead to the same 8."""
    for gamma in GAMMAS:
        env = Scripted(3, 2, [([0, 1, 2], [1.0, 2.0], "truncated")])
        q = np.array([[1.0, 0.0], [1.0, 0.0], [4.0, 8.0]])
        made = call(env, q, n_episodes=1, gamma=gamma, alpha=0.5, epsilon=0.0, n=2, rng=Rng(0))
        first, second = halfway(1, 1 + gamma * 2 + gamma**2 * 8), halfway(1, 2 + gamma * 8)
        yield expect(made, [[first, 0], [second, 0], [4, 8]])


@tree_backup.by_hand(2)
def one_branch() -> Iterator[Case]:
    """Two steps: a quarter of the reward 6 that followed, and three quarters of the other's 4."""
    data = [[Step(0, 0, 1.0, 1, False), Step(1, 0, 6.0, 0, True)]]
    q, target = np.array([[0.0, 0.0], [2.0, 4.0]]), np.array([[0.5, 0.5], [0.25, 0.75]])
    for gamma in GAMMAS:
        answer = [[halfway(0, 1 + gamma * (0.25 * 6 + 0.75 * 4)), 0], [halfway(2, 6), 4]]
        yield expect(call(data, q, target, gamma=gamma, alpha=0.5, n=2), answer)


@lambda_returns.by_hand(2)
def three_means() -> Iterator[Case]:
    """Three steps with lam = 0.5: the first return has the weights 1/2, 1/4 and 1/4."""
    for gamma in GAMMAS:
        one, two = 1 + gamma * 4, 1 + gamma * 2 + gamma**2 * 8
        three = 1 + gamma * 2 + gamma**2 * 4
        answer = [one / 2 + two / 4 + three / 4, (2 + gamma * 8) / 2 + (2 + gamma * 4) / 2, 4]
        yield expect(call(THREE, VALUES, gamma=gamma, lam=0.5), answer)


@td_lambda.by_hand(2)
def three_errors() -> Iterator[Case]:
    """Three steps with lam = 0.5: the first state has a share in all three errors."""
    for gamma in GAMMAS:
        first, second, third = 1 + gamma * 4 - 2, 2 + gamma * 8 - 4, 4 - 8
        fade = gamma * 0.5
        shares = [first + fade * second + fade**2 * third, second + fade * third, third]
        made = call([THREE], VALUES, gamma=gamma, alpha=0.5, lam=0.5)
        yield expect(made, VALUES + 0.5 * np.array(shares))


@sarsa_lambda.by_hand(2)
def one_pair_twice() -> Iterator[Case]:
    """One pair, played twice: its trace is then 1 + gamma * lam, or 1 if it is replaced."""
    for gamma in GAMMAS:
        for replacing, trace in ((False, 1 + gamma * 0.5), (True, 1)):
            env, q = Scripted(1, 2, [([0, 0, 0], [1.0, 5.5], "terminated")]), np.array([[1.0, 0.0]])
            settings = {"gamma": gamma, "alpha": 0.5, "epsilon": 0.0, "lam": 0.5}
            made = call(env, q, n_episodes=1, **settings, replacing=replacing, rng=Rng(0))
            between = halfway(1, 1 + gamma * 1)
            yield expect(made, [[between + 0.5 * (5.5 - between) * trace, 0]])


WALK = "RMS error on the 19-state walk after 20 episodes"


@n_step_td.converges(WALK, truth=0)
def walk_by_windows(learn: Proxy, rng: Generator) -> float:
    """Learns the 19-state walk in a few episodes, with n = 4."""
    return rms(learn(walks(rng, 20), np.zeros(19), gamma=1.0, alpha=0.2, n=4))


@td_lambda.converges(WALK, truth=0)
def walk_by_traces(learn: Proxy, rng: Generator) -> float:
    """Learns the 19-state walk in a few episodes, with lam = 0.8."""
    return rms(learn(walks(rng, 20), np.zeros(19), gamma=1.0, alpha=0.2, lam=0.8))


@lambda_returns.converges("RMS error on the 19-state walk after 30 short episodes", truth=0)
def walk_by_returns(returns_of: Proxy, rng: Generator) -> float:
    """Gives targets from which the 19-state walk is learned, with lam = 0.8."""
    v = np.zeros(19)
    for episode in walks(rng, 30, max_steps=60):  # short, for code that follows the definition
        v = toward(returns_of(episode, v, gamma=1.0, lam=0.8), episode, v, alpha=0.2)
    return rms(v)


@tree_backup.converges("value of going right from the start after 200 episodes", truth=ROVER_VALUE)
def rover_off_policy(learn: Proxy, rng: Generator) -> float:
    """Values a Mars rover that mostly goes right, from random driving."""
    data = random_drives(rng, 200)
    return float(learn(data, np.zeros((7, 2)), MOSTLY_RIGHT, gamma=0.9, alpha=0.2, n=3)[3, 1])


def steps_taken(learn: Proxy, rng: Generator, world: World, **settings: Any) -> float:
    """The initial table is random, so that no rule for breaking ties can matter."""
    env, q = Recorder(world), uniform(rng, 0, 0.1, (world.n_states, world.n_actions), digits=9)
    learn(env, q, n_episodes=20, alpha=0.5, **settings, rng=rng)
    return float(sum(env.lengths))


@n_step_sarsa.converges("steps in the first 20 episodes of steering the 19-state walk")
def steering(learn: Proxy, rng: Generator) -> float:
    """Learns to steer to the walk's paying end, with n = 4."""
    return steps_taken(learn, rng, NineteenWalk(max_steps=300), gamma=0.9, epsilon=0.3, n=4)


@sarsa_lambda.converges("steps in the first 20 episodes of the windy gridworld")
def windy(learn: Proxy, rng: Generator) -> float:
    """Finds its way through the windy gridworld, with lam = 0.8 and replacing traces."""
    world = WindyGridworld(max_steps=300)
    return steps_taken(learn, rng, world, gamma=1.0, epsilon=0.1, lam=0.8, replacing=True)


homework.question(
    "larger_n",
    "While the value estimates are still poor, what does a larger n usually do to the n-step "
    "return?",
    a="It lowers both the bias and the variance.",
    b="It raises the bias and lowers the variance.",
    c="It lowers the bias and raises the variance.",
    d="It raises both the bias and the variance.",
)
homework.question(
    "one_reward",
    "All values are 0 and gamma is 1. An episode plays ten different pairs, and only its last "
    "step, which terminates, pays anything. Which values does 4-step Sarsa change?",
    a="Those of the last four pairs.",
    b="Those of the last five pairs.",
    c="That of the fourth last pair.",
    d="Those of all ten pairs.",
)
homework.question(
    "no_ratios",
    "Why does tree backup need no importance ratios?",
    a="It assumes that the behaviour policy stays close to the target policy.",
    b="It stops each return at the first logged action that is not greedy.",
    c="The ratios within a window cancel each other when multiplied.",
    d="It weighs every action, taken or not, by its chance under the target policy.",
)
homework.question(
    "two_views",
    "When do the increments of TD(lambda) over an episode always add up to those that the "
    "lambda-returns ask for?",
    a="When the traces are replaced at each new visit.",
    b="When the values are held still until it ends.",
    c="When it ends by termination, not by a time limit.",
    d="When the rewards are not discounted at any step.",
)
homework.question(
    "large_traces",
    "On the 19-state walk with alpha = 0.9, TD(0.95) diverges and the off-line lambda-return "
    "algorithm does not. Why?",
    a="TD(lambda) bootstraps, and lambda-returns use nothing but rewards.",
    b="TD(lambda) carries its traces from one episode into the next one.",
    c="Revisits lift a trace far above 1, so that updates overshoot.",
    d="Old traces can fade too fast for the last reward to reach the start.",
)
