"""Homework 3: learning to act.

`env` is a Gymnasium environment whose states and actions count from 0:

    state, info = env.reset()
    next_state, reward, terminated, truncated, info = env.step(action)

Play exactly `n_episodes` episodes, each until either flag is set, however long that takes. Only
`terminated` stops bootstrapping, also when both are set; `next_state` is then a valid index
whose value must not be used. A `reset` that no step follows is harmless. While grading, `reset`
ignores `seed` and `render` does nothing.

A failing case may use `Scripted(n_states, n_actions, episodes)`, a world that ignores your actions.
Each of its episodes is the states that it passes, the rewards, and the flags that end it.

Draw random numbers any way you like: `rng`, `np.random`, `random`, `env.action_space.sample()`.
Draws must be independent of each other, so never reseed with a constant inside an exercise.
Where actions tie, any of the best is right. `alpha` and `epsilon` stay as they are given.

Each call gets its own copies of its arguments and may change them; only what it returns is
graded. Initial tables are floats, and not always zero. Lists and float32 are fine. Results are
compared to within 1e-5 * (1 + |x|).

Rewards and values may have either sign, and be tiny or as large as 1e12. Inputs may be long.
"""

import numpy as np
from numpy.random import Generator

from shared import Step, Table, argmax, draw
from shared.envs import AfterstateEnv, Env, Scripted  # noqa: F401


def epsilon_greedy_chances(values: Table, epsilon: float, rng: Generator) -> list[float]:
    chances = [epsilon / len(values)] * len(values)
    chances[argmax(values, rng)] += 1 - epsilon
    return chances


def epsilon_greedy(values: Table, *, epsilon: float, rng: Generator) -> int:
    """Choose an action from one row of action values (Sutton & Barto, section 5.4).

    With probability `epsilon`, choose uniformly among all the actions, the greedy one included.
    Otherwise choose one with the largest value; where several tie, any of them is right. Each
    call draws afresh: do not reseed.

    >>> epsilon_greedy(np.array([-3.0, -1.0, -2.0]), epsilon=0.0, rng=np.random.default_rng())
    1
    """
    return draw(epsilon_greedy_chances(values, epsilon, rng), rng)


def average_returns(
    q: Table, counts: Table, episode: list[tuple[int, int, float]], gamma: float
) -> None:
    """Fold the return from every visit of the episode into the sample averages in `q`."""
    g = 0.0
    for state, action, reward in reversed(episode):
        g = reward + gamma * g
        counts[state, action] += 1
        q[state, action] += (g - q[state, action]) / counts[state, action]


def mc_exploring_starts(
    env: Env, q: Table, *, n_episodes: int, gamma: float, rng: Generator
) -> Table:
    """Learn action values by Monte Carlo with exploring starts (Sutton & Barto, section 5.3).

    Play `n_episodes` episodes. For each, draw a state s (any row of `q`) and a first action,
    uniformly and independently, and start with `env.reset(options={"state": s})`. After the
    first action, act greedily in the current `q`, from the first episode on.

    After each episode, make `q[s, a]` the average of the discounted returns from every visit to
    (s, a) so far. Counts start at 0, so the first return replaces the initial value; pairs never
    visited keep theirs. Graded episodes all terminate; elsewhere, use the rewards seen so far.

    >>> env = Scripted(1, 1, [([0, 0, 0], [1.0, 2.0], "terminated")])
    >>> rng = np.random.default_rng()
    >>> mc_exploring_starts(env, np.full((1, 1), 9.0), n_episodes=1, gamma=1.0, rng=rng)
    array([[2.5]])
    """
    n_states, n_actions = q.shape
    counts = np.zeros(q.shape)
    for _ in range(n_episodes):
        start = draw([1 / n_states] * n_states, rng)
        state, _info = env.reset(options={"state": start})
        action = draw([1 / n_actions] * n_actions, rng)
        episode = []
        while True:
            next_state, reward, terminated, truncated, _info = env.step(action)
            episode.append((state, action, float(reward)))
            if terminated or truncated:
                break
            state, action = next_state, argmax(q[next_state], rng)
        average_returns(q, counts, episode, gamma)
    return q


