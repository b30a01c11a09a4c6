"""The checks of homework 3."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from assignments.cases import GAMMAS, SCALES, between, mixed, negative, positive, zeros
from assignments.hw3_control import frequencies, tasks
from assignments.hw3_control.scripts import Learner, replay_checks, tied
from autograder.authoring import Call, Case, Homework, Proxy, Rng, call, expect
from shared import Table
from shared.envs import (
    CliffWalking,
    MarsRover,
    MaximizationBias,
    Recorder,
    Scripted,
    TicTacToe,
    WindyGridworld,
)

homework = Homework("control", "Learning to act", seconds_per_run=6, seconds_per_exercise=16)
epsilon_greedy = homework.exercise(
    "epsilon_greedy", points=8, returns="action", building_block=True
)
mc_exploring_starts = homework.exercise("mc_exploring_starts", points=10, returns="q")
mc_control = homework.exercise("mc_control", points=10, returns="q")
sarsa = homework.exercise("sarsa", points=14, returns="q")
q_learning = homework.exercise("q_learning", points=14, returns="q")
expected_sarsa = homework.exercise("expected_sarsa", points=12, returns="q")
double_q_learning = homework.exercise("double_q_learning", points=12, returns="q1, q2")
afterstate_learning = homework.exercise("afterstate_learning", points=10, returns="v")
homework.task("tipping_penalty", tasks.changes_its_mind)
homework.task("cave_policy", tasks.finds_treasure, to_reach=0.4)


@epsilon_greedy.random(2, rounds=12, repeats=2)
def largest(rng: Generator) -> Call:
    """With epsilon = 0, chooses the action with the largest value."""
    return call(positive(rng, between(rng, 3, 6)), epsilon=0.0, rng=Rng(0))


@epsilon_greedy.random(2, rounds=4, repeats=2)
def any_values(rng: Generator) -> Iterator[Call]:
    """Does so too among losses, ties, huge and tiny values, and one action or many."""
    for numbers in (negative, mixed, zeros, *SCALES):
        yield call(numbers(rng, 4), epsilon=0.0, rng=Rng(0))
    yield call(tied(rng, (1, 5))[0], epsilon=0.0, rng=Rng(0))
    yield call(positive(rng, 30), epsilon=0.0, rng=Rng(0))
    yield call(mixed(rng, 1), epsilon=0.5, rng=Rng(0))


@epsilon_greedy.examples
def three_values(rng: Generator) -> Call:
    values = rng.permutation(3) + float(between(rng, -4, 2))
    return call(values, epsilon=float(rng.choice([0, 0, 0.5])), rng=Rng(0))


@epsilon_greedy.by_hand(1)
def three_losses() -> Case:
    """Of -3, -1 and -2, the best is -1."""
    return expect(call(np.array([-3.0, -1.0, -2.0]), epsilon=0.0, rng=Rng(0)), 1)


epsilon_greedy.counts(3)(frequencies.one_row)

AVERAGES = "Averages the returns from every visit; the first replaces the initial value."
for exercise, learner, claim in [
    (mc_exploring_starts, Learner(bootstraps=False, explores=False), AVERAGES),
    (mc_control, Learner(bootstraps=False), AVERAGES),
    (sarsa, Learner(), "Looks ahead with the action that it then plays."),
    (q_learning, Learner(), "Looks ahead with the best action, whichever it then plays."),
    (expected_sarsa, Learner(), "Looks ahead with the mean under the epsilon-greedy policy."),
    (
        double_q_learning,
        Learner(tables=2),
        "Updates one table, which selects; the other evaluates.",
    ),
    (
        afterstate_learning,
        Learner(afterstates=True),
        "Moves the played afterstate toward the best next one.",
    ),
]:
    replay_checks(exercise, learner, claim)
    if learner.explores:
        frequencies.exploration_check(exercise, learner)

mc_exploring_starts.counts(2)(frequencies.starts)
double_q_learning.counts(1)(frequencies.coin)
sarsa.counts(1)(frequencies.never_played)
afterstate_learning.counts(1)(frequencies.same_afterstate)

# One state, in which two steps pay 1 and then 2.
TWICE = [([0, 0, 0], [1.0, 2.0], "terminated")]
# One step pays 1, and a time limit stops the episode in state 1, whose actions are worth 2 and 4.
ONE_STEP, AHEAD = [([0, 1], [1.0], "truncated")], [2.0, 4.0]


@mc_exploring_starts.by_hand(1)
def one_pair_twice() -> Iterator[Case]:
    """One state and action, visited twice: the mean of both returns."""
    for gamma in GAMMAS:
        made = call(Scripted(1, 1, TWICE), np.array([[9.0]]), n_episodes=1, gamma=gamma, rng=Rng(0))
        yield expect(made, [[((1 + gamma * 2) + 2) / 2]])


@mc_control.by_hand(1)
def greedy_pair_twice() -> Iterator[Case]:
    """The greedy action, played twice, gets the mean of both returns."""
    for gamma in GAMMAS:
        q = np.array([[0.0, 9.0]])
        made = call(Scripted(1, 2, TWICE), q, n_episodes=1, gamma=gamma, epsilon=0.0, rng=Rng(0))
        yield expect(made, [[0, ((1 + gamma * 2) + 2) / 2]])


def one_step(gamma: float, *futures: float) -> Case:
    """From values of 0, with alpha = epsilon = 0.5. Either action may be the one played."""
    q = np.array([[0.0, 0.0], AHEAD])
    made = call(
        Scripted(2, 2, ONE_STEP), q, n_episodes=1, gamma=gamma, alpha=0.5, epsilon=0.5, rng=Rng(0)
    )
    learned = [0.5 * (1 + gamma * future) for future in futures]
    return expect(made, *([row, AHEAD] for value in learned for row in ([value, 0], [0, value])))


@sarsa.by_hand(1)
def one_sarsa_step() -> Iterator[Case]:
    """One step: the target uses 2 or 4, whichever action is drawn."""
    yield from (one_step(gamma, 2, 4) for gamma in GAMMAS)


@q_learning.by_hand(1)
def one_greedy_step() -> Iterator[Case]:
    """One step: the target uses 4, the larger of 2 and 4."""
    yield from (one_step(gamma, 4) for gamma in GAMMAS)


@expected_sarsa.by_hand(1)
def one_expected_step() -> Iterator[Case]:
    """One step: the target uses a quarter of 2 and three quarters of 4."""
    yield from (one_step(gamma, 0.25 * 2 + 0.75 * 4) for gamma in GAMMAS)


@double_q_learning.by_hand(1)
def one_double_step() -> Iterator[Case]:
    """One step: each table's best next action is worth only 3 or 2 to the other."""
    q1, q2 = [[1.0, 0.0], [2.0, 9.0]], [[1.0, 0.0], [8.0, 3.0]]
    for gamma in GAMMAS:
        env = Scripted(2, 2, ONE_STEP)
        made = call(
            env,
            np.array(q1),
            np.array(q2),
            n_episodes=1,
            gamma=gamma,
            alpha=1.0,
            epsilon=0.0,
            rng=Rng(0),
        )
        yield expect(made, ([[1 + gamma * 3, 0], q1[1]], q2), (q1, [[1 + gamma * 2, 0], q2[1]]))


