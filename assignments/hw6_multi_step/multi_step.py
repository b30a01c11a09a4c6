"""Homework 6: looking more than one step ahead.

States and actions count from 0. An episode is a non-empty list of
`Step(state, action, reward, next_state, terminated)`. If its last step is not terminated, a time
limit cut it short. `env` is a Gymnasium environment:

    state, info = env.reset()
    next_state, reward, terminated, truncated, info = env.step(action)

Play exactly `n_episodes` episodes, each until either flag is set, however long that takes. Only
`terminated` stops bootstrapping, also when both are set; `next_state` is then a valid index
whose value must not be used. A `reset` that no step follows is harmless. While grading, `reset`
ignores `seed` and `render` does nothing. With no episodes, return the table as it is.

To choose epsilon-greedily: with probability `epsilon` choose uniformly among all the actions, the
greedy one included, and otherwise choose one with the largest value. Where actions tie, any of the
best is right. Draw random numbers any way you like: `rng`, `np.random`, `random`,
`env.action_space.sample()`. Draws must be independent of each other, so never reseed with a
constant inside an exercise.

`n` is at least 1, and may exceed an episode's length. `lam` is lambda. It and `gamma` lie between
0 and 1, both ends included. `alpha` and `epsilon` stay as they are given.

Each call gets its own copies of its arguments and may change them; only what it returns is
graded. Initial tables are floats, and not always zero. Lists and float32 are fine. Results are
compared to within 1e-5 * (1 + |x|).

Rewards and values may have either sign, and be tiny or as large as 1e12. Inputs may be long.
"""

import numpy as np  # noqa: F401
from numpy.random import Generator

from shared import Episode, Step, Table  # noqa: F401
from shared.envs import Env, Scripted  # noqa: F401


def n_step_td(episodes: list[Episode], v: Table, *, gamma: float, alpha: float, n: int) -> Table:
    """Estimate state values by n-step TD, starting from `v` (Sutton & Barto, section 7.1).

    Take the episodes in order, and every step of each in time order. Its window is the n steps
    that begin with it, or as many as the episode has left. With k steps in the window, move the
    value of the window's first state by `alpha` toward

        r_1 + gamma * r_2 + ... + gamma**(k - 1) * r_k + gamma**k * v[last step's next state]

    Leave out the last term if the window's last step is terminated. An episode that was cut short
    still looks ahead. Each update reads `v` as the updates before it left it.

    >>> episode = [Step(0, 0, 1.0, 1, False), Step(1, 0, 2.0, 2, False), Step(2, 0, 4.0, 0, True)]
    >>> n_step_td([episode], np.array([2.0, 4.0, 8.0]), gamma=0.5, alpha=0.5, n=2)
    array([3., 4., 6.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=n_step_td


def n_step_sarsa(
    env: Env,
    q: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    n: int,
    rng: Generator,
) -> Table:
    """Learn action values by n-step Sarsa, starting from `q` (Sutton & Barto, section 7.2).

    Play `n_episodes` episodes, choosing every action epsilon-greedily in the current `q`. After
    each step, draw the next action, then make any update that is due, and then play that same
    action. A pair is due as soon as it has k = n rewards, its own first. Move it by `alpha` toward

        r_1 + gamma * r_2 + ... + gamma**(k - 1) * r_k + gamma**k * q[next state, next action]

    where the next state and action are those after the latest step. When the episode ends, update
    all the pairs that still wait, oldest first, each with the k rewards that it has. If the last
    step is terminated, leave out the last term. If it is only truncated, one next action is drawn,
    used in all those updates, and never played. Each update reads `q` as the updates before it
    left it.

    >>> env = Scripted(3, 2, [([0, 1, 2], [1.0, 2.0], "truncated")])
    >>> q, rng = np.array([[1.0, 0.0], [1.0, 0.0], [4.0, 8.0]]), np.random.default_rng()
    >>> n_step_sarsa(env, q, n_episodes=1, gamma=0.5, alpha=0.5, epsilon=0.0, n=2, rng=rng)[:2]
    array([[2.5, 0. ],
           [3.5, 0. ]])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=n_step_sarsa


