"""The checks of homework 4."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.cases import (
    GAMMAS,
    SCALES,
    Numbers,
    between,
    certain,
    chances,
    coarse,
    episodes,
    fine,
    fraction,
    mixed,
    negative,
    positive,
    with_quiet_end,
    zeros,
)
from assignments.hw4_off_policy import tasks
from assignments.hw4_off_policy.examples import BLACKJACK_VALUE, SOFT_13, blackjack, rover_logs
from autograder.authoring import Call, Case, Exercise, Homework, Proxy, call, expect
from shared import Episode, Step, Table

homework = Homework(
    "off_policy", "Learning from another policy's episodes", seconds_per_exercise=16
)
importance_ratios = homework.exercise("importance_ratios", points=10, returns="rho")
ordinary = homework.exercise("ordinary_importance_sampling", points=15, returns="v")
weighted = homework.exercise("weighted_importance_sampling", points=15, returns="v")
prediction = homework.exercise("off_policy_mc_prediction", points=16, returns="q")
control = homework.exercise("off_policy_mc_control", points=18, returns="q")
expected_sarsa = homework.exercise("off_policy_expected_sarsa", points=16, returns="q")
homework.task("wild_behavior", tasks.is_wild)
homework.task("calm_behavior", tasks.is_calm)


@importance_ratios.random(4)
def products(rng: Generator) -> Call:
    """Multiplies the ratios from each step to the end."""
    return call(episodes(rng, 3, 3, count=1)[0], chances(rng, (3, 3)), chances(rng, (3, 3)))


@importance_ratios.random(2, rounds=10)
def never_taken(rng: Generator) -> Call:
    """Gives 0 up to the last action that the target policy would never take, and not after."""
    episode, target = episodes(rng, 2, count=1, length=(4, 6))[0], chances(rng, (3, 2))
    time = between(rng, 1, len(episode) - 2)
    episode[time - 1] = episode[time - 1]._replace(next_state=2)
    episode[time] = episode[time]._replace(state=2, action=0)
    target[2] = 0, 1
    return call(episode, target, chances(rng, (3, 2)))


def lopsided(n_states: int, chance: float) -> Table:
    return np.tile([chance, 1 - chance], (n_states, 1))


@importance_ratios.random(2, rounds=1)
def any_ratios(rng: Generator) -> Iterator[Call]:
    """Handles one step or many, huge and tiny ratios, and actions that are never logged."""
    yield call(
        episodes(rng, 2, count=1, length=(1, 1))[0], chances(rng, (2, 2)), chances(rng, (2, 2))
    )
    only_first = episodes(rng, 2, 1, count=1, numbers=coarse)[0]
    for target, behavior in ((0.5, 0.5), (0.9, 1e-4), (0.3, 1.0), (0.2, 0.9)):
        yield call(only_first, lopsided(2, target), lopsided(2, behavior))
    # Each policy's chance of so long an episode underflows, though their ratio does not.
    yield call(
        episodes(rng, 3, count=1, length=(1200, 1200))[0], lopsided(3, 0.51), lopsided(3, 0.5)
    )


def case_for(
    exercise: Exercise,
    rng: Generator,
    data: list[Episode],
    q: Table,
    gamma: float,
    *policies: Table,
) -> Call:
    """The same episodes and initial table as a case of any of the five learners."""
    if exercise is expected_sarsa:
        return call(
            data,
            q,
            gamma=gamma,
            alpha=fraction(rng, 0.2, 0.8),
            target_epsilon=fraction(rng, 0.2, 0.8),
        )
    target, behavior = policies or (chances(rng, q.shape), chances(rng, q.shape))
    if exercise is control:
        return call(data, q, behavior, gamma=gamma)
    if exercise is prediction:
        return call(data, q, target, behavior, gamma=gamma)
    return call(data, target, behavior, gamma=gamma)


def one_way(rng: Generator, n_states: int, length: int) -> Episode:
    """Through the states in order, then staying in the last: the first's weight is extreme."""
    states = [min(time, n_states - 1) for time in range(length + 1)]
    rewards = positive(rng, length).tolist()
    return [Step(states[t], 0, rewards[t], states[t + 1], t == length - 1) for t in range(length)]