def mc_control(
    env: Env, q: Table, *, n_episodes: int, gamma: float, epsilon: float, rng: Generator
) -> Table:
    """Learn action values by on-policy Monte Carlo control (Sutton & Barto, section 5.4).

    Play `n_episodes` episodes, choosing every action epsilon-greedily in the current `q`.

    After each episode, make `q[s, a]` the average of the discounted returns from every visit to
    (s, a) so far. Counts start at 0, so the first return replaces the initial value; pairs never
    visited keep theirs. Graded episodes all terminate; elsewhere, use the rewards seen so far.

    >>> env = Scripted(1, 2, [([0, 0, 0], [1.0, 2.0], "terminated")])
    >>> q, rng = np.array([[0.0, 9.0]]), np.random.default_rng()
    >>> mc_control(env, q, n_episodes=1, gamma=1.0, epsilon=0.0, rng=rng)
    array([[0. , 2.5]])
    """
    counts = np.zeros(q.shape)
    for _ in range(n_episodes):
        state, _info = env.reset()
        episode = []
        while True:
            action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            episode.append((state, action, float(reward)))
            if terminated or truncated:
                break
            state = next_state
        average_returns(q, counts, episode, gamma)
    return q


def sarsa(
    env: Env,
    q: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    rng: Generator,
) -> Table:
    """Learn action values by Sarsa, starting from `q` (Sutton & Barto, section 6.4).

    Play `n_episodes` episodes, choosing every action epsilon-greedily in the current `q`. After
    each step, draw the next action, then move `q[state, action]` by `alpha` toward

        reward + gamma * q[next state, next action]

    and then play that same next action. After a terminated step the target is the reward alone.
    After a step that is only truncated, the next action is drawn and used, but never played.

    >>> env = Scripted(2, 2, [([0, 1], [1.0], "truncated")])
    >>> q, rng = np.array([[1.0, 0.0], [2.0, 4.0]]), np.random.default_rng()
    >>> sarsa(env, q, n_episodes=1, gamma=0.5, alpha=0.5, epsilon=0.0, rng=rng)[0]
    array([2., 0.])
    """
    for _ in range(n_episodes):
        state, _info = env.reset()
        action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)
        while True:
            next_state, reward, terminated, truncated, _info = env.step(action)
            future = 0.0
            if not terminated:
                next_action = epsilon_greedy(q[next_state], epsilon=epsilon, rng=rng)
                future = q[next_state, next_action]
            q[state, action] += alpha * (float(reward) + gamma * future - q[state, action])
            if terminated or truncated:
                break
            state, action = next_state, next_action
    return q


def q_learning(
    env: Env,
    q: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    rng: Generator,
) -> Table:
    """Learn action values by Q-learning, starting from `q` (Sutton & Barto, section 6.5).

    Play `n_episodes` episodes, choosing every action epsilon-greedily in the current `q`. After
    each step, move `q[state, action]` by `alpha` toward

        reward + gamma * (largest value in the next state)

    After a terminated step the target is the reward alone; a step that is only truncated still
    looks ahead. The next action may be drawn before or after the update.

    >>> env = Scripted(2, 2, [([0, 1], [1.0], "truncated")])
    >>> q, rng = np.array([[1.0, 0.0], [2.0, 4.0]]), np.random.default_rng()
    >>> q_learning(env, q, n_episodes=1, gamma=0.5, alpha=0.5, epsilon=0.0, rng=rng)[0]
    array([2., 0.])
    """
    for _ in range(n_episodes):
        state, _info = env.reset()
        while True:
            action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            future = 0.0
            if not terminated:
                future = q[next_state].max()
            q[state, action] += alpha * (float(reward) + gamma * future - q[state, action])
            if terminated or truncated:
                break
            state = next_state
    return q


