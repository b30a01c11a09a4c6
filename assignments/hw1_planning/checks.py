"""The checks of homework 1."""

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
    fraction,
    mixed,
    negative,
    positive,
    tiny,
    zeros,
)
from assignments.hw1_planning import tasks
from autograder.authoring import Call, Case, Exercise, Homework, call, expect
from shared import Table

homework = Homework("planning", "Planning with a known model", seconds_per_exercise=16)
action_values = homework.exercise("action_values", points=10, returns="q", building_block=True)
policy_evaluation = homework.exercise("policy_evaluation", points=14, returns="v")
policy_evaluation_exact = homework.exercise("policy_evaluation_exact", points=12, returns="v")
policy_iteration = homework.exercise(
    "policy_iteration", points=16, returns="actions, v", tolerance=1e-4
)
value_iteration = homework.exercise("value_iteration", points=16, returns="actions, v")
generalized = homework.exercise("generalized_policy_iteration", points=12, returns="v")
belief_update = homework.exercise("belief_update", points=10, returns="belief")
homework.task("rover_settings", tasks.takes_the_route)
homework.task("rewards_behind", tasks.explains_the_policy)


def model(
    rng: Generator,
    numbers: Numbers = positive,
    ends: bool = True,
    size: tuple[int, int] | None = None,
) -> tuple[Table, Table]:
    n_states, n_actions = size or (between(rng, 2, 4), between(rng, 2, 3))
    P = chances(rng, (n_states, n_actions, n_states), zeros=True)
    if ends:
        P = np.round(P * rng.choice([0.4, 0.6, 0.8], (n_states, n_actions, 1)), 2)
    return P, numbers(rng, (n_states, n_actions))


