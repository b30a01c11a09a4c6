"""The checks of homework 5."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments.cases import (
    GAMMAS,
    SCALES,
    between,
    coarse,
    fine,
    fraction,
    mixed,
    negative,
    positive,
    uniform,
    zeros,
)
from assignments.hw3_control.frequencies import exploration_check
from assignments.hw3_control.scripts import ENDINGS, Learner, tied
from assignments.hw5_exploration import frequencies, tasks
from assignments.hw5_exploration.scripts import (
    bandit,
    believing,
    bounding,
    close_call,
    different_pairs,
    estimating,
    planning,
    preferring,
    recorded,
    sampler,
)
from autograder.authoring import Call, Case, Homework, Proxy, Rng, call, expect
from shared import Sampler, Table, constant, decaying
from shared.envs import Scripted
from shared.envs.bandits import Bandit, BernoulliBandit, GaussianBandit
from shared.envs.mazes import DynaMaze

homework = Homework("exploration", "Exploring and planning", seconds_per_exercise=16)
epsilon_greedy_bandit = homework.exercise("epsilon_greedy_bandit", points=14, returns="q")
ucb_bandit = homework.exercise("ucb_bandit", points=15, returns="q")
gradient_bandit = homework.exercise("gradient_bandit", points=17, returns="h")
thompson_sampling = homework.exercise("thompson_sampling", points=14, returns="a, b")
dyna_model = homework.exercise("DynaModel", points=10, building_block=True)
dyna_q = homework.exercise("dyna_q", points=20, returns="q")
homework.task("optimistic_settings", tasks.explores_that_long)
homework.task("allot_pulls", tasks.finds_best_arms, to_reach=0.85)

FLAGS = ("terminated", "truncated")
# A typical problem of the testbed: the expected values of ten sorted draws from N(0, 1).
TYPICAL = np.array([-1.54, -1.0, -0.66, -0.38, -0.12, 0.12, 0.38, 0.66, 1.0, 1.54])


def regret(learn: Proxy, world: Bandit, *tables: Table, **settings: Any) -> float:
    """What the pulls lose against always pulling the best arm."""
    means = np.array(world.means)
    return float(
        np.sum(means.max() - means[frequencies.arms_pulled(learn, world, *tables, **settings)])
    )


def typical(rng: Generator, n_pulls: int, centre: float = 0.0) -> Bandit:
    """Only untried arms can tie, and they are shuffled, so no rule for ties can matter."""
    return GaussianBandit(rng.permutation(centre + TYPICAL).tolist(), n_pulls)


@epsilon_greedy_bandit.random(3, rounds=6, repeats=3)
def toward_the_reward(rng: Generator) -> Call:
    """Moves the pulled arm's estimate toward its reward."""
    return estimating(rng, 2, 4)


@epsilon_greedy_bandit.random(2, rounds=4, repeats=2)
def own_counts(rng: Generator) -> Iterator[Call]:
    """Gives step_size the pulled arm's own count, starting from 1."""
    for step_size in (decaying(), decaying(fraction(rng), 0.6)):
        yield estimating(rng, 2, 4, step_size=step_size)


@epsilon_greedy_bandit.random(2, rounds=6)
def optimistic(rng: Generator) -> Iterator[Call]:
    """With epsilon = 0, follows the current estimates, whether they start high or low."""
    yield estimating(rng, 4, 8, epsilon=0.0, rewards=lambda rng, n: positive(rng, n) / 10)
    yield estimating(rng, 3, 4, epsilon=0.0, rewards=lambda rng, n: positive(rng, n) + 5)