@afterstate_learning.by_hand(1)
def one_afterstate_step() -> Iterator[Case]:
    """One step: the played afterstate moves halfway from 1 toward 1 + gamma * 4."""
    for gamma in GAMMAS:
        env, v = Scripted(2, 3, ONE_STEP, moves=[{2: 0}, {0: 1, 1: 2}]), np.array([1.0, *AHEAD])
        made = call(env, v, n_episodes=1, gamma=gamma, alpha=0.5, epsilon=0.5, rng=Rng(0))
        yield expect(made, [1 + 0.5 * ((1 + gamma * 4) - 1), *AHEAD])


def untied(rng: Generator, *shape: int, spread: float = 1.0) -> Table:
    """A random initial table, so that no rule for breaking ties can matter."""
    return np.round(rng.uniform(-spread, 0, shape), 8)


def on_the_cliff(learn: Proxy, rng: Generator, env: object, n_episodes: int, alpha: float) -> Table:
    q: Table = learn(
        env, untied(rng, 48, 4), n_episodes=n_episodes, gamma=1.0, alpha=alpha, epsilon=0.1, rng=rng
    )
    return q


def share_of_left(learn: Proxy, rng: Generator, tables: int) -> float:
    """One run is too noisy to tell the algorithms apart, and the mean of eight is not."""
    left = []
    for _ in range(8):
        env = Recorder(MaximizationBias())
        initial = [-untied(rng, 2, 10, spread=0.001) for _ in range(tables)]
        learn(env, *initial, n_episodes=60, gamma=1.0, alpha=0.1, epsilon=0.1, rng=rng)
        left += [length == 2 for length in env.lengths]
    return float(np.mean(left))


@mc_exploring_starts.converges("mean best value on the slippery rover after 100 episodes")
def rover_from_anywhere(learn: Proxy, rng: Generator) -> float:
    """Learns what the slippery Mars rover's states are worth."""
    q = learn(
        MarsRover(slip=0.25, noise=0.1), untied(rng, 7, 2), n_episodes=100, gamma=0.9, rng=rng
    )
    return float(q.max(axis=1).mean())


@mc_control.converges("the start's best value on the slippery rover after 100 episodes")
def rover_by_exploring(learn: Proxy, rng: Generator) -> float:
    """Learns to head for the slippery Mars rover's better site."""
    env = MarsRover(slip=0.25, noise=0.1)
    return float(
        learn(env, untied(rng, 7, 2), n_episodes=100, gamma=0.9, epsilon=0.4, rng=rng)[3].max()
    )