def case_for(
    exercise: Exercise,
    rng: Generator,
    solution: Any,
    P: Table,
    R: Table,
    gamma: float,
    tol: float = 1e-7,
    stops_early: bool = False,
) -> Call | Case:
    """One model as a case of any of the six planning exercises.

    With `stops_early`, any order of sweeps stops well short of the exact values.
    """
    if exercise is action_values:
        return call(P, R, R[rng.permutation(len(R)), 0] * 2, gamma=gamma)
    if exercise is generalized:
        return call(P, R, gamma=gamma, n_rounds=between(rng, 2, 3), n_sweeps=between(rng, 2, 4))
    tol = min(tol * max(1.0, float(np.abs(R).max()) // 1000 * 1000), 0.5)
    # A sweep shrinks the error by this factor at least, which bounds what stopping at tol leaves.
    slack = tol / (1 - gamma * P.sum(axis=2).max())
    if exercise in (policy_evaluation, policy_evaluation_exact):
        policy = chances(rng, R.shape) if rng.random() < 0.9 else certain(rng, *R.shape)
        if exercise is policy_evaluation_exact:
            return call(P, R, policy, gamma=gamma)
        truth = solution.policy_evaluation_exact(P, R, policy, gamma=gamma)
        made = call(P, R, policy, gamma=gamma, tol=tol)
        return expect(made, truth, slack=slack, unless=truth if stops_early else None)
    v = solution.policy_iteration(P, R, gamma=gamma)[1]
    regret = v[:, None] - solution.action_values(P, R, v, gamma=gamma)
    unclear = 2 * exercise.tolerance * (1 + np.abs(v).max())
    if exercise is policy_iteration:
        return expect(call(P, R, gamma=gamma), (regret <= unclear, v))
    best = regret <= unclear + 2 * tol + 2 * slack
    made = call(P, R, gamma=gamma, tol=tol)
    return expect(made, (best, v), slack=slack, unless=(best, v) if stops_early else None)


def planning_checks(exercise: Exercise, claim: str) -> None:
    def basics(rng: Generator, solution: Any) -> Call | Case:
        return case_for(exercise, rng, solution, *model(rng), gamma=1.0)

    basics.__doc__ = claim
    exercise.random(3, rounds=8)(basics)

    @exercise.random(2)
    def discount(rng: Generator, solution: Any) -> Call | Case:
        """Discounts what comes after the reward."""
        return case_for(exercise, rng, solution, *model(rng), gamma=fraction(rng))

    @exercise.random(2, rounds=4)
    def losses(rng: Generator, solution: Any) -> Iterator[Call | Case]:
        """Handles negative rewards and values."""
        for numbers in (negative, mixed):
            yield case_for(exercise, rng, solution, *model(rng, numbers), gamma=1.0)

    @exercise.random(1, rounds=1)
    def extremes(rng: Generator, solution: Any) -> Iterator[Call | Case]:
        """Handles one state or many, one action, no discount left, and huge, tiny or no rewards."""
        for size in ((1, 3), (3, 1), (12, 4)):
            yield case_for(exercise, rng, solution, *model(rng, mixed, size=size), gamma=0.6)
        yield case_for(exercise, rng, solution, *model(rng), gamma=0.0)
        size = (2, 1) if exercise is generalized else (2, 2)  # its ties would be too many to follow
        yield case_for(exercise, rng, solution, *model(rng, zeros, size=size), gamma=0.9)
        # Policy iteration compares values with a margin of its own, which rounding must not reach.
        for numbers in (tiny, negative) if exercise is policy_iteration else SCALES:
            yield case_for(exercise, rng, solution, *model(rng, numbers), gamma=0.8)
        if exercise in (action_values, generalized, policy_evaluation_exact):
            yield case_for(exercise, rng, solution, *model(rng, ends=False), gamma=0.9995)

    @exercise.examples
    def on_paper(rng: Generator, solution: Any) -> Call | Case:
        n_states, n_actions = between(rng, 1, 2), min(between(rng, 1, 4), 2)
        # Each action leads to a state, or ends the episode, in halves.
        ways = n_states + 1
        P = rng.multinomial(2, [1 / ways] * ways, (n_states, n_actions))[..., :-1] / 2
        R = rng.choice([-4.0, -2.0, 1.0, 2.0, 3.0, 6.0], (n_states, n_actions))
        return case_for(exercise, rng, solution, P, R, gamma=float(rng.choice([0.5, 0.5, 0.2])))


planning_checks(action_values, "Adds the reward to the expected value of the next state.")
planning_checks(policy_evaluation, "Sweeps until it has the policy's values.")
planning_checks(policy_evaluation_exact, "Solves for the policy's values.")
planning_checks(policy_iteration, "Finds an optimal policy and its values.")
planning_checks(
    value_iteration, "Sweeps until it has the optimal values, and acts greedily in them."
)
planning_checks(generalized, "Makes n_rounds rounds of n_sweeps synchronous sweeps.")


def corridor(rng: Generator, length: int) -> tuple[Table, Table]:
    """In each state, leave with a little or walk on. Only the far end pays well."""
    P, R = np.zeros((length, 2, length)), np.zeros((length, 2))
    # In a long one, a policy of all zeros must improve once for each state.
    leave = rng.integers(2, size=length) * (length < 20)
    states = np.arange(length)
    P[states[:-1], 1 - leave[:-1], states[1:]] = 1
    R[states, leave] = np.sort(positive(rng, length))[::-1] / 10
    R[-1] = 50
    return P, R


def stopping_checks(exercise: Exercise) -> None:
    @exercise.random(2, rounds=1)
    def stopping(rng: Generator, solution: Any) -> Iterator[Call | Case]:
        """Goes on until the largest change is below tol, however long that takes."""
        P, R = model(rng, ends=False, size=(2, 2))
        yield case_for(exercise, rng, solution, P, R / 500, gamma=0.99, tol=1e-8)
        yield case_for(exercise, rng, solution, P, R / 4, gamma=0.998, tol=1e-2)
        # One state is slow to settle, and the rest quick.
        for slow in (0, 1, between(rng, 2, 6), 7):
            P, R = np.zeros((8, 2, 8)), positive(rng, (8, 2))
            P[slow, :, slow] = 1
            if slow == 0:
                R[slow] *= -1
            yield case_for(exercise, rng, solution, P, R, gamma=0.9, tol=1e-2)

    @exercise.random(2, rounds=2)
    def loose_tol(rng: Generator, solution: Any) -> Call | Case:
        """Stops as soon as the largest change is below tol, and so short of the exact values."""
        P, R = np.ones((1, 2, 1)), rng.permutation([[1.0, 2.0, 3.0]], axis=1)[:, :2]
        tol = float(rng.choice([0.2, 0.5]))
        return case_for(exercise, rng, solution, P, R, gamma=0.9, tol=tol, stops_early=True)


stopping_checks(policy_evaluation)
stopping_checks(value_iteration)


def choice_checks(exercise: Exercise) -> None:
    @exercise.random(2, rounds=2)
    def ties(rng: Generator, solution: Any) -> Iterator[Call | Case]:
        """Stops, with a best action, when several actions tie."""
        for n_states, copies in ((3, [0, 1, 0]), (12, [0, 0, 0, 0, 0])):
            P, R = model(rng, size=(n_states, 2))
            yield case_for(exercise, rng, solution, P[:, copies], R[:, copies], gamma=0.5)

    @exercise.random(1, rounds=1)
    def far_sighted(rng: Generator, solution: Any) -> Iterator[Call | Case]:
        """Gives up a reward now for a larger one far ahead."""
        for length in (3, 4, 24):
            yield case_for(exercise, rng, solution, *corridor(rng, length), gamma=0.95)
        yield case_for(exercise, rng, solution, *corridor(rng, 8), gamma=0.3)
        P, R = corridor(rng, 20)
        yield case_for(exercise, rng, solution, P[:, ::-1], R[:, ::-1], gamma=0.95)
        P, R = model(rng, ends=False, size=(2, 2))
        if exercise is policy_iteration:
            yield case_for(exercise, rng, solution, P, R / 500, gamma=0.99)
            # A thousand sweeps fall 13% short. The slack allows any sensible stopping rule.
            yield expect(call(*FOR_EVER, gamma=0.998), ([[True]], [500.0]), slack=10)
        # The better action wins by little, and comes last.
        P, R = model(rng, size=(2, 1))
        yield case_for(exercise, rng, solution, P[:, [0, 0]], R / 50 + [0, 0.0009], gamma=0.9)


choice_checks(policy_iteration)
choice_checks(value_iteration)


@generalized.random(2, rounds=3)
def rounds_and_sweeps(rng: Generator) -> Iterator[Call]:
    """Improves the policy once a round, for any number of rounds and sweeps."""
    for n_rounds, n_sweeps in ((1, 1), (1, 3), (4, 1), (2, 3), (3, 2)):
        yield call(*corridor(rng, 5), gamma=0.95, n_rounds=n_rounds, n_sweeps=n_sweeps)
    # So short-sighted that the far end is not worth the walk, as it would be with less discount.
    yield call(*corridor(rng, 4), gamma=0.1, n_rounds=5, n_sweeps=2)
    for n_rounds, n_sweeps in ((120, 1), (2, 120)):
        P, R = model(rng, ends=False, size=(2, 2))
        yield call(P, R, gamma=0.99, n_rounds=n_rounds, n_sweeps=n_sweeps)


# One state: action 0 pays 1 and stays, action 1 pays 2 and ends.
STAY_OR_GO = np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]])
HALF_AND_HALF = np.array([[0.5, 0.5]])
FOR_EVER = np.ones((1, 1, 1)), np.ones((1, 1))


