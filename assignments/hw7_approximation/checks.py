"""The checks of homework 7."""

from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from numpy.random import Generator

from assignments.cases import (
    GAMMAS,
    SCALES,
    Numbers,
    abysmal,
    between,
    coarse,
    episodes,
    fine,
    fraction,
    huge,
    mixed,
    negative,
    positive,
    with_quiet_end,
    zeros,
)
from assignments.hw7_approximation import frequencies, tasks
from assignments.hw7_approximation.inputs import (
    CAR_HIGH,
    CAR_LOW,
    asked,
    bumps,
    clear_of_edges,
    holding,
    numbered,
    on_edges,
    one_hot,
    overlapping,
    rows,
    scripted,
    signed,
    unrelated,
    walks,
)
from autograder.authoring import Call, Case, Exercise, Homework, Proxy, Rng, call, expect
from shared import Episode, Step, Table
from shared.envs import Scripted
from shared.envs.approximate import aggregated

homework = Homework("approximation", "Function approximation", seconds_per_exercise=24)
tile_coder = homework.exercise("TileCoder", points=16)
td = homework.exercise("semi_gradient_td", points=15, returns="w", tolerance=1e-4)
lstd = homework.exercise("lstd", points=14, returns="w", tolerance=1e-4)
sarsa = homework.exercise("semi_gradient_sarsa", points=18, returns="w", tolerance=1e-4)
replay_buffer = homework.exercise("ReplayBuffer", points=12)
dqn = homework.exercise("dqn_targets", points=7, returns="targets")
double_dqn = homework.exercise("double_dqn_targets", points=8, returns="targets")
homework.task("spilling_features", tasks.spills_as_asked)
homework.task("diverging_features", tasks.diverges)


@tile_coder.random(3)
def along_a_line(rng: Generator) -> Call:
    """In one dimension, finds the point's tile in each tiling."""
    tilings, tiles = between(rng, 2, 4), between(rng, 2, 5)
    return asked("active", *clear_of_edges(rng, 1, tilings, tiles, from_zero=True))


@tile_coder.random(3, rounds=3)
def in_a_box(rng: Generator) -> Iterator[Call]:
    """Scales and offsets each dimension in its own way, and numbers the tiles in order."""
    for dimensions in (2, 3):
        yield asked(
            "active", *clear_of_edges(rng, dimensions, between(rng, 3, 5), between(rng, 2, 4))
        )


@tile_coder.random(2, rounds=2)
def as_a_vector(rng: Generator) -> Iterator[Call]:
    """Counts its features, and marks just the active ones in a vector."""
    for dimensions in (1, 2, 3):
        coder, points = clear_of_edges(rng, dimensions, between(rng, 2, 3), 2 + (dimensions < 3))
        yield asked("features", coder.then("n_features"), points)


@tile_coder.random(1, rounds=3)
def edges(rng: Generator) -> Iterator[Call]:
    """Puts a point on an edge in the higher cell, and moves one outside the box onto it."""
    for beyond in (0, 2, 9):
        yield asked("active", *on_edges(rng, between(rng, 1, 2), beyond))


@tile_coder.random(1, rounds=1)
def any_sizes(rng: Generator) -> Iterator[Call]:
    """Handles one tiling or many, one tile or many, and four dimensions."""
    for sizes in ((2, 1, 4), (2, 4, 1), (2, 8, 8), (4, 16, 6)):
        coder, points = clear_of_edges(rng, *sizes)
        yield asked("active", coder.then("n_features"), points)


@tile_coder.examples
def one_point(rng: Generator) -> Call:
    coder, points = on_edges(rng, between(rng, 1, 2), int(rng.choice([0, 0, 3])))
    if rng.random() < 0.25:
        return asked("features", coder.then("n_features"), points[:1])
    return asked("active", coder, points[:1])


@tile_coder.by_hand(1)
def four_tilings() -> Case:
    """Four tilings of 3 by 3 cells: the point (1.2, 0.3) is in tiles 0, 10, 21 and 30."""
    coder = call(np.array([0.0, 0.0]), np.array([4.0, 2.0]), tilings=4, tiles=2)
    made = coder.then("n_features").then("active", np.array([1.2, 0.3]))
    return expect(made, [4 * 3 * 3, [0, 9 + 1, 18 + 3, 27 + 3]])


