"""Homework 5: exploring and planning.

`env` is a Gymnasium environment whose states and actions count from 0:

    state, info = env.reset()
    next_state, reward, terminated, truncated, info = env.step(action)

A bandit has one state, and its actions are called arms. Its one episode is the whole run: reset
once, then pull until either flag is set, however long that takes, and learn from the last pull
too. A `reset` that no step follows is harmless. While grading, `reset` ignores `seed`.

Where you are given `rng`, draw random numbers any way you like: `rng`, `np.random`, `random`,
`env.action_space.sample()`. Draws must be independent of each other, so never reseed with a
constant inside an exercise. Where actions tie, any of the best is right. `alpha`, `epsilon` and
`c` stay as they are given.

Where you are given `sampler`, take from it exactly the draws that the docstring lists, and no
others. The grader cannot see those draws in your actions, so it makes the same ones itself.

Each call gets its own copies of its arguments and may change them; what it plays and what it
returns are graded. Initial tables are floats, and not always zero. Lists and float32 are fine.
Results are compared to within 1e-5 * (1 + |x|).

Unless a docstring says otherwise, rewards and values may have either sign, and be tiny or a few
times 1e12. Runs may be long, and a bandit may have only one arm.
"""

import numpy as np  # noqa: F401
from numpy.random import Generator

from shared import Sampler, StepSize, Table, constant  # noqa: F401
from shared.envs import Env, Scripted  # noqa: F401


def epsilon_greedy_bandit(
    env: Env, q: Table, *, epsilon: float, step_size: StepSize, rng: Generator
) -> Table:
    """Estimate each arm's value, starting from `q` (Sutton & Barto, sections 2.4 to 2.6).

    With probability `epsilon`, pull any arm uniformly, the greedy one included. Otherwise pull
    one with the largest current estimate. Then move that arm's estimate toward the reward by
    `step_size(n)`, where n counts that arm's pulls, this one included, so the first is 1.

    Untried arms get no special treatment: an optimistic start is just a large initial `q`.

    >>> env = Scripted(1, 2, [([0, 0, 0, 0], [1.0, 2.0, 1.0], "truncated")])
    >>> q, rng = np.array([5.0, 4.0]), np.random.default_rng()
    >>> epsilon_greedy_bandit(env, q, epsilon=0.0, step_size=constant(0.75), rng=rng)
    array([2.   , 1.375])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=epsilon_greedy_bandit


def ucb_bandit(env: Env, *, n_actions: int, c: float, rng: Generator) -> Table:
    """Pull by upper confidence bounds (Sutton & Barto, section 2.7). Return the estimates `q`.

    While some arm has never been pulled, pull such an arm, in any order, whatever `c` and the
    rewards are. After that, at pull number t, pull an arm with the largest

        q[arm] + c * sqrt(ln(t) / counts[arm])

    The first pull of the run has t = 1, so t is one more than the sum of the counts. There is no
    2 under the root. `q[arm]` is the mean of that arm's rewards, without the bonus, and 0 for an
    arm never pulled. `rng` is only for breaking ties, and you need not use it.

    >>> env = Scripted(1, 2, [([0] * 5, [2.0, 1.0, 1.0, 0.0], "truncated")])
    >>> np.sort(ucb_bandit(env, n_actions=2, c=2.0, rng=np.random.default_rng()))
    array([0.5, 1.5])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=ucb_bandit