@epsilon_greedy_bandit.random(1, rounds=1, repeats=2)
def any_estimates(rng: Generator) -> Iterator[Call]:
    """Handles either ending, losses, ties, huge and tiny values, one arm, and long runs."""
    for ending in FLAGS:
        yield estimating(rng, 2, 3, ending=ending)
    for numbers in (negative, negative, mixed, coarse, zeros, *SCALES):
        yield estimating(rng, 3, 4, epsilon=0.0, values=numbers)
    yield estimating(rng, 1, 3)
    yield estimating(rng, 3, 2, epsilon=1.0, step_size=constant(1))
    yield estimating(rng, 12, 700, epsilon=0.3, step_size=decaying(), values=fine)


@epsilon_greedy_bandit.by_hand(1)
def three_disappointments() -> Iterator[Case]:
    """From 5 and 4, rewards of 1, 2 and 1 go to arms 0, 1 and 1."""
    for step_size, answer in (
        (constant(0.75), [5 + 0.75 * (1 - 5), 2.5 + 0.75 * (1 - 2.5)]),
        (decaying(), [1, (2 + 1) / 2]),
    ):
        env, q = bandit(2, [1.0, 2.0, 1.0]), np.array([5.0, 4.0])
        yield expect(call(env, q, epsilon=0.0, step_size=step_size, rng=Rng(0)), answer)


epsilon_greedy_bandit.counts(3)(frequencies.exploration)


@epsilon_greedy_bandit.converges("regret in 500 greedy pulls from estimates of 5")
def optimism_explores(learn: Proxy, rng: Generator) -> float:
    """Finds a good arm by optimism alone."""
    q = np.full(10, 5.0)
    return regret(learn, typical(rng, 500), q, epsilon=0.0, step_size=constant(0.1), rng=rng)


@ucb_bandit.random(4, rounds=10)
def highest_bound(rng: Generator) -> Call:
    """Tries every arm, then pulls the one with the highest upper bound."""
    return bounding(3, positive(rng, 12), fraction(rng, 2.2, 5))


@ucb_bandit.random(2, rounds=4)
def close_calls(rng: Generator) -> Iterator[Call]:
    """Gets close calls right, with t counted from 1 and no other factor in the bonus."""
    for margin in (-0.015, 0.015):
        yield close_call(rng, margin)


@ucb_bandit.random(1, rounds=2)
def untried_first(rng: Generator) -> Iterator[Call]:
    """Pulls untried arms first, however well the others pay, and even with c = 0."""
    yield bounding(3, positive(rng, 6), 0.0)
    yield bounding(3, SCALES[0](rng, 4), 0.5)
    yield bounding(4, positive(rng, 2), 2.0)


@ucb_bandit.random(1, rounds=1, repeats=2)
def any_bounds(rng: Generator) -> Iterator[Call]:
    """Handles either ending, losses, ties, huge and tiny values, one arm, and long runs."""
    for ending in FLAGS:
        yield bounding(2, positive(rng, 4), 1.0, ending)
    for numbers in (negative, mixed, coarse, zeros, *SCALES):
        yield bounding(3, numbers(rng, 6), fraction(rng))
    yield bounding(1, mixed(rng, 3), 2.0)
    yield bounding(8, 4 + fine(rng, 700), 1.5)


@ucb_bandit.by_hand(1)
def fourth_pull() -> Iterator[Case]:
    """After rewards of 2, 1 and 1, c = 2 turns to the second arm, and c = 1 stays."""
    for c, means in ((2.0, [(2 + 1) / 2, (1 + 0) / 2]), (1.0, [(2 + 1 + 0) / 3, 1])):
        yield expect(bounding(2, [2.0, 1.0, 1.0, 0.0], c), means, means[::-1])


@ucb_bandit.converges("regret in 500 pulls with c = 2")
def bounds_explore(learn: Proxy, rng: Generator) -> float:
    """Spends few pulls on arms that are clearly worse."""
    return regret(learn, typical(rng, 500), n_actions=10, c=2.0, rng=rng)


@gradient_bandit.random(3, rounds=6, repeats=2)
def up_the_gradient(rng: Generator) -> Call:
    """Without a baseline, moves every preference by the gradient at the pull."""
    return preferring(rng, 3, 3, baseline=False)