def prediction_checks(exercise: Exercise, claim: str) -> None:
    """In LSTD, each episode that is cut short, or still under way, can take gamma * (x @ x) / 2 off
    the least eigenvalue of A's symmetric part. The ridge is larger, so A is never near singular."""

    def case(
        rng: Generator, data: list[Episode], table: Table, gamma: float, values: Numbers = positive
    ) -> Call:
        size = table.shape[1]
        if exercise is lstd:
            return call(data, rows(table), size=size, gamma=gamma, ridge=fraction(rng, 2, 3))
        alpha = 0.02 if len(data) > 10 else fraction(rng, 0.2, 0.6)
        return call(data, values(rng, size), rows(table), gamma=gamma, alpha=alpha)

    def ending_quietly(rng: Generator, gamma: float) -> Call:
        table = with_quiet_end(overlapping(rng, (4, between(rng, 2, 3))))
        return case(rng, episodes(rng, 4, count=2, terminal=4), table, gamma)

    def basics(rng: Generator) -> Call:
        return ending_quietly(rng, 1.0)

    basics.__doc__ = claim
    exercise.random(4)(basics)

    @exercise.random(2, rounds=4)
    def discount(rng: Generator) -> Call:
        """Discounts by gamma."""
        return ending_quietly(rng, fraction(rng))

    @exercise.random(1, rounds=4)
    def termination(rng: Generator) -> Call:
        """Does not look past a terminated step."""
        return case(rng, episodes(rng, 3, count=2), overlapping(rng, (3, 2)), 1.0)

    @exercise.random(1, rounds=4)
    def cut_short(rng: Generator) -> Call:
        """Still looks ahead at the end of an episode that is cut short."""
        return case(rng, episodes(rng, 3, count=2, cut=1), overlapping(rng, (3, 2)), 1.0)

    @exercise.random(1, rounds=1)
    def extremes(rng: Generator) -> Iterator[Call]:
        """Handles no episodes, losses, huge values, gamma = 0, and any kind of features."""
        yield case(rng, [], overlapping(rng, (3, 2)), 0.9)
        for numbers, size in ((negative, 2), (mixed, 3), (coarse, 1), (zeros, 2)):
            data = episodes(rng, 3, count=2, numbers=numbers, cut=0.5)
            yield case(rng, data, signed(rng, (3, size)), fraction(rng), numbers)
        for numbers in (huge, abysmal):
            data = episodes(rng, 3, length=(4, 6), numbers=numbers)
            yield case(rng, data, one_hot(rng, (3, 3)), fraction(rng), numbers)
        yield case(rng, episodes(rng, 3), overlapping(rng, (3, 2)), 0.0)
        yield case(rng, episodes(rng, 2), 1.5 * one_hot(rng, (2, 5)), 0.4)

    @exercise.random(1, rounds=1)
    def long_runs(rng: Generator) -> Call:
        """Stays right over hundreds of episodes."""
        data = episodes(rng, 6, count=300, length=(1, 2), numbers=fine)
        data += episodes(rng, 6, count=1, length=(300, 300), numbers=fine)
        table = one_hot(rng, (6, 3)) + (signed(rng, (6, 3)) / 4).round(2)
        return case(rng, data, table, 0.7, fine)


prediction_checks(td, "Moves the weights along the state's features, by the TD error.")
prediction_checks(lstd, "Sums A and b over the steps, adds the ridge, and solves.")

TWO_STATES = [[1.0, 0.5], [0.0, 1.0]]  # their features


@td.by_hand(1)
def one_td_step() -> Iterator[Case]:
    """One step from a state worth 1 to a state worth 2 moves both weights."""
    for gamma in GAMMAS:
        data, error = [[Step(0, 0, 1.0, 1, False)]], 1 + gamma * 2 - 1
        made = call(data, np.array([0.0, 2.0]), rows(TWO_STATES), gamma=gamma, alpha=0.5)
        yield expect(made, [0 + 0.5 * error * 1, 2 + 0.5 * error * 0.5])


@lstd.by_hand(1)
def two_equations() -> Iterator[Case]:
    """Two steps give two equations: (1 + ridge) w0 - gamma w1 = 1, and (1 + ridge) w1 = 4."""
    data = [[Step(0, 0, 1.0, 1, False), Step(1, 0, 4.0, 1, True)]]
    for gamma, ridge in zip(GAMMAS, (0.05, 1.0, 0.25), strict=True):
        last = 4 / (1 + ridge)
        made = call(data, rows(np.eye(2)), size=2, gamma=gamma, ridge=ridge)
        yield expect(made, [(1 + gamma * last) / (1 + ridge), last])


SLOPE = "the right half's mean weight less the left half's, after 15 episodes of the long walk"