def learner_checks(exercise: Exercise, claim: str) -> None:
    looks_ahead = exercise is expected_sarsa
    rounds = 20 if exercise is control else 6  # it skips most steps, so it needs more of them

    def plain(
        rng: Generator, gamma: float = 1.0, numbers: Numbers = positive, **options: Any
    ) -> Call:
        n_actions = between(rng, 2, 3)
        q = numbers(rng, (2, n_actions))
        options = {"terminal": 2 if looks_ahead else None, "count": 4} | options
        data = episodes(rng, 2, n_actions, numbers=numbers, **options)
        return case_for(exercise, rng, data, with_quiet_end(q) if looks_ahead else q, gamma)

    def basics(rng: Generator) -> Call:
        return plain(rng)

    basics.__doc__ = claim
    exercise.random(4, rounds=rounds)(basics)

    @exercise.random(2, rounds=rounds)
    def discount(rng: Generator) -> Call:
        """Discounts by gamma."""
        return plain(rng, fraction(rng))

    if looks_ahead:

        @exercise.random(2, rounds=4)
        def endings(rng: Generator) -> Iterator[Call]:
            """Looks past the end of an episode that was cut short, but not a terminated one."""
            yield plain(rng, terminal=None)
            yield plain(rng, cut=1.0)

        @exercise.random(1, rounds=3)
        def target_policy(rng: Generator) -> Iterator[Call]:
            """Is Q-learning when target_epsilon is 0, and is not swayed by ties."""
            for epsilon in (0.0, 1.0):
                made = plain(rng)
                yield call(*made.args, **made.kwargs | {"target_epsilon": epsilon})
            made = plain(rng)
            made.args[1][:2, :2] = 6.0
            yield made

    elif exercise is not control:

        @exercise.random(2, rounds=8)
        def zero_weights(rng: Generator) -> Call:
            """Handles visits of weight 0, and states that are never visited."""
            data = episodes(rng, 3, count=6, length=(1, 3))
            policies = certain(rng, 4, 2), chances(rng, (4, 2))
            return case_for(exercise, rng, data, positive(rng, (4, 2)), 1.0, *policies)

    @exercise.random(1, rounds=3)
    def losses(rng: Generator) -> Iterator[Call]:
        """Handles negative rewards and values."""
        yield plain(rng, numbers=negative)
        yield plain(rng, numbers=negative if exercise is ordinary else mixed)

    @exercise.random(1, rounds=1)
    def extremes(rng: Generator) -> Iterator[Call]:
        """Handles repeats, huge and tiny values and weights, and long or many episodes."""

        def any_kind(
            shape: tuple[int, int],
            numbers: Numbers,
            gamma: float,
            *policies: Table,
            logged: int = 2,
            **options: Any,
        ) -> Call:
            data = episodes(
                rng, shape[0], logged, numbers=numbers, cut=0.3 * looks_ahead, **options
            )
            return case_for(exercise, rng, data, numbers(rng, shape), gamma, *policies)

        for numbers in SCALES:
            yield any_kind((3, 2), numbers, fraction(rng), count=5)
        yield any_kind((3, 2), mixed, 0.0)
        yield any_kind((2, 2), zeros, 0.9, count=1, length=(2, 3))
        yield any_kind((30, 4), positive, 0.9, logged=4, count=8)
        yield any_kind(
            (2, 2), positive if exercise is not control else fine, 0.9, count=520, length=(1, 2)
        )
        data = episodes(rng, 2, 1, numbers=coarse) * 2
        yield case_for(
            exercise, rng, data, mixed(rng, (2, 2)) - 9, 0.7, lopsided(2, 0.6), lopsided(2, 1.0)
        )
        # Only action 0 is logged, and it stays the best, so that no episode is left early.
        for target, behavior, steps in ((1e-4, 0.9, 6), (0.9, 0.02, 6), (0.98, 0.99, 250)):
            data = [one_way(rng, 5, length) for length in (steps, steps + 1)]
            q = positive(rng, (5, 2)) * [1, -1]
            yield case_for(exercise, rng, data, q, 0.99, lopsided(5, target), lopsided(5, behavior))