@action_values.by_hand(2)
def look_ahead_by_hand() -> Iterator[Case]:
    """Stay or go: staying is worth 1 + gamma * v, and going 2."""
    for gamma in GAMMAS:
        yield expect(call(*STAY_OR_GO, np.array([10.0]), gamma=gamma), [[1 + gamma * 10, 2]])


@policy_evaluation.by_hand(2)
def sweeps_by_hand() -> Iterator[Case]:
    """A reward of 1 for ever is worth 10 at gamma = 0.9; stay or go at random is worth 3 at 1."""
    yield expect(call(*FOR_EVER, np.ones((1, 1)), gamma=0.9, tol=1e-7), [1 / (1 - 0.9)])
    for gamma in GAMMAS:
        yield expect(
            call(*STAY_OR_GO, HALF_AND_HALF, gamma=gamma, tol=1e-7), [1.5 / (1 - gamma / 2)]
        )


@policy_evaluation_exact.by_hand(2)
def solving_by_hand() -> Iterator[Case]:
    """Stay or go at random: v = 1.5 + gamma * v / 2."""
    yield expect(call(*FOR_EVER, np.ones((1, 1)), gamma=0.9), [1 / (1 - 0.9)])
    for gamma in GAMMAS:
        yield expect(call(*STAY_OR_GO, HALF_AND_HALF, gamma=gamma), [1.5 / (1 - gamma / 2)])


STAY, GO = np.array([[True, False]]), np.array([[False, True]])


@policy_iteration.by_hand(3)
def improving_by_hand() -> Iterator[Case]:
    """Stay or go: stay when 1 / (1 - gamma) is more than 2."""
    yield expect(call(*STAY_OR_GO, gamma=0.9), (STAY, [1 / (1 - 0.9)]))
    yield expect(call(*STAY_OR_GO, gamma=0.25), (GO, [2.0]))


@value_iteration.by_hand(3)
def optimal_sweeps_by_hand() -> Iterator[Case]:
    """Stay or go: the sweeps give 2, 2.8, 3.52, and so on up to 10."""
    yield expect(call(*STAY_OR_GO, gamma=0.9, tol=1e-7), (STAY, [1 / (1 - 0.9)]))
    yield expect(call(*STAY_OR_GO, gamma=0.25, tol=1e-7), (GO, [2.0]))


