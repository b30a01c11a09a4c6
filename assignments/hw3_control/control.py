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

import numpy as np  # noqa: F401
from numpy.random import Generator

from shared import Step, Table
from shared.envs import AfterstateEnv, Env, Scripted  # noqa: F401


def epsilon_greedy(values: Table, *, epsilon: float, rng: Generator) -> int:
    """Choose an action from one row of action values (Sutton & Barto, section 5.4).

    With probability `epsilon`, choose uniformly among all the actions, the greedy one included.
    Otherwise choose one with the largest value; where several tie, any of them is right. Each
    call draws afresh: do not reseed.

    >>> epsilon_greedy(np.array([-3.0, -1.0, -2.0]), epsilon=0.0, rng=np.random.default_rng())
    1
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=epsilon_greedy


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
    raise NotImplementedError  # Replace this line, then: make grade ONLY=mc_exploring_starts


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
    raise NotImplementedError  # Replace this line, then: make grade ONLY=mc_control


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
    raise NotImplementedError  # Replace this line, then: make grade ONLY=sarsa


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
    raise NotImplementedError  # Replace this line, then: make grade ONLY=q_learning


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
    raise NotImplementedError  # Replace this line, then: make grade ONLY=expected_sarsa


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
    raise NotImplementedError  # Replace this line, then: make grade ONLY=double_q_learning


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
    raise NotImplementedError  # Replace this line, then: make grade ONLY=afterstate_learning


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
    raise NotImplementedError  # Replace this line, then: make grade ONLY=tipping_penalty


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
    raise NotImplementedError  # Replace this line, then: make grade ONLY=cave_policy


# Replace each None by one letter, as in "a".
ANSWERS = {
    # Why is Monte Carlo control a poor fit for the windy gridworld?
    # (a) It needs a model of the wind, and without one it cannot tell where a move will end.
    # (b) The wind makes the states non-Markov, so the returns from a cell may have no mean.
    # (c) Its returns are biased by the first guesses, since all the rewards are negative.
    # (d) Some policies never reach the goal, and it learns nothing until an episode ends.
    "windy": None,
    # On the cliff with a fixed epsilon = 0.1, why does Sarsa collect more reward than Q-learning
    # while they learn?
    # (a) Sarsa finds the shortest path, while Q-learning settles for a longer one.
    # (b) Sarsa's values allow for its own exploring, so it keeps away from the edge.
    # (c) Sarsa explores less often, so it takes fewer random steps while it learns the way.
    # (d) Q-learning's values may never converge on the cliff, so its greedy path keeps falling off.
    "cliff": None,
    # Why is Q-learning called off-policy?
    # (a) Its target is for the greedy policy, whichever policy chooses the actions.
    # (b) It keeps only action values, and never stores a policy of its own.
    # (c) It updates during the episode, so its policy can change between steps.
    # (d) It weighs each of its updates by the importance ratio of two policies.
    "off_policy": None,
    # Why can Expected Sarsa use alpha = 1 on the cliff, where Sarsa cannot?
    # (a) It does not bootstrap from the next state, so a poor estimate cannot spread from one state
    #     to another.
    # (b) Averaging makes its behaviour greedy, so it no longer explores when its state is at the
    #     cliff's edge.
    # (c) The cliff is deterministic, and averaging over the next action removes the only noise in
    #     the target.
    # (d) Its target averages over the next state as well, so it would have no noise even in a
    #     slippery world.
    "expected": None,
    # How does Double Q-learning remove maximisation bias?
    # (a) The estimate that selects an action is independent of the one that values it.
    # (b) It takes the smaller of the two tables' maxima as its target.
    # (c) Each table learns from half the steps, which in effect halves the step size.
    # (d) Both tables learn from every step, so the noise in their maximum cancels out.
    "double": None,
}