@gradient_bandit.random(3, rounds=6, repeats=2)
def mean_as_baseline(rng: Generator) -> Call:
    """The baseline is the mean of all rewards so far, the latest included."""
    return preferring(rng, 2, 4, baseline=True)


@gradient_bandit.random(1, rounds=2)
def far_from_zero(rng: Generator) -> Iterator[Call]:
    """Takes the softmax of preferences near 1,000 and -1,000."""
    for centre in (1000, -1000):
        yield preferring(rng, 3, 2, baseline=False, centre=centre)


@gradient_bandit.random(1, rounds=1, repeats=2)
def any_preferences(rng: Generator) -> Iterator[Call]:
    """Handles either ending, losses, rewards of 0, one arm, and long runs."""
    for ending, baseline in zip(FLAGS, (True, False), strict=True):
        for numbers in (negative, coarse, zeros):
            yield preferring(rng, 2, 3, baseline=baseline, rewards=numbers, ending=ending)
        yield preferring(rng, 1, 2, baseline=baseline)
    yield preferring(rng, 6, 300, baseline=True, alpha=0.02, rewards=mixed)


@gradient_bandit.by_hand(1)
def better_than_usual() -> Iterator[Case]:
    """A reward of 5 counts in full without a baseline, and as 2 above the mean after a 1."""
    for rewards, baseline, advantage in (([1.0, 5.0], True, 5 - (1 + 5) / 2), ([5.0], False, 5)):
        made = call(bandit(2, rewards), np.zeros(2), alpha=0.5, baseline=baseline, rng=Rng(0))
        h = [0.5 * advantage * (1 - 0.5), -0.5 * advantage * 0.5]
        yield expect(made, h, h[::-1])


gradient_bandit.counts(3)(frequencies.softmax_chances)


@gradient_bandit.converges("regret in 500 pulls when every arm pays 4 more")
def shift_is_harmless(learn: Proxy, rng: Generator) -> float:
    """With the baseline, finds a good arm though all of them pay well."""
    return regret(learn, typical(rng, 500, 4), np.zeros(10), alpha=0.1, baseline=True, rng=rng)


@thompson_sampling.random(4, rounds=10)
def largest_draw(rng: Generator) -> Call:
    """Pulls the arm with the largest draw from its belief, and updates that belief."""
    return believing(rng, 3, 10)


@thompson_sampling.random(2, rounds=6)
def given_prior(rng: Generator) -> Call:
    """Starts from the prior that it is given."""
    # Exact in float32, where another shape parameter could lead the sampler to another draw.
    return believing(rng, 3, 6, priors=(0.5, 1, 1.5, 2, 3, 6))


@thompson_sampling.random(1, rounds=1)
def any_beliefs(rng: Generator) -> Iterator[Call]:
    """Handles either ending, arms that always or never pay, one arm, and long runs."""
    for ending, chance in zip(FLAGS, (0, 1), strict=True):
        yield believing(rng, 2, 5, chance=chance, ending=ending)
    yield believing(rng, 1, 3)
    yield believing(rng, 12, 3, priors=(1, 40, 500))
    yield believing(rng, 4, 400, chance=0.3)


@thompson_sampling.by_hand(1)
def two_wins_and_a_loss() -> Case:
    """One arm pays 1, 0 and 1, which turns Beta(1, 1) into Beta(3, 2)."""
    made = call(bandit(1, [1.0, 0.0, 1.0]), np.ones(1), np.ones(1), sampler=Sampler(0))
    return expect(made, ([1 + 2], [1 + 1]))


@thompson_sampling.converges("regret in 400 pulls of arms that pay with chances 0.2 to 0.8")
def beliefs_explore(learn: Proxy, rng: Generator) -> float:
    """Settles on the arm that pays most often."""
    env = BernoulliBandit(rng.permutation([0.2, 0.4, 0.6, 0.8]).tolist(), 400)
    return regret(learn, env, np.ones(4), np.ones(4), sampler=sampler(rng))