@td.converges(SLOPE)
def walk_by_steps(learn: Proxy, rng: Generator) -> float:
    """Begins to learn that the right of the 1,000-state walk is worth more than the left."""
    w = learn(walks(rng, 15), np.zeros(10), aggregated, gamma=1.0, alpha=0.2)
    return float(w[5:].mean() - w[:5].mean())


@lstd.converges(SLOPE)
def walk_at_once(learn: Proxy, rng: Generator) -> float:
    """Learns most of the slope of the 1,000-state walk from a few episodes."""
    w = learn(walks(rng, 15), aggregated, size=10, gamma=1.0, ridge=0.1)
    return float(w[5:].mean() - w[:5].mean())


ENDINGS = ("terminated", "truncated", "both")


def short(rng: Generator, **options: Any) -> Call:
    """Few enough steps that a handout can list every path through them."""
    if rng.random() < 0.5:
        return scripted(rng, [3], n_actions=3, size=2, **options)
    return scripted(rng, [4] if rng.random() < 0.5 else [2, 2], **options)


@sarsa.random(3, rounds=8, repeats=4)
def played_row(rng: Generator) -> Call:
    """Updates the played action's row, looking ahead with the action that it then plays."""
    return short(rng)


@sarsa.random(2, rounds=4, repeats=2)
def discount(rng: Generator) -> Call:
    """Discounts by gamma."""
    return short(rng, gamma=fraction(rng))


@sarsa.random(1, rounds=8)
def greedy(rng: Generator) -> Call:
    """When it does not explore, it acts greedily in the weights as they now stand."""
    # Losses keep knocking the best action off its place.
    return scripted(rng, [4, 4, 2], n_actions=3, epsilon=0.0, rewards=negative)


@sarsa.random(1, rounds=3, repeats=2)
def termination(rng: Generator) -> Iterator[Call]:
    """Does not look past a terminated step, even one that is truncated too."""
    for ending in ("terminated", "both"):
        yield short(rng, endings=[ending])


@sarsa.random(1, rounds=4, repeats=3)
def truncation(rng: Generator) -> Call:
    """Ends the episode at a truncation, but still looks ahead."""
    return scripted(rng, [2, 1], endings=["truncated"])


@sarsa.random(1, rounds=1, repeats=2)
def extremes(rng: Generator) -> Iterator[Call]:
    """Handles losses, ties, huge values, negative features, and the ends of each range."""
    anywhere: dict[str, Any] = {"gamma": fraction(rng), "endings": ENDINGS}
    for numbers, kind in (
        (negative, overlapping),
        (mixed, signed),
        (huge, one_hot),
        (abysmal, one_hot),
    ):
        yield scripted(rng, [3], values=numbers, kind=kind, **anywhere)
        yield scripted(rng, [2, 2], n_actions=4, epsilon=0.0, values=numbers, kind=kind, **anywhere)
    yield scripted(rng, [2], values=zeros, rewards=mixed, **anywhere)
    yield scripted(rng, [3], n_actions=1, size=1, **anywhere)
    yield scripted(rng, [3], gamma=0.0, endings=ENDINGS)
    yield scripted(rng, [3], alpha=1.0, epsilon=1.0, **anywhere)
    nothing = scripted(rng, [1])
    yield call(*nothing.args, **nothing.kwargs | {"n_episodes": 0})


@sarsa.random(1, rounds=1)
def long_runs(rng: Generator) -> Iterator[Call]:
    """Stays right over hundreds of episodes."""
    # A small step keeps the early episodes in sight. No truncation: it could hide a draw.
    lengths = [*rng.integers(1, 3, size=300).tolist(), 250]
    options: dict[str, Any] = {"gamma": 0.9, "alpha": 0.02, "epsilon": 0.3, "kind": signed}
    options |= {"values": fine, "endings": ["terminated", "both"]}
    yield scripted(rng, lengths, **options)
    options["epsilon"] = 0.0  # few paths, for a handout
    yield scripted(rng, lengths[:40], **options)


@sarsa.random(1, rounds=2)
def continuous_states(rng: Generator) -> Iterator[Call]:
    """Plays Gymnasium's mountain car, whose states are arrays."""
    options = {"gamma": 1.0, "alpha": 0.4, "epsilon": 0.5}
    # A handout cannot hold the real car's luck, so it gets two scripted steps.
    script = Scripted(3, 3, [([0, 1, 2], [-1.0, -1.0], "terminated")])
    places = rows(rng.uniform(CAR_LOW, CAR_HIGH, (3, 2)).round(3))
    for env in (
        gymnasium.make("MountainCar-v0", max_episode_steps=6),
        gymnasium.wrappers.TransformObservation(script, places, None),
    ):
        yield call(env, mixed(rng, (3, 9)), bumps, n_episodes=1, **options, rng=Rng(0))