@generalized.by_hand(2)
def rounds_by_hand() -> Iterator[Case]:
    """The first sweep of a reward of 1 gives 1; stay or go switches to staying in round 2."""
    yield expect(call(*FOR_EVER, gamma=0.9, n_rounds=1, n_sweeps=1), [1.0])
    yield expect(call(*STAY_OR_GO, gamma=0.9, n_rounds=2, n_sweeps=2), [1 + 0.9 * (1 + 0.9 * 2)])


def pomdp(
    rng: Generator, n_states: int, n_actions: int, n_sights: int, zeros: bool = False
) -> Call:
    return call(
        chances(rng, (n_states,), zeros),
        chances(rng, (n_states, n_actions, n_states), zeros),
        chances(rng, (n_actions, n_states, n_sights)),
        action=between(rng, 0, n_actions - 1),
        observation=between(rng, 0, n_sights - 1),
    )


@belief_update.random(3, rounds=8)
def bayes(rng: Generator) -> Call:
    """Moves the belief by the action, weighs it by the observation, and normalises."""
    return pomdp(rng, 3, 3, 3)


@belief_update.random(2)
def staying_put(rng: Generator) -> Call:
    """Weighs the belief by the observation when the state does not move."""
    made = pomdp(rng, 3, 3, 3)
    belief, _, O = made.args
    return call(belief, np.stack([np.eye(3)] * 3, axis=1), O, **made.kwargs)


@belief_update.random(2)
def any_sizes(rng: Generator) -> Call:
    """Handles any numbers of states, actions and observations, and states that are ruled out."""
    return pomdp(rng, between(rng, 2, 7), between(rng, 1, 4), between(rng, 2, 5), zeros=True)


@belief_update.random(1, rounds=2)
def surprise(rng: Generator) -> Iterator[Call]:
    """Handles an observation that was very unlikely, and one that tells nothing."""
    belief, P, O = pomdp(rng, 3, 1, 2).args
    yield call(belief, np.eye(3)[:, None], np.full_like(O, 0.5), action=0, observation=0)
    for chance in (1e-5, 1e-14):
        belief, P, O = pomdp(rng, 3, 2, 2).args
        O[..., 0] *= chance
        O[..., 1] = 1 - O[..., 0]
        yield call(belief, P, O, action=1, observation=0)


@belief_update.examples
def two_states(rng: Generator) -> Call:
    return pomdp(rng, 2, between(rng, 1, 2), 2)


@belief_update.by_hand(2)
def tiger() -> Iterator[Case]:
    """Tiger: hearing it on the left gives 0.85, and hearing it there again 0.9698."""
    listen, hear = np.eye(2)[:, None], np.array([[[0.85, 0.15], [0.15, 0.85]]])
    twice = 0.85**2 / (0.85**2 + 0.15**2)
    for before, after in ((0.5, 0.85), (0.85, twice)):
        belief = np.array([before, 1 - before])
        yield expect(call(belief, listen, hear, action=0, observation=0), [after, 1 - after])


homework.question(
    "same_value",
    "Value iteration and policy iteration are both run to their limit on one finite MDP. What "
    "must agree?",
    a="The actions that they choose, though not always the values.",
    b="Nothing, since each may stop at its own local optimum.",
    c="The values of their policies, though not always the actions.",
    d="Both the values of their policies and the actions that they choose.",
)
homework.question(
    "sweeps_needed",
    "There are only |A|^|S| deterministic policies. Can value iteration need more sweeps than "
    "that to reach the optimal values?",
    a="Yes, even with one state and one action.",
    b="Yes, but only when gamma is 1.",
    c="No, each sweep rules out one policy or more.",
    d="No, it is a case of policy iteration.",
)
homework.question(
    "stopping_error",
    "With gamma = 0.99, a sweep changes no value by more than 0.001. About how far from the limit "
    "can the values still be?",
    a="0.00001",
    b="0.001",
    c="0.01",
    d="0.1",
)
homework.question(
    "one_sweep",
    "What is generalized policy iteration with one evaluation sweep in each round?",
    a="Policy iteration.",
    b="Value iteration.",
    c="Evaluation of one policy.",
    d="Greedy search, which may cycle.",
)
homework.question(
    "hidden_state",
    "In a POMDP, which of these is enough in general to choose the best action?",
    a="The latest observation and action.",
    b="The likeliest of the hidden states.",
    c="The belief over the hidden states.",
    d="The latest observation and reward.",
)