@sarsa.converges("the start's best value on the cliff after 80 episodes")
def safe_path(learn: Proxy, rng: Generator) -> float:
    """Values the cliff as one who sometimes slips, and so takes the safe path."""
    return float(
        on_the_cliff(learn, rng, CliffWalking(max_steps=300), 80, 0.5)[CliffWalking.start].max()
    )


@sarsa.converges("steps in the first 30 episodes of the windy gridworld")
def windy(learn: Proxy, rng: Generator) -> float:
    """Finds its way through the windy gridworld."""
    env = Recorder(WindyGridworld(max_steps=300))
    learn(env, untied(rng, 70, 4), n_episodes=30, gamma=1.0, alpha=0.5, epsilon=0.1, rng=rng)
    return float(sum(env.lengths))


@q_learning.converges("the start's best value on the cliff after 80 episodes", truth=-13)
def optimal_path(learn: Proxy, rng: Generator) -> float:
    """Values the cliff by the optimal path along its edge, though it explores."""
    return float(
        on_the_cliff(learn, rng, CliffWalking(max_steps=300), 80, 0.5)[CliffWalking.start].max()
    )


@q_learning.converges("share of the first 60 episodes that go left")
def maximization_bias(learn: Proxy, rng: Generator) -> float:
    """Is lured left by maximisation bias."""
    return share_of_left(learn, rng, tables=1)


@expected_sarsa.converges("the start's best value on the cliff after 80 episodes")
def full_steps(learn: Proxy, rng: Generator) -> float:
    """Learns the cliff even with alpha = 1."""
    return float(
        on_the_cliff(learn, rng, CliffWalking(max_steps=300), 80, 1.0)[CliffWalking.start].max()
    )


@double_q_learning.converges("share of the first 60 episodes that go left")
def no_bias(learn: Proxy, rng: Generator) -> float:
    """Is not lured left."""
    return share_of_left(learn, rng, tables=2)


@afterstate_learning.converges("mean result of games 101 to 200 of tic-tac-toe")
def tic_tac_toe(learn: Proxy, rng: Generator) -> float:
    """Learns to beat a random opponent at tic-tac-toe."""
    env = Recorder(TicTacToe())
    v = untied(rng, env.n_afterstates, spread=0.01)
    learn(env, v, n_episodes=200, gamma=1.0, alpha=0.5, epsilon=0.05, rng=rng)
    return float(np.mean(env.returns[100:]))


homework.question(
    "windy",
    "Why is Monte Carlo control a poor fit for the windy gridworld?",
    a="It needs a model of the wind, and without one it cannot tell where a move will end.",
    b="The wind makes the states non-Markov, so the returns from a cell may have no mean.",
    c="Its returns are biased by the first guesses, since all the rewards are negative.",
    d="Some policies never reach the goal, and it learns nothing until an episode ends.",
)
homework.question(
    "cliff",
    "On the cliff with a fixed epsilon = 0.1, why does Sarsa collect more reward than Q-learning "
    "while they learn?",
    a="Sarsa finds the shortest path, while Q-learning settles for a longer one.",
    b="Sarsa's values allow for its own exploring, so it keeps away from the edge.",
    c="Sarsa explores less often, so it takes fewer random steps while it learns the way.",
    d="Q-learning's values may never converge on the cliff, so its greedy path keeps falling off.",
)
homework.question(
    "off_policy",
    "Why is Q-learning called off-policy?",
    a="Its target is for the greedy policy, whichever policy chooses the actions.",
    b="It keeps only action values, and never stores a policy of its own.",
    c="It updates during the episode, so its policy can change between steps.",
    d="It weighs each of its updates by the importance ratio of two policies.",
)
homework.question(
    "expected",
    "Why can Expected Sarsa use alpha = 1 on the cliff, where Sarsa cannot?",
    a=(
        "It does not bootstrap from the next state, so a poor estimate cannot spread from one "
        "state to another."
    ),
    b=(
        "Averaging makes its behaviour greedy, so it no longer explores when its state is at the "
        "cliff's edge."
    ),
    c=(
        "The cliff is deterministic, and averaging over the next action removes the only noise in "
        "the target."
    ),
    d=(
        "Its target averages over the next state as well, so it would have no noise even in a "
        "slippery world."
    ),
)
homework.question(
    "double",
    "How does Double Q-learning remove maximisation bias?",
    a="The estimate that selects an action is independent of the one that values it.",
    b="It takes the smaller of the two tables' maxima as its target.",
    c="Each table learns from half the steps, which in effect halves the step size.",
    d="Both tables learn from every step, so the noise in their maximum cancels out.",
)