@sarsa.by_hand(1)
def one_sarsa_step() -> Iterator[Case]:
    """One greedy step: action 0 is played, and looks ahead to action 1, which is worth 4."""
    for gamma in GAMMAS:
        env, w = Scripted(2, 2, [([0, 1], [1.0], "truncated")]), np.array([[0.0, 2.0], [-3.0, 4.0]])
        options = {"gamma": gamma, "alpha": 0.5, "epsilon": 0.0}
        made = call(env, w, rows(TWO_STATES), n_episodes=1, **options, rng=Rng(0))
        error = 1 + gamma * 4 - 1
        yield expect(made, [[0 + 0.5 * error * 1, 2 + 0.5 * error * 0.5], [-3, 4]])


sarsa.counts(2)(frequencies.exploration)
sarsa.counts(1)(frequencies.never_played)


@sarsa.converges("the best value at the foot of the mountain after 300 steps")
def mountain_car(learn: Proxy, rng: Generator) -> float:
    """Begins to learn how far the mountain car is from its goal."""
    env = gymnasium.make("MountainCar-v0", max_episode_steps=100)
    w = rng.uniform(-1, 0, (3, 9))  # at random, so that no rule for breaking ties can matter
    w = learn(env, w, bumps, n_episodes=3, gamma=1.0, alpha=0.5, epsilon=0.1, rng=rng)
    return float((w @ bumps(np.array([-0.5, 0.0]))).max())


@replay_buffer.random(4)
def keeps_the_latest(rng: Generator) -> Call:
    """Keeps the latest steps, up to its capacity, and lists them oldest first."""
    capacity = between(rng, 2, 4)
    return holding(capacity, unrelated(rng, capacity + between(rng, 1, 5))).then("contents")


@replay_buffer.random(2, rounds=4)
def fills_up(rng: Generator) -> Call:
    """Knows how many steps it holds, from empty to full and beyond."""
    made = call(between(rng, 2, 4)).then("__len__").then("contents")
    for step in unrelated(rng, 6):
        made = made.then("add", step).then("__len__")
    return made


@replay_buffer.random(3, rounds=4, repeats=3)
def samples(rng: Generator) -> Iterator[Call]:
    """Samples only from the steps that it holds now, and leaves them as they are."""
    for capacity, added in ((5, 3), (2, 5)):
        made = holding(capacity, unrelated(rng, added))
        yield made.then("sample", 2, rng=Rng(0)).then("contents")
    *early, late = unrelated(rng, 3)
    made = holding(2, early).then("sample", 2, rng=Rng(0))
    yield made.then("add", late).then("sample", 2, rng=Rng(1))


@replay_buffer.random(1, rounds=1, repeats=2)
def any_use(rng: Generator) -> Iterator[Call]:
    """Handles a capacity of 1, equal or terminated steps, and samples of any size."""
    yield holding(1, unrelated(rng, 3)).then("contents").then("sample", 3, rng=Rng(0))
    yield holding(4, unrelated(rng, 2)).then("sample", 0, rng=Rng(0)).then("sample", 3, rng=Rng(1))
    yield holding(5, unrelated(rng, 2) * 2).then("contents")
    yield holding(4, unrelated(rng, 2, rewards=mixed, ends=1) + unrelated(rng, 1)).then("contents")
    yield holding(30, unrelated(rng, 100, ends=0.2)).then("__len__").then("contents")


@replay_buffer.by_hand(1)
def three_into_two() -> Case:
    """Of three steps, a buffer with room for two keeps the second and the third."""
    steps = [numbered(state) for state in range(3)]
    made = holding(2, steps).then("__len__").then("contents")
    return expect(made, [None, None, None, 2, steps[1:]])


replay_buffer.counts(2)(frequencies.evenly)