def gradient_bandit(env: Env, h: Table, *, alpha: float, baseline: bool, rng: Generator) -> Table:
    """Learn preferences for the arms, starting from `h` (Sutton & Barto, section 2.8).

    Draw each arm from `pi`, the softmax of the current `h`. Then, with that same `pi`,

        h[arm]   += alpha * (reward - b) * (1 - pi[arm])     for the arm that was pulled
        h[other] -= alpha * (reward - b) * pi[other]         for each other arm

    With `baseline`, b is the plain mean of all the run's rewards so far, from every arm, this
    reward included. So the first pull changes nothing. Without `baseline`, b is 0.

    Return `h` as these updates leave it, not shifted or normalised. Rewards lie within 10 of 0.
    Preferences may be near 1,000 or -1,000, where `exp` overflows or gives 0.

    >>> env = Scripted(1, 2, [([0, 0, 0], [1.0, 5.0], "truncated")])
    >>> rng = np.random.default_rng()
    >>> np.sort(gradient_bandit(env, np.zeros(2), alpha=0.5, baseline=True, rng=rng))
    array([-0.5,  0.5])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=gradient_bandit


def thompson_sampling(env: Env, a: Table, b: Table, *, sampler: Sampler) -> tuple[Table, Table]:
    """Play a bandit whose rewards are 0 or 1 by Thompson sampling. Return the final `(a, b)`.

    The belief about arm k's chance of paying 1 is Beta(a[k], b[k]). The given `a` and `b` are the
    prior itself, so add nothing to them. They are positive, and not always whole numbers.

    Before every pull, the first included, draw exactly one number for each arm, in any order:

        sampler.beta(a[k], b[k], key=k)

    `sampler.beta(a, b)` on the whole arrays makes the same draws. Pull an arm with the largest
    draw. Then add 1 to that arm's `a` if it paid 1, and to its `b` if it paid 0.

    >>> env = Scripted(1, 1, [([0, 0, 0, 0], [1.0, 0.0, 1.0], "truncated")])
    >>> a, b = thompson_sampling(env, np.ones(1), np.ones(1), sampler=Sampler(0))
    >>> float(a[0]), float(b[0])
    (3.0, 2.0)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=thompson_sampling


class DynaModel:
    """Remembers what last followed each state and action (Sutton & Barto, section 8.2).

    States and actions are any integers from 0 up. Two models share nothing.

    >>> model = DynaModel()
    >>> model.record(3, 1, 0.0, 4, False)
    >>> model.record(3, 1, 2.0, 5, True)
    >>> len(model), tuple(model.sample(Sampler(0))), tuple(model.predict(3, 1))
    (1, (3, 1), (2.0, 5, True))
    """

    def __init__(self) -> None:
        """Start with nothing recorded."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=DynaModel

    def record(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        """Remember one step, terminated or not. It replaces any earlier one of the same pair."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=DynaModel

    def predict(self, state: int, action: int) -> tuple[float, int, bool]:
        """Return the latest `(reward, next_state, terminated)` of a pair that has been recorded."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=DynaModel

    def sample(self, sampler: Sampler) -> tuple[int, int]:
        """Return a recorded `(state, action)`, and forget nothing. The model is not empty.

        Call `sampler.choice` twice, even where there is only one thing to choose: first on the
        states in which an action has been recorded, then on the actions recorded in the chosen
        state. List each once, in any order.
        """
        raise NotImplementedError  # Replace this line, then: make grade ONLY=DynaModel

    def __len__(self) -> int:
        """The number of different pairs recorded."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=DynaModel


def dyna_q(
    env: Env,
    q: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    n_planning: int,
    rng: Generator,
    sampler: Sampler,
) -> Table:
    """Learn action values by tabular Dyna-Q, starting from `q` (Sutton & Barto, section 8.2).

    Play exactly `n_episodes` episodes, each until either flag is set. One model, empty at first,
    serves them all. At every step, an episode's last included, do these in order:

    1. Choose an action epsilon-greedily in the current `q`, so after the last step's planning.
       Exploring is uniform over all actions. This draw does not come from `sampler`.
    2. Play it, and move `q[state, action]` by `alpha` toward
       `reward + gamma * (largest value in the next state)`.
    3. Record the step, as `DynaModel.record` does.
    4. `n_planning` times: draw a pair from `sampler` as `DynaModel.sample` does, and make the
       update of 2 from what the model predicts. Each update sees those before it.

    After a terminated step, real or predicted, the target is the reward alone, even if it was
    truncated too. A step that is only truncated still looks ahead, and is recorded as not
    terminated. `n_planning` and `n_episodes` may be 0.

    >>> env = Scripted(2, 1, [([0, 1], [8.0], "terminated")])
    >>> settings = dict(gamma=0.9, alpha=0.5, epsilon=0.0, rng=np.random.default_rng())
    >>> dyna_q(env, np.zeros((2, 1)), n_episodes=1, n_planning=2, sampler=Sampler(0), **settings)[0]
    array([7.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=dyna_q


def optimistic_settings(rewards: list[float], *, pulls: list[int]) -> tuple[float, float]:
    """Task: choose `(start, alpha)` so that a greedy agent explores exactly as much as is asked.

    Three arms always pay their `rewards`, which are below 5. Arm 0 is the best. Every estimate
    begins at `start`, and the agent plays `epsilon_greedy_bandit` for ever, with epsilon 0 and
    the constant step size alpha. In all that time it must pull arm 1 exactly `pulls[0]` times,
    and arm 2 exactly `pulls[1]` times. Take arithmetic to be exact.

    Choose start from 5 to 1000, and alpha from 0.01 to 0.99. Some settings always do it, and any
    that do are right. When does the agent give up on an arm for good?

    >>> start, alpha = optimistic_settings([4.0, 3.0, 1.0], pulls=[9, 5])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=optimistic_settings