@dyna_model.random(3)
def remembers(rng: Generator) -> Call:
    """Predicts what was recorded for each pair, and counts the pairs."""
    pairs = different_pairs(rng, 4)
    made = recorded(rng, call(), pairs)
    for pair in pairs:
        made = made.then("predict", *pair)
    return made.then("__len__")


@dyna_model.random(2)
def latest(rng: Generator) -> Call:
    """Keeps only a pair's latest step, with its terminated flag."""
    made, pairs = call(), different_pairs(rng, 2)
    for pair in pairs * 3:
        made = recorded(rng, made, [pair], ends=0.5).then("predict", *pair)
    return made.then("__len__")


@dyna_model.random(3)
def state_then_action(rng: Generator) -> Call:
    """Samples a state that it has acted in, then an action taken there, however often each was."""
    made, pairs = call(), different_pairs(rng, 5)
    for batch in (pairs[:3], [*pairs[3:], pairs[0], pairs[0]]):
        made = recorded(rng, made, batch)
        for _ in range(3):
            made = made.then("sample", sampler(rng))
    return made.then("__len__")


@dyna_model.random(1, rounds=1)
def any_history(rng: Generator) -> Iterator[Call]:
    """Handles an empty model, a step of all zeros, large states, and many pairs."""
    made = call().then("__len__").then("record", 0, 0, 0.0, 0, False)
    yield made.then("__len__").then("predict", 0, 0).then("sample", sampler(rng))
    pairs = different_pairs(rng, 120, n_states=5000)
    made = recorded(rng, call(), pairs, ends=0.3)
    yield made.then("__len__").then("predict", *pairs[0]).then("sample", sampler(rng))


@dyna_model.by_hand(1)
def replaced() -> Case:
    """A second step from state 3 by action 1 replaces the first."""
    made = call().then("record", 3, 1, 0.0, 4, False).then("record", 3, 1, 2.0, 5, True)
    made = made.then("__len__").then("sample", Sampler(0)).then("predict", 3, 1)
    return expect(made, [None, None, 1, (3, 1), (2.0, 5, True)])


@dyna_q.random(4, rounds=6, repeats=2)
def learns_then_plans(rng: Generator) -> Call:
    """After each step, learns from it, records it, and replays n_planning pairs from the model."""
    return planning(rng, [4], between(rng, 1, 3))


@dyna_q.random(1, rounds=4, repeats=2)
def discount(rng: Generator) -> Call:
    """Discounts by gamma, in real and in planned updates."""
    return planning(rng, [3], gamma=fraction(rng))


@dyna_q.random(2, rounds=8)
def one_model(rng: Generator) -> Call:
    """Keeps its model between episodes, and acts on the values that planning has left."""
    # Losses keep knocking the best action off its place.
    return planning(rng, [6, 5, 2], 3, n_actions=3, epsilon=0.0, rewards=negative)


@dyna_q.random(2, rounds=3, repeats=2)
def endings(rng: Generator) -> Iterator[Call]:
    """Looks past a truncated step and never past a terminated one, in planning too."""
    for ending in ENDINGS:
        yield planning(rng, [2, 1], 3, endings=[ending])


@dyna_q.random(1, rounds=1, repeats=2)
def any_plans(rng: Generator) -> Iterator[Call]:
    """Handles no planning, no episodes, losses, ties, huge and tiny values, and long runs."""
    anywhere: dict[str, Any] = {"gamma": fraction(rng), "endings": ENDINGS}
    yield planning(rng, [3], 0, **anywhere)
    unplayed = planning(rng, [1])
    yield call(*unplayed.args, **unplayed.kwargs | {"n_episodes": 0})
    for numbers in (negative, negative, mixed, tied, zeros, *SCALES):
        rewards = positive if numbers is tied else numbers
        yield planning(rng, [2, 1], epsilon=0.0, values=numbers, rewards=rewards, **anywhere)
    yield planning(rng, [2], 60, alpha=0.03, epsilon=1.0, **anywhere)
    yield planning(rng, [3], alpha=1.0, gamma=0.0, endings=ENDINGS)
    many = [*rng.integers(1, 3, size=110).tolist(), 120]
    yield planning(rng, many, n_states=6, alpha=0.02, epsilon=0.3, values=fine, **anywhere)