def target_checks(exercise: Exercise, claim: str) -> None:
    def case(
        rng: Generator,
        n: int,
        *,
        gamma: float = 1.0,
        n_actions: int = 3,
        values: Numbers = positive,
        ends: float = 0.0,
    ) -> Call:
        networks = [rows(values(rng, (4, n_actions))) for _ in range(1 + (exercise is double_dqn))]
        return call(unrelated(rng, n, n_actions, rewards=values, ends=ends), *networks, gamma=gamma)

    def basics(rng: Generator) -> Call:
        return case(rng, between(rng, 3, 5))

    basics.__doc__ = claim
    exercise.random(4)(basics)

    @exercise.random(2, rounds=4)
    def discount(rng: Generator) -> Call:
        """Discounts by gamma."""
        return case(rng, 4, gamma=fraction(rng))

    @exercise.random(2)
    def termination(rng: Generator) -> Call:
        """Gives a terminated step its reward alone, wherever it is in the batch."""
        return case(rng, 5, ends=0.5)

    @exercise.random(1, rounds=2)
    def extremes(rng: Generator) -> Iterator[Call]:
        """Handles losses, ties, huge and tiny values, one action, and batches of any size."""
        for numbers in (negative, mixed, coarse, *SCALES):
            yield case(rng, 4, gamma=fraction(rng), values=numbers, ends=0.2)
        yield from (case(rng, 0), case(rng, 1), case(rng, 3, n_actions=1), case(rng, 3, gamma=0.0))

    @exercise.random(1, rounds=1)
    def large_batch(rng: Generator) -> Call:
        """Stays right on a batch of hundreds."""
        # No two values of a state are close, so that there is only one right answer.
        return case(rng, 300, gamma=0.9, ends=0.1, values=spaced)


def spaced(rng: Generator, shape: Any) -> Table:
    return rng.permutation(int(np.prod(shape))).reshape(shape) / 4 - 1


target_checks(dqn, "Adds the target network's best value in the next state to each reward.")
target_checks(double_dqn, "Lets the online network select, and the target network evaluate.")

BATCH = [Step(0, 0, 1.0, 1, True), Step(0, 0, 1.0, 1, False)]
ONLINE, TARGET = rows([[0, 0], [5, 3]]), rows([[0, 0], [2, 4]])


@dqn.by_hand(1)
def larger_of_two() -> Iterator[Case]:
    """A terminated step gets its reward; the other also gets 4, the larger of 2 and 4."""
    for gamma in GAMMAS:
        yield expect(call(BATCH, TARGET, gamma=gamma), [1, 1 + gamma * 4])


@double_dqn.by_hand(1)
def selected_of_two() -> Iterator[Case]:
    """The online network selects action 0, which the target network values at only 2."""
    for gamma in GAMMAS:
        yield expect(call(BATCH, ONLINE, TARGET, gamma=gamma), [1, 1 + gamma * 2])


NOISE = "the mean of 100 targets, where ten actions worth 0 are valued with noise of variance 1"


def mean_target(targets: Proxy, rng: Generator, n_networks: int) -> float:
    batch = [Step(0, 0, 0.0, state, False) for state in range(100)]
    networks = map(rows, rng.normal(size=(n_networks, 100, 10)))
    return float(targets(batch, *networks, gamma=1.0).mean())


@dqn.converges(NOISE)
def too_high(targets: Proxy, rng: Generator) -> float:
    """Takes a network's noise for value."""
    return mean_target(targets, rng, 1)


@double_dqn.converges(NOISE, truth=0)
def unbiased(targets: Proxy, rng: Generator) -> float:
    """Is not misled by noise that the two networks do not share."""
    return mean_target(targets, rng, 2)


homework.question(
    "semi_gradient",
    "Why is the TD update called a semi-gradient?",
    a="It takes half the step that gradient descent would.",
    b="It follows the gradient at one sampled state.",
    c="It ignores how the weights also change the target.",
    d="It changes just the weights of active features.",
)
homework.question(
    "tilings",
    "With 8 tilings, which alpha takes a state's value exactly to a fixed target in one update?",
    a="1/8",
    b="1/64",
    c="1",
    d="8",
)
homework.question(
    "least_squares",
    "With d features, what does LSTD pay for learning more than semi-gradient TD from the same "
    "steps?",
    a="It has to store each of the steps that it has seen so far.",
    b="It learns nothing until the episode has terminated.",
    c="Its limit is usually further from the true state values.",
    d="Its memory and its work per step grow as d squared.",
)
homework.question(
    "baird",
    "The weights diverge in Baird's counterexample. Which change alone would keep them bounded?",
    a="Replacing each sampled update by its expected value.",
    b="Updating states as often as the target policy visits them.",
    c="Halving the step size, so that no update overshoots.",
    d="Choosing features that can represent the true values.",
)
homework.question(
    "replay",
    "Why does Q-learning's target suit a replay buffer better than Sarsa's?",
    a="Taking a maximum cancels the noise in the network's values.",
    b="It learns from the order in which the buffer logged the steps.",
    c="It does not depend on the older policy that logged the step.",
    d="It is sure to converge, whatever function gives the values.",
)