def allot_pulls(wins: Table, pulls: Table, *, n_pulls: int, n_rounds: int, rng: Generator) -> Table:
    """Task: find the best arms of unseen bandits by any method, and score at least 0.85.

    The grader keeps 500 bandits, each with 16 arms that pay 0 or 1. In each, a few arms are good
    and most are poor. It calls this before each of 8 rounds; `n_rounds` counts those that are
    left, this one included. Arm k of bandit b has so far had `pulls[b, k]` pulls, and paid
    `wins[b, k]`. Return how often to pull each arm in this round: whole numbers in a table of the
    same shape, in which no row sums to more than `n_pulls`, which is 32.

    After the last round, the arm with the largest `(wins + 1) / (pulls + 2)` is chosen in each
    bandit. The score is the share of bandits in which that is the best arm. Rewards on the way
    count for nothing. Gradescope has bandits of its own, and a leaderboard.

    >>> none, rng = np.zeros((500, 16), dtype=int), np.random.default_rng(0)
    >>> np.shape(allot_pulls(none, none, n_pulls=32, n_rounds=8, rng=rng))
    (500, 16)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=allot_pulls


# Replace each None by one letter, as in "a".
ANSWERS = {
    # Why is an optimistic start of little help when the arms' values keep drifting?
    # (a) It leaves a bias in the estimates that more pulls cannot reduce.
    # (b) It needs sample averages, which may adapt too slowly to the drift.
    # (c) It drives exploration early on, and that drive never comes back.
    # (d) It keeps all the arms equally likely to be pulled, however they pay.
    "optimism": None,
    # On the ten-armed testbed, UCB's mean reward jumps at pull 11 and then drops. Why the jump?
    # (a) All bonuses are then equal, so it takes the arm that paid most.
    # (b) The logarithm first outweighs the counts at that pull.
    # (c) The bonus is then added to the reward, for the first time in the run.
    # (d) Ten pulls are usually enough to learn each arm's value almost exactly.
    "spike": None,
    # Every reward of the testbed is raised by 4. What does that do to a gradient bandit with no
    # baseline?
    # (a) Its expected update shifts toward the likeliest arm.
    # (b) All preferences rise together, and the policy is as before.
    # (c) Its expected update stays the same, and the noise shrinks.
    # (d) Its expected update stays the same, and the noise grows.
    "shifted_rewards": None,
    # With what probability does Thompson sampling pull an arm?
    # (a) The arm's posterior mean, as a share of the sum over all the arms.
    # (b) The posterior probability that it is the best of the arms.
    # (c) The posterior probability that the arm's next pull pays 1.
    # (d) The softmax of the posterior means, taken at that arm.
    "matching": None,
    # Dyna-Q has learned a maze, and then a shortcut opens far from its path. Why does more planning
    # not find it?
    # (a) The model averages outcomes, so the old wall outweighs the gap.
    # (b) Planning updates only the pairs on the path that is now greedy.
    # (c) The model holds the wall until a real step there shows otherwise.
    # (d) Planning takes smaller steps than learning, so it may lag behind.
    "shortcut": None,
}