def tree_backup(
    episodes: list[Episode], q: Table, target: Table, *, gamma: float, alpha: float, n: int
) -> Table:
    """Estimate the action values of `target` by n-step tree backup (Sutton & Barto, section 7.5).

    `target[s, a]` is a fixed policy's probability, and may be 0 for a logged action. Some other
    policy played the episodes. Start from `q`. Take the episodes in order, and every step of each
    in time order. Its window is the n steps that begin with it, or as many as the episode has
    left. Build the return backwards through the window. The last step has

        g = reward + gamma * (mean of q[next state] under the target policy)

    or the reward alone if it is terminated; an episode that was cut short still looks ahead. Each
    earlier step has the same, except that in the mean, the `g` of the step after it takes the
    place of the value of the action logged there. Move the window's first pair by `alpha` toward
    its `g`. Each update reads `q` as the updates before it left it.

    >>> episode = [Step(0, 0, 1.0, 1, False), Step(1, 0, 6.0, 0, True)]
    >>> q, target = np.array([[0.0, 0.0], [2.0, 4.0]]), np.array([[0.5, 0.5], [0.25, 0.75]])
    >>> tree_backup([episode], q, target, gamma=1.0, alpha=0.5, n=2)
    array([[2.75, 0.  ],
           [4.  , 4.  ]])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=tree_backup


def lambda_returns(episode: Episode, v: Table, *, gamma: float, lam: float) -> Table:
    """Find the lambda-return from every time t of one episode (Sutton & Barto, section 12.1).

    It is a weighted mean of the n-step returns from t, which are the targets of `n_step_td`. If m
    steps are left, step t included, each n below m has the weight `(1 - lam) * lam**(n - 1)`. The
    m-step return has all the rest, `lam**(m - 1)`. That one looks ahead if the episode was cut
    short, and not if it terminated. Nothing is learned: every return uses `v` as it is given.

    Return one number for each step, in time order. They are returns, not advantages.

    >>> episode = [Step(0, 0, 1.0, 1, False), Step(1, 0, 2.0, 2, False), Step(2, 0, 4.0, 0, True)]
    >>> lambda_returns(episode, np.array([2.0, 4.0, 8.0]), gamma=1.0, lam=0.5)
    array([7., 8., 4.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=lambda_returns


def td_lambda(
    episodes: list[Episode], v: Table, *, gamma: float, alpha: float, lam: float
) -> Table:
    """Estimate state values by TD(lambda), starting from `v` (Sutton & Barto, section 12.2).

    Take the episodes in order. Each state has a trace, which is 0 at the start of every episode,
    however the one before it ended. At each step, in time order:

    1. Multiply every trace by `gamma * lam`. Then add 1 to the trace of the step's state: traces
       accumulate, and may exceed 1.
    2. Find the error `reward + gamma * v[next state] - v[state]` from `v` as it now stands. After
       a terminated step the next state counts as 0; an episode that was cut short looks ahead.
    3. Add `alpha * error * trace` to the value of every state, at once and however small its trace.

    This is not true online TD(lambda), and the updates do not wait for the episode's end.

    >>> episode = [Step(0, 0, 1.0, 1, False), Step(1, 0, 2.0, 2, False), Step(2, 0, 4.0, 0, True)]
    >>> td_lambda([episode], np.array([2.0, 4.0, 8.0]), gamma=1.0, alpha=0.5, lam=0.5)
    array([4.5, 6. , 6. ])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=td_lambda


def sarsa_lambda(
    env: Env,
    q: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    lam: float,
    replacing: bool,
    rng: Generator,
) -> Table:
    """Learn action values by Sarsa(lambda), starting from `q` (Sutton & Barto, section 12.7).

    Play `n_episodes` episodes, choosing every action epsilon-greedily in the current `q`. Each
    pair has a trace, which is 0 at the start of every episode, however the one before it ended.
    After each step:

    1. Multiply every trace by `gamma * lam`. Then set the played pair's trace to 1 if `replacing`,
       and add 1 to it if not. No trace is cleared: not those of the state's other actions, and
       none after exploring.
    2. Draw the next action, and find the error from `q` as it now stands:
       `reward + gamma * q[next state, next action] - q[state, action]`. After a terminated step
       the next pair counts as 0. After one that is only truncated, the next action is drawn and
       used, but never played.
    3. Add `alpha * error * trace` to the value of every pair, at once and however small its trace.
       Then play that same next action.

    This is not true online Sarsa(lambda).

    >>> env = Scripted(1, 2, [([0, 0, 0], [1.0, 5.5], "terminated")])
    >>> settings = dict(gamma=1.0, alpha=0.5, epsilon=0.0, lam=0.5, rng=np.random.default_rng())
    >>> sarsa_lambda(env, np.array([[1.0, 0.0]]), n_episodes=1, replacing=False, **settings)
    array([[4.5, 0. ]])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=sarsa_lambda


def fickle_rewards(*, up: list[float], down: list[float], gamma: float) -> list[float]:
    """Task: build one episode that teaches opposite lessons, depending on lambda.

    Return its 1 to 20 rewards, each from -1e9 to 1e9. It visits no state twice, and its last step
    is terminated. All values start at 0, and `td_lambda` learns from it once, with alpha = 1. The
    first state's value must become at least 1 for each `lam` in `up`, and at most -1 for each
    `lam` in `down`. There are up to five in all, multiples of 0.1, and gamma is at least 0.6.
    Any rewards that do it are right.

    >>> rewards = fickle_rewards(up=[0.0, 0.9], down=[0.5], gamma=0.9)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=fickle_rewards


def noise_that_favors(errors: list[float], *, n: int, gamma: float) -> float:
    """Task: make rewards just noisy enough that looking `n` steps ahead is best.

    A long episode always visits the same states. Each reward has independent noise of mean 0,
    with a standard deviation of your choice. The estimated value of the state reached after k
    steps is off by `errors[k - 1]`. So the k-step return from the start misses the start's true
    value through both noise and bias.

    Return a standard deviation for which the n-step return has a smaller mean squared error than
    the k-step return for every other k from 1 to `len(errors)`. Some always do, and any is right.

    >>> noise = noise_that_favors([8.0, 4.0, 2.0, 1.0], n=3, gamma=0.9)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=noise_that_favors


# Replace each None by one letter, as in "a".
ANSWERS = {
    # While the value estimates are still poor, what does a larger n usually do to the n-step
    # return?
    # (a) It lowers both the bias and the variance.
    # (b) It raises the bias and lowers the variance.
    # (c) It lowers the bias and raises the variance.
    # (d) It raises both the bias and the variance.
    "larger_n": None,
    # All values are 0 and gamma is 1. An episode plays ten different pairs, and only its last step,
    # which terminates, pays anything. Which values does 4-step Sarsa change?
    # (a) Those of the last four pairs.
    # (b) Those of the last five pairs.
    # (c) That of the fourth last pair.
    # (d) Those of all ten pairs.
    "one_reward": None,
    # Why does tree backup need no importance ratios?
    # (a) It assumes that the behaviour policy stays close to the target policy.
    # (b) It stops each return at the first logged action that is not greedy.
    # (c) The ratios within a window cancel each other when multiplied.
    # (d) It weighs every action, taken or not, by its chance under the target policy.
    "no_ratios": None,
    # When do the increments of TD(lambda) over an episode always add up to those that the lambda-
    # returns ask for?
    # (a) When the traces are replaced at each new visit.
    # (b) When the values are held still until it ends.
    # (c) When it ends by termination, not by a time limit.
    # (d) When the rewards are not discounted at any step.
    "two_views": None,
    # On the 19-state walk with alpha = 0.9, TD(0.95) diverges and the off-line lambda-return
    # algorithm does not. Why?
    # (a) TD(lambda) bootstraps, and lambda-returns use nothing but rewards.
    # (b) TD(lambda) carries its traces from one episode into the next one.
    # (c) Revisits lift a trace far above 1, so that updates overshoot.
    # (d) Old traces can fade too fast for the last reward to reach the start.
    "large_traces": None,
}
