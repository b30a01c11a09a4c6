"""Checks of how often code explores, where it starts, and how its coin falls.

They need no oracle. With gamma = 0 and each reward equal to the value of the action played, no
table ever moves, so the greedy action is known at every step. A tiny alpha keeps a table still
under a wrong update too, so that such a slip does not fail these checks as well.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from assignments.cases import positive
from assignments.hw3_control.scripts import Learner, legal_moves, without_revisits
from autograder.authoring import Count, Exercise, Proxy, count, repeats
from shared import Table
from shared.envs import Recorder, Scripted

N_STATES = 3


def choice_counts(chosen: Table, ranks: Table, n: int, epsilon: float) -> Iterator[Count]:
    """`chosen[t]` is one of `n` actions, and `ranks[t, a]` is 0 for the greedy one."""
    at, each = f"With epsilon = {epsilon} and {n} actions,", epsilon / n
    times = np.arange(len(chosen))
    rank = ranks[times, chosen]
    greedy, half = rank == 0, len(chosen) // 2
    yield count(f"{at} it chose the greedy action", greedy, 1 - epsilon + each)
    yield count(
        f"{at} early in the run it chose the greedy action", greedy[:half], 1 - epsilon + each
    )
    yield count(
        f"{at} late in the run it chose the greedy action", greedy[half:], 1 - epsilon + each
    )
    for action in range(n):
        other = ranks[:, action] > 0
        yield count(
            f"{at} where action number {action} was not greedy it chose it",
            chosen[other] == action,
            each,
        )
    for place, name in ((1, "second best"), (n - 1, "worst")):
        yield count(f"{at} it chose the {name} action", rank == place, each)
    for lag in (1, 2):
        for earlier, name in ((greedy, "a greedy choice"), (~greedy, "exploring")):
            later = greedy[lag:][earlier[:-lag]]
            yield count(
                f"{at} {lag} step(s) after {name} it chose the greedy action",
                later,
                1 - epsilon + each,
            )
    # From one visible exploration to the next, whatever lies between.
    explored = times[~greedy]
    for shift, name in ((0, "the same action as"), (1, "the action after the one from")):
        follower = (chosen[explored[:-1]] + shift) % n
        possible = ranks[explored[1:], follower] > 0
        followed = (chosen[explored[1:]] == follower)[possible]
        yield count(f"{at} exploring, it chose {name} the time before", followed, 1 / (n - 1))


def still_run(
    learn: Proxy,
    learner: Learner,
    rng: Generator,
    lengths: Sequence[int],
    n: int,
    epsilon: float,
    among: int = N_STATES,
) -> tuple[Table, Table, Table]:
    """Play where nothing is learned. Returns the states, the choices and each choice's ranks."""
    # The table is the same in every run, so that the counts of a known mistake are comparable.
    ranks = np.array([np.roll(np.arange(n), 1)[::-1], np.arange(n), np.roll(np.arange(n), -1)])
    table = bonus = np.array([[1.5], [-0.5], [7.0]]) - ranks
    order, options = np.tile(np.arange(n), (N_STATES, 1)), {}
    if learner.afterstates:
        moves = [dict(sorted(legal.items())) for legal in legal_moves(rng, N_STATES, n, False)]
        options["moves"] = moves
        table, bonus, order = (
            np.zeros(N_STATES * n),
            np.zeros((N_STATES, n + 2)),
            np.zeros((N_STATES, n + 2), int),
        )
        for state, legal in enumerate(moves):
            actions = sorted(legal)
            order[state, actions] = range(n)
            table[[legal[action] for action in actions]] = bonus[state, actions] = (
                state - ranks[state]
            )
    states = iter(rng.integers(among, size=sum(lengths) + len(lengths)).tolist())
    scripts = [
        ([next(states) for _ in range(steps + 1)], [0.0] * steps, "terminated") for steps in lengths
    ]
    env = Recorder(Scripted(N_STATES, bonus.shape[1], scripts, bonus=bonus.tolist(), **options))
    learn(env, *[table] * learner.tables, **learner.keywords(len(lengths), 0.0, 1e-5, epsilon, rng))
    visited, actions = np.array([step[:2] for episode in env.episodes for step in episode]).T
    return visited, order[visited, actions], ranks[visited]