@dyna_q.by_hand(1)
def one_step_three_times() -> Iterator[Case]:
    """One step, planned twice: three half steps cover seven eighths of the way to the target."""
    for gamma in GAMMAS:
        for ending, target in (("terminated", 8), ("truncated", 8 + gamma * 4)):
            env, q = Scripted(2, 1, [([0, 1], [8.0], ending)]), np.array([[0.0], [4.0]])
            settings = {"gamma": gamma, "alpha": 0.5, "epsilon": 0.0, "n_planning": 2}
            made = call(env, q, n_episodes=1, **settings, rng=Rng(0), sampler=Sampler(0))
            yield expect(made, [[7 / 8 * target], [4]])


exploration_check(dyna_q, Learner(extra={"n_planning": 0, "sampler": Sampler(0)}))


@dyna_q.converges("cells of the maze valued above 0.2 after 8 episodes")
def maze(learn: Proxy, rng: Generator) -> float:
    """Spreads the goal's reward through much of the maze in a few episodes."""
    # Random values leave no ties. Only the goal's reward can lift one above 0.2.
    env, q = DynaMaze(max_steps=400), uniform(rng, 0.1, 0.2, (54, 4), digits=8)
    settings = {"gamma": 0.9, "alpha": 0.8, "epsilon": 0.1, "n_planning": 3}
    q = learn(env, q, n_episodes=8, **settings, rng=rng, sampler=sampler(rng))
    return float(np.sum(q.max(axis=1) > 0.2))


homework.question(
    "optimism",
    "Why is an optimistic start of little help when the arms' values keep drifting?",
    a="It leaves a bias in the estimates that more pulls cannot reduce.",
    b="It needs sample averages, which may adapt too slowly to the drift.",
    c="It drives exploration early on, and that drive never comes back.",
    d="It keeps all the arms equally likely to be pulled, however they pay.",
)
homework.question(
    "spike",
    "On the ten-armed testbed, UCB's mean reward jumps at pull 11 and then drops. Why the jump?",
    a="All bonuses are then equal, so it takes the arm that paid most.",
    b="The logarithm first outweighs the counts at that pull.",
    c="The bonus is then added to the reward, for the first time in the run.",
    d="Ten pulls are usually enough to learn each arm's value almost exactly.",
)
homework.question(
    "shifted_rewards",
    "Every reward of the testbed is raised by 4. What does that do to a gradient bandit with no "
    "baseline?",
    a="Its expected update shifts toward the likeliest arm.",
    b="All preferences rise together, and the policy is as before.",
    c="Its expected update stays the same, and the noise shrinks.",
    d="Its expected update stays the same, and the noise grows.",
)
homework.question(
    "matching",
    "With what probability does Thompson sampling pull an arm?",
    a="The arm's posterior mean, as a share of the sum over all the arms.",
    b="The posterior probability that it is the best of the arms.",
    c="The posterior probability that the arm's next pull pays 1.",
    d="The softmax of the posterior means, taken at that arm.",
)
homework.question(
    "shortcut",
    "Dyna-Q has learned a maze, and then a shortcut opens far from its path. Why does more "
    "planning not find it?",
    a="The model averages outcomes, so the old wall outweighs the gap.",
    b="Planning updates only the pairs on the path that is now greedy.",
    c="The model holds the wall until a real step there shows otherwise.",
    d="Planning takes smaller steps than learning, so it may lag behind.",
)