learner_checks(ordinary, "Averages the weighted returns over the number of visits.")
learner_checks(weighted, "Divides the weighted returns by the sum of their weights.")
learner_checks(prediction, "Weighs each return by the actions after the pair's own.")
learner_checks(control, "Updates, then leaves the episode at an action that is not greedy.")
learner_checks(expected_sarsa, "Looks ahead with the mean under the target policy.")

# In one state, action 0 pays 1 and then action 1 pays 2. Their ratios are 0.5 and 1.5.
BOTH = [Step(0, 0, 1.0, 0, False), Step(0, 1, 2.0, 0, True)]
TARGET, BEHAVIOR = np.array([[0.25, 0.75]]), np.array([[0.5, 0.5]])


@importance_ratios.by_hand(2)
def two_ratios() -> Case:
    """Two steps with ratios of 0.5 and 1.5."""
    return expect(call(BOTH, TARGET, BEHAVIOR), [0.5 * 1.5, 1.5])


@ordinary.by_hand(2)
def two_visits() -> Iterator[Case]:
    """Two visits with weights of 0.75 and 1.5, divided by 2."""
    for gamma in GAMMAS:
        yield expect(
            call([BOTH], TARGET, BEHAVIOR, gamma=gamma), [(0.75 * (1 + gamma * 2) + 1.5 * 2) / 2]
        )


@weighted.by_hand(2)
def two_weights() -> Iterator[Case]:
    """Two visits with weights of 0.75 and 1.5, divided by 2.25."""
    for gamma in GAMMAS:
        answer = (0.75 * (1 + gamma * 2) + 1.5 * 2) / (0.75 + 1.5)
        yield expect(call([BOTH], TARGET, BEHAVIOR, gamma=gamma), [answer])


@prediction.by_hand(2)
def two_episodes() -> Iterator[Case]:
    """Action 0 has one return of weight 1.5, and then one of weight 1."""
    data = [BOTH, [Step(0, 0, 6.0, 0, True)]]
    for gamma in GAMMAS:
        answer = [[(1.5 * (1 + gamma * 2) + 1 * 6) / (1.5 + 1), 2]]
        yield expect(call(data, np.zeros((1, 2)), TARGET, BEHAVIOR, gamma=gamma), answer)


@control.by_hand(2)
def leave_or_go_on() -> Iterator[Case]:
    """The last action becomes worth 2: against 1 it is greedy, and against 5 it is not."""
    for gamma in GAMMAS:
        yield expect(
            call([BOTH], np.array([[1.0, 0.0]]), BEHAVIOR, gamma=gamma), [[1 + gamma * 2, 2]]
        )
        yield expect(call([BOTH], np.array([[5.0, 9.0]]), BEHAVIOR, gamma=gamma), [[5, 2]])


@expected_sarsa.by_hand(2)
def one_logged_step() -> Iterator[Case]:
    """One step: the target uses a quarter of 2 and three quarters of 4."""
    data, q = [[Step(0, 0, 1.0, 1, False)]], np.array([[0.0, 0.0], [2.0, 4.0]])
    for gamma in GAMMAS:
        answer = [[0.5 * (1 + gamma * (0.25 * 2 + 0.75 * 4)), 0], [2, 4]]
        yield expect(call(data, q, gamma=gamma, alpha=0.5, target_epsilon=0.5), answer)


HAND = "value of a soft 13 against a 2 after 600 hands"