def exploration_check(exercise: Exercise, learner: Learner) -> None:
    @exercise.counts(2)
    def exploration(learn: Proxy, rng: Generator) -> Iterator[Count]:
        """Explores with probability epsilon, evenly and independently, from start to finish."""
        # Monte Carlo's episodes are one step long, or alone, so that no wrong return is acted on.
        each = 2 if learner.bootstraps else 1
        _, short, short_ranks = still_run(learn, learner, rng, [each] * (1200 // each), 4, 0.6)
        _, long, long_ranks = still_run(learn, learner, rng, [2200], 4, 0.6, among=1)
        chosen, ranks = np.concatenate([short, long]), np.concatenate([short_ranks, long_ranks])
        yield from choice_counts(chosen, ranks, 4, 0.6)
        greedy = ranks[np.arange(len(chosen)), chosen] == 0
        at = "With epsilon = 0.6 and 4 actions,"
        yield count(f"{at} it began an episode with the greedy one", greedy[:1200:each], 0.55)
        yield count(f"{at} after many episodes it chose the greedy one", greedy[600:1200], 0.55)
        yield repeats("It explored at just the same steps in two long stretches", greedy, 0.55)
        yield from choice_counts(*still_run(learn, learner, rng, [800], 3, 0.15)[1:], 3, 0.15)
        wild = [still_run(learn, learner, rng, [each] * 40, 6, 1.0)[1] for _ in range(2)]
        yield repeats(
            "Two runs with different rng made the same long series of choices",
            np.concatenate(wild),
            1 / 6,
        )
        yield count(
            "With epsilon = 1 and 6 actions, it chose one of the last two",
            np.concatenate(wild) >= 4,
            1 / 3,
        )


def one_row(choose: Proxy, rng: Generator) -> Iterator[Count]:
    """Explores with probability epsilon, evenly over all actions, afresh on every call."""

    def choices(values: Table, epsilon: float, times: int) -> Table:
        chosen: Table = choose.many(times, values, epsilon=epsilon, rng=rng).astype(int)
        return chosen

    for ranks, epsilon, times in (
        ([2, 0, 3, 1], 0.6, 3000),
        ([1, 2, 0], 0.15, 2000),
        ([0, 5, 4, 3, 2, 1], 1.0, 600),
    ):
        chosen = choices(2.5 - np.array(ranks), epsilon, times)
        yield from choice_counts(chosen, np.tile(ranks, (times, 1)), len(ranks), epsilon)
        likeliest = 1 - epsilon + epsilon / len(ranks)
        yield repeats(
            f"With epsilon = {epsilon}, a long series of choices came twice", chosen, likeliest
        )
    chosen = choices(np.array([2.0, -1.0, 2.0, 0.5]), 0.6, 1500)
    yield count(
        "With epsilon = 0.6 and 2 of 4 actions tied for best, it chose one of them",
        chosen % 2 == 0,
        0.7,
    )


def starts(learn: Proxy, rng: Generator) -> Iterator[Count]:
    """Starts from every state and action equally often, and independently."""
    starter = Learner(bootstraps=False, explores=False)
    states, actions, ranks = still_run(learn, starter, rng, [1] * 1200, 3, 0)
    for value in range(3):
        yield count(f"Of 3 states, it started in state {value}", states == value, 1 / 3)
        yield count(f"Of 3 actions, it began with action {value}", actions == value, 1 / 3)
        for action in range(3):
            pair = (states == value) & (actions == action)
            yield count(f"Of 9 pairs, it began with state {value} and action {action}", pair, 1 / 9)
        for drawn, name in ((states, "start state"), (actions, "first action")):
            moved = np.diff(drawn) % 3 == value
            yield count(f"The {name} was {value} more than the one before (modulo 3)", moved, 1 / 3)
    greedy = ranks[np.arange(len(actions)), actions] == 0
    yield count("Late in the run, the first of 3 actions was the greedy one", greedy[600:], 1 / 3)
    yield count(
        "The same pair began two episodes running", np.diff(3 * states + actions) == 0, 1 / 9
    )
    for n in (2, 5):
        again, again_actions, _ = still_run(learn, starter, rng, [1] * 300, n, 0)
        yield count(f"Of 3 states, with {n} actions, it started in the last", again == 2, 1 / 3)
        yield count(f"Of {n} actions, it began with the last", again_actions == n - 1, 1 / n)
    still_run(learn, starter, rng, [2200], 3, 0, among=1)  # which ends the check if it is cut short
    twin, twin_actions, _ = still_run(learn, starter, rng, [1] * 60, 3, 0)
    for first, second, name in (
        (states, twin, "start states"),
        (actions, twin_actions, "first actions"),
    ):
        yield repeats(
            f"The same long series of {name} came twice", np.concatenate([first, second]), 1 / 3
        )


def coin(learn: Proxy, rng: Generator) -> Iterator[Count]:
    """Picks the table to update by a fair coin, tossed anew at every step."""

    def tosses(steps: int) -> tuple[Table, Table, Table]:
        made = without_revisits(
            Learner(tables=2), rng, steps, 0.6, lambda rng, n: positive(rng, n) + 9
        )
        env, q = Recorder(made.args[0]), made.args[1]
        q1, _ = learn(env, q, q, **made.kwargs | {"rng": rng})
        actions = np.array([step.action for episode in env.episodes for step in episode])
        return np.abs(q1 - q).max(axis=1) > 1, actions, actions == q.argmax(axis=1)

    first, actions, greedy = tosses(1600)
    for when, name in (
        (first, ""),
        (first[800:], "Late in the run, "),
        (first[1::2], "On terminated steps, "),
        (first[1:][first[:-1]], "Right after updating q1, "),
        (first[1:][~first[:-1]], "Right after updating q2, "),
        (first[2:][first[:-2]], "Two steps after updating q1, "),
        (first[greedy], "After a greedy action, "),
        (first[~greedy], "After exploring, "),
        (first[actions == 0], "After action 0, "),
        (first[actions == 2], "After action 2, "),
    ):
        yield count(f"{name}it updated q1".capitalize(), when, 1 / 2)
    yield count("Right after updating q1, it chose the greedy action", greedy[1:][first[:-1]], 0.6)
    yield repeats(
        "The same long series of coins came twice", np.concatenate([first, tosses(100)[0]]), 1 / 2
    )


def never_played(learn: Proxy, rng: Generator) -> Iterator[Count]:
    """After a truncation, still draws the next action epsilon-greedily."""
    n = 400  # with alpha = 1 and no reward, a state's new value is that of the action drawn
    q = np.vstack([np.tile([-1.0, -2.0, -3.0], (n, 1)), [0.0, 2.0, 1.0]])
    env = Scripted(n + 1, 3, [([state, n], [0.0], "truncated") for state in range(n)])
    learned = learn(env, q, n_episodes=n, gamma=1.0, alpha=1.0, epsilon=0.6, rng=rng)
    greedy = learned[:n].max(axis=1) > 1.5
    yield count("With epsilon = 0.6 and 3 actions, the target used the greedy one", greedy, 0.6)


def same_afterstate(learn: Proxy, rng: Generator) -> Iterator[Count]:
    """Explores evenly over the actions, even where several lead to one afterstate."""
    script = [([0] * 601, [0.0] * 600, "terminated")]
    env = Recorder(Scripted(1, 4, script, moves=[{0: 0, 1: 1, 2: 0, 3: 0}]))
    learn(env, np.array([1.0, 2.0]), n_episodes=1, gamma=0.0, alpha=1e-5, epsilon=1.0, rng=rng)
    actions = np.array([step.action for step in env.episodes[0]])
    for action in range(4):
        yield count(
            f"With epsilon = 1 and 4 actions, it chose action {action}", actions == action, 1 / 4
        )