def expected_sarsa(
    env: Env,
    q: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    rng: Generator,
) -> Table:
    """Learn action values by Expected Sarsa, starting from `q` (Sutton & Barto, section 6.6).

    Play `n_episodes` episodes, choosing every action epsilon-greedily in the current `q`. After
    each step, move `q[state, action]` by `alpha` toward

        reward + gamma * (mean value in the next state under the epsilon-greedy policy)

    Ties do not change that mean. After a terminated step the target is the reward alone; a step
    that is only truncated still looks ahead. The next action may be drawn before or after the
    update.

    >>> env = Scripted(2, 2, [([0, 1], [1.0], "truncated")])
    >>> q, rng = np.array([[0.0, 0.0], [2.0, 4.0]]), np.random.default_rng()
    >>> q = expected_sarsa(env, q, n_episodes=1, gamma=1.0, alpha=1.0, epsilon=0.5, rng=rng)
    >>> float(np.max(q[0]))
    4.5
    """
    for _ in range(n_episodes):
        state, _info = env.reset()
        while True:
            action = epsilon_greedy(q[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            future = 0.0
            if not terminated:
                future = q[next_state] @ epsilon_greedy_chances(q[next_state], epsilon, rng)
            q[state, action] += alpha * (float(reward) + gamma * future - q[state, action])
            if terminated or truncated:
                break
            state = next_state
    return q


def double_q_learning(
    env: Env,
    q1: Table,
    q2: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    rng: Generator,
) -> tuple[Table, Table]:
    """Learn two tables by Double Q-learning (Sutton & Barto, section 6.7). Return `(q1, q2)`.

    Play `n_episodes` episodes, choosing every action epsilon-greedily in the current `q1 + q2`.
    After each step, toss a fair coin, independent of every other draw, to pick the table to
    update. That table selects its best action in the next state, and the other one evaluates it:

        reward + gamma * other[next state, selected action]

    Move the picked table's entry toward this by `alpha`. After a terminated step the target is
    the reward alone; a step that is only truncated still looks ahead. The next action may be
    drawn before or after the update.

    >>> env = Scripted(2, 2, [([0, 1], [0.0], "truncated")])
    >>> q1, q2 = np.array([[1.0, 0.0], [3.0, 9.0]]), np.array([[1.0, 0.0], [9.0, 3.0]])
    >>> settings = dict(gamma=1.0, alpha=1.0, epsilon=0.0, rng=np.random.default_rng())
    >>> q1, q2 = double_q_learning(env, q1, q2, n_episodes=1, **settings)
    >>> np.add(q1, q2)[0]
    array([4., 0.])
    """
    for _ in range(n_episodes):
        state, _info = env.reset()
        while True:
            action = epsilon_greedy(q1[state] + q2[state], epsilon=epsilon, rng=rng)
            next_state, reward, terminated, truncated, _info = env.step(action)
            q, other = (q1, q2) if draw([0.5, 0.5], rng) else (q2, q1)
            future = 0.0
            if not terminated:
                future = other[next_state, argmax(q[next_state], rng)]
            q[state, action] += alpha * (float(reward) + gamma * future - q[state, action])
            if terminated or truncated:
                break
            state = next_state
    return q1, q2


def afterstate_learning(
    env: AfterstateEnv,
    v: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    rng: Generator,
) -> Table:
    """Learn afterstate values, starting from `v` (Sutton & Barto, section 6.8).

    `env.afterstates(state)` is a dict from each legal action to an index of `v`; ask it about
    any unfinished state at any time. `env.step` includes the opponent's reply.

    Play `n_episodes` episodes, choosing epsilon-greedily among the legal actions by the current
    values of their afterstates; exploring is uniform over those actions. After each step, move
    the played afterstate by `alpha` toward

        reward + gamma * (best afterstate value of the next state)

    After a terminated step the target is the reward alone; a step that is only truncated still
    looks ahead. The next action may be drawn before or after the update.

    >>> env = Scripted(2, 3, [([0, 1], [1.0], "truncated")], moves=[{2: 0}, {0: 1, 1: 2}])
    >>> v, rng = np.array([1.0, 2.0, 4.0]), np.random.default_rng()
    >>> afterstate_learning(env, v, n_episodes=1, gamma=0.5, alpha=0.5, epsilon=0.0, rng=rng)
    array([2., 2., 4.])
    """
    for _ in range(n_episodes):
        state, _info = env.reset()
        while True:
            moves = env.afterstates(state)
            chances = epsilon_greedy_chances(v[list(moves.values())], epsilon, rng)
            action = draw(chances, rng, among=list(moves))
            next_state, reward, terminated, truncated, _info = env.step(action)
            future = 0.0
            if not terminated:
                future = max(v[after] for after in env.afterstates(next_state).values())
            v[moves[action]] += alpha * (float(reward) + gamma * future - v[moves[action]])
            if terminated or truncated:
                break
            state = next_state
    return v


def tipping_penalty(*, ledge: int, detour: int, low: float, high: float) -> float:
    """Task: make a fall cost just enough that a little more exploring changes Sarsa's route.

    At the start, the agent chooses a route, for no reward. The detour then takes `detour` steps
    that pay -1 each, and nothing can go wrong on it. The ledge has `ledge` cells, each with two
    actions: stepping on pays -1, and jumping pays `-penalty` and ends the episode. Stepping on
    from the last cell ends it too. gamma is 1, so Q-learning always prefers the shorter ledge.

    Sarsa's values settle at those of its own epsilon-greedy policy, whose greedy action on the
    ledge is to step on. Return a penalty, at least `detour + 1`, for which they favour the ledge
    when epsilon is `low`, and the detour when it is `high`. Some always do, and any is right.

    >>> penalty = tipping_penalty(ledge=4, detour=10, low=0.04, high=0.042)
    """
    jumps = (low + high) / 2 / 2  # break even halfway. Exploring picks the jump half the time
    steps, falls = 0.0, 0.0
    for _cell in range(ledge):
        steps, falls = (1 - jumps) * (1 + steps), jumps + (1 - jumps) * falls
    return (detour - steps) / falls


def cave_policy(
    steps: list[Step], *, n_states: int, n_actions: int, n_tries: int, rng: Generator
) -> list[int]:
    """Task: explore unseen caves by any method, and score at least 0.4 in them.

    A cave has 7 rooms, its states, each with 3 doors, its actions. Episodes start in room 0, and
    a door always does the same. One door of each room but the deepest leads one room deeper, for
    no reward. Every other ends the episode with treasure, of which deeper rooms hold more.

    The grader keeps the cave, and calls this before each episode. `steps` has each different
    `Step(state, action, reward, next_state, terminated)` seen there so far. Return the door to
    take in each room. `n_tries` counts down from 9: those episodes are for exploring, and the
    one with `n_tries` = 0 is scored, by its treasure as a share of the cave's largest. The score
    is the mean over 60 caves. Gradescope has caves of its own, and a leaderboard.

    How far would epsilon-greedy get?

    >>> rng = np.random.default_rng(0)
    >>> len(cave_policy([Step(0, 2, 0.7, 0, True)], n_states=7, n_actions=3, n_tries=8, rng=rng))
    7
    """
    # Q-learning on replayed steps, from optimistic values. Each door passed adds 1 to them, so
    # that the deepest untried door comes first.
    hope, bonus = (1000.0, 1.0) if n_tries else (0.0, 0.0)
    q = [[hope] * n_actions for _ in range(n_states)]
    for _sweep in range(n_states):
        for state, action, reward, next_state, terminated in steps:
            q[state][action] = reward + (0 if terminated else bonus + max(q[next_state]))
    return [row.index(max(row)) for row in q]


ANSWERS = {
    "windy": "d",
    "cliff": "b",
    "off_policy": "a",
    "expected": "c",
    "double": "a",
}