@ordinary.converges(HAND, 2, truth=BLACKJACK_VALUE)
@weighted.converges(HAND, truth=BLACKJACK_VALUE)
def blackjack_value(estimate: Proxy, rng: Generator) -> float:
    """Finds the value of sticking only on 20 or 21 in Blackjack, from random play."""
    return float(estimate(*blackjack(rng, 600), gamma=1.0)[SOFT_13])


@weighted.converges("mean squared error of 12 estimates, each from 10 hands", truth=0)
def low_variance(estimate: Proxy, rng: Generator) -> float:
    """Stays close even after a few hands."""
    estimates = [estimate(*blackjack(rng, 10), gamma=1.0)[SOFT_13] for _ in range(12)]
    return float(np.mean((np.array(estimates) - BLACKJACK_VALUE) ** 2))


@prediction.converges(
    "value of hitting a soft 13 against a 2 after 600 hands", 2, truth=BLACKJACK_VALUE
)
def blackjack_action_value(estimate: Proxy, rng: Generator) -> float:
    """Finds the value of a hit in Blackjack, from random play."""
    data, target, behavior = blackjack(rng, 600)
    return float(estimate(data, np.zeros((200, 2)), target, behavior, gamma=1.0)[SOFT_13, 1])


RIGHT = "value of going right from s5 after 100 episodes"


@control.converges(RIGHT, 2, truth=0.9**2 * 10)
def rover_control(learn: Proxy, rng: Generator) -> float:
    """Finds the Mars rover's optimal values from random driving."""
    q = learn(rover_logs(rng, 100), fine(rng, (7, 2)), np.full((7, 2), 0.5), gamma=0.9)
    return float(q[4, 1])


@expected_sarsa.converges(RIGHT, 2, truth=0.9**2 * 10)
def rover_greedy_target(learn: Proxy, rng: Generator) -> float:
    """With a greedy target, finds the Mars rover's optimal values from random driving."""
    q = learn(rover_logs(rng, 100), np.zeros((7, 2)), gamma=0.9, alpha=0.2, target_epsilon=0.0)
    return float(q[4, 1])


homework.question(
    "coverage",
    "What must hold for importance sampling to evaluate a target policy from a behaviour policy's "
    "episodes?",
    a="Every action that the behaviour policy may take, the target policy may take too.",
    b="Every action that the target policy may take, the behaviour policy may take too.",
    c="Every action that the target policy may take, the behaviour policy takes more often.",
    d="Every action that the target policy may take, the behaviour policy takes as often.",
)
homework.question(
    "two_estimators",
    "With first visits, how do ordinary and weighted importance sampling compare?",
    a=(
        "Both are unbiased; weighted divides by the sum of the ratios, and usually has far lower "
        "variance."
    ),
    b="Weighted is unbiased; ordinary has a bias that stays, and usually far lower variance.",
    c="Ordinary is unbiased; weighted has a bias that stays, and usually far lower variance.",
    d="Ordinary is unbiased; weighted has a bias that vanishes, and usually far lower variance.",
)
homework.question(
    "no_model",
    "Why does the importance ratio not need the transition probabilities?",
    a="They are the same under both policies, so they cancel.",
    b="The episodes give estimates of them, which are used.",
    c="They sum to 1 over the next states, so they drop out.",
    d="It does, unless the world is deterministic.",
)
homework.question(
    "own_action",
    "When estimating q(s, a), why is the ratio for a itself left out?",
    a="Both policies give the first action the same chance, so its ratio is 1.",
    b="Leaving it out usually lowers the variance, at the price of a small bias.",
    c="The value is conditional on taking a, so the chance of taking it plays no part.",
    d="It is applied later, when the step size is divided by that action's chance.",
)
homework.question(
    "tails",
    "Why can off-policy Monte Carlo control be slow on long episodes?",
    a="It goes through the whole episode again for each update.",
    b="It shrinks its weights toward 0 as it goes backwards.",
    c="It bootstraps from values that may still be poor.",
    d="It learns only from the last non-greedy action onward.",
)
