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

import numpy as np
from numpy.random import Generator

from shared import Sampler, StepSize, Table, argmax, constant, draw  # noqa: F401
from shared.envs import Env, Scripted  # noqa: F401


def choose(values: Table, epsilon: float, rng: Generator) -> int:
    """An epsilon-greedy action."""
    chances = [epsilon / len(values)] * len(values)
    chances[argmax(values, rng)] += 1 - epsilon
    return draw(chances, rng)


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
    counts = [0] * len(q)
    env.reset()
    while True:
        arm = choose(q, epsilon, rng)
        _state, reward, terminated, truncated, _info = env.step(arm)
        counts[arm] += 1
        q[arm] += step_size(counts[arm]) * (float(reward) - q[arm])
        if terminated or truncated:
            return q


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
    q, counts = np.zeros(n_actions), np.zeros(n_actions)
    t = 0
    env.reset()
    while True:
        t += 1
        if counts.all():
            arm = argmax(q + c * np.sqrt(np.log(t) / counts), rng)
        else:
            arm = argmax(counts == 0, rng)
        _state, reward, terminated, truncated, _info = env.step(arm)
        counts[arm] += 1
        q[arm] += (float(reward) - q[arm]) / counts[arm]
        if terminated or truncated:
            return q


def softmax(h: Table) -> Table:
    weights: Table = np.exp(h - h.max())  # the shift cancels, and nothing can overflow
    return weights / float(weights.sum())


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
    t, mean = 0, 0.0
    env.reset()
    while True:
        pi = softmax(h)
        arm = draw(pi.tolist(), rng)
        _state, reward, terminated, truncated, _info = env.step(arm)
        t += 1
        mean += (float(reward) - mean) / t
        advantage = float(reward) - (mean if baseline else 0.0)
        h -= alpha * advantage * pi
        h[arm] += alpha * advantage
        if terminated or truncated:
            return h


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
    env.reset()
    while True:
        guesses = [sampler.beta(a[k], b[k], key=k) for k in range(len(a))]
        arm = argmax(np.array(guesses))
        _state, reward, terminated, truncated, _info = env.step(arm)
        a[arm] += float(reward)
        b[arm] += 1 - float(reward)
        if terminated or truncated:
            return a, b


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
        self.seen: dict[int, dict[int, tuple[float, int, bool]]] = {}

    def record(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        """Remember one step, terminated or not. It replaces any earlier one of the same pair."""
        self.seen.setdefault(state, {})[action] = reward, next_state, terminated

    def predict(self, state: int, action: int) -> tuple[float, int, bool]:
        """Return the latest `(reward, next_state, terminated)` of a pair that has been recorded."""
        return self.seen[state][action]

    def sample(self, sampler: Sampler) -> tuple[int, int]:
        """Return a recorded `(state, action)`, and forget nothing. The model is not empty.

        Call `sampler.choice` twice, even where there is only one thing to choose: first on the
        states in which an action has been recorded, then on the actions recorded in the chosen
        state. List each once, in any order.
        """
        state = sampler.choice(list(self.seen))
        action = sampler.choice(list(self.seen[state]))
        return state, action

    def __len__(self) -> int:
        """The number of different pairs recorded."""
        return sum(len(actions) for actions in self.seen.values())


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

    def update(s: int, a: int, r: float, s2: int, terminal: bool) -> None:
        future = 0.0 if terminal else max(q[s2].tolist())
        q[s, a] += alpha * (r + gamma * future - q[s, a])

    model = DynaModel()
    for _ in range(n_episodes):
        state, _info = env.reset()
        while True:
            action = choose(q[state], epsilon, rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            update(state, action, float(reward), next_state, terminated)
            model.record(state, action, float(reward), next_state, terminated)
            for _ in range(n_planning):
                s, a = model.sample(sampler)
                r, s2, terminal = model.predict(s, a)
                update(s, a, r, s2, terminal)
            if terminated or truncated:
                break
            state = next_state
    return q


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
    # The best arm's estimate sinks toward its reward. Another is pulled until it is below that.
    gaps, counts = rewards[0] - np.array(rewards[1:]), np.array(pulls)
    for alpha in np.arange(1, 20) / 20:
        least = max(5, *(rewards[1:] + gaps / (1 - alpha) ** (counts - 1)))
        most = min(1000, *(rewards[1:] + gaps / (1 - alpha) ** counts))
        if least + 1e-6 < most:
            return (least + most) / 2, alpha
    raise ValueError(f"No settings were found for {pulls}.")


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
    # After an even first round, four arms share each: those with the highest upper bounds.
    if not pulls.any():
        return np.full_like(pulls, n_pulls // pulls.shape[1])
    more = np.zeros_like(pulls)
    bounds = (wins + 1) / (pulls + 2) + 0.7 / np.sqrt(pulls + 1)
    np.put_along_axis(more, np.argsort(-bounds, axis=1, kind="stable")[:, :4], n_pulls // 4, axis=1)
    return more


ANSWERS = {
    "optimism": "c",
    "spike": "a",
    "shifted_rewards": "d",
    "matching": "b",
    "shortcut": "c",
}
