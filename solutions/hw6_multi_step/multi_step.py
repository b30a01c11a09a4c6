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

import numpy as np
from numpy.random import Generator

from shared import Episode, Step, Table, argmax, draw  # noqa: F401
from shared.envs import Env, Scripted  # noqa: F401


def epsilon_greedy(values: Table, epsilon: float, rng: Generator) -> int:
    chances = [epsilon / len(values)] * len(values)
    chances[argmax(values, rng)] += 1 - epsilon
    return draw(chances, rng)


def n_step_return(rewards: list[float], future: float, gamma: float) -> float:
    """The discounted sum of the rewards, and then of the value that stands in for the rest."""
    g = future
    for reward in reversed(rewards):
        g = reward + gamma * g
    return g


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
    for episode in episodes:
        for t in range(len(episode)):
            window = episode[t : t + n]
            state, last = window[0].state, window[-1]
            future = 0.0 if last.terminated else v[last.next_state]
            g = n_step_return([step.reward for step in window], future, gamma)
            v[state] += alpha * (g - v[state])
    return v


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
    for _ in range(n_episodes):
        state, _info = env.reset()
        action = epsilon_greedy(q[state], epsilon, rng)
        waiting, rewards = [], []
        ended = False
        while not ended:
            next_state, reward, terminated, truncated, _info = env.step(action)
            waiting.append((state, action))
            rewards.append(float(reward))
            ended = terminated or truncated
            if not terminated:
                state, action = next_state, epsilon_greedy(q[next_state], epsilon, rng)
            while len(waiting) == n or (ended and waiting):
                future = 0.0 if terminated else q[state, action]
                g = n_step_return(rewards, future, gamma)
                pair = waiting[0]
                q[pair] += alpha * (g - q[pair])
                del waiting[0], rewards[0]
    return q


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
    for episode in episodes:
        for t in range(len(episode)):
            window = episode[t : t + n]
            pair, last = (window[0].state, window[0].action), window[-1]
            future = 0.0 if last.terminated else target[last.next_state] @ q[last.next_state]
            g = last.reward + gamma * future
            for k in reversed(range(1, len(window))):
                state, action = window[k].state, window[k].action
                values = q[state].copy()
                values[action] = g
                g = window[k - 1].reward + gamma * (target[state] @ values)
            q[pair] += alpha * (g - q[pair])
    return q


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
    returns = np.zeros(len(episode))
    last = episode[-1]
    g = last.reward + gamma * (0.0 if last.terminated else v[last.next_state])
    returns[-1] = g
    for t in reversed(range(len(episode) - 1)):
        step = episode[t]
        g = step.reward + gamma * ((1 - lam) * v[step.next_state] + lam * g)
        returns[t] = g
    return returns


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
    for episode in episodes:
        traces = np.zeros(v.shape)
        for step in episode:
            traces *= gamma * lam
            traces[step.state] += 1
            future = 0.0 if step.terminated else v[step.next_state]
            error = step.reward + gamma * future - v[step.state]
            v += alpha * error * traces
    return v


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
    for _ in range(n_episodes):
        traces = np.zeros(q.shape)
        state, _info = env.reset()
        action = epsilon_greedy(q[state], epsilon, rng)
        while True:
            next_state, reward, terminated, truncated, _info = env.step(action)
            traces *= gamma * lam
            traces[state, action] = 1 if replacing else traces[state, action] + 1
            future = 0.0
            if not terminated:
                next_action = epsilon_greedy(q[next_state], epsilon, rng)
                future = q[next_state, next_action]
            error = float(reward) + gamma * future - q[state, action]
            q += alpha * error * traces
            if terminated or truncated:
                break
            state, action = next_state, next_action
    return q


def fickle_rewards(*, up: list[float], down: list[float], gamma: float) -> list[float]:
    """Task: build one episode that teaches opposite lessons, depending on lambda.

    Return its 1 to 20 rewards, each from -1e9 to 1e9. It visits no state twice, and its last step
    is terminated. All values start at 0, and `td_lambda` learns from it once, with alpha = 1. The
    first state's value must become at least 1 for each `lam` in `up`, and at most -1 for each
    `lam` in `down`. There are up to five in all, multiples of 0.1, and gamma is at least 0.6.
    Any rewards that do it are right.

    >>> rewards = fickle_rewards(up=[0.0, 0.9], down=[0.5], gamma=0.9)
    """
    # The value is a polynomial in gamma * lam, whose coefficients are the rewards.
    powers = np.vander(gamma * np.array(up + down), increasing=True)
    return list(np.linalg.solve(powers, [2.0] * len(up) + [-2.0] * len(down)))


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
    discounts = gamma ** np.arange(len(errors))
    spread, bias = np.cumsum(discounts**2), (gamma * discounts * errors) ** 2
    # The variance at which each other k ties with n. Longer ones need more, and shorter less.
    ties = {
        k: (bias[k] - bias[n - 1]) / (spread[n - 1] - spread[k])
        for k in range(len(errors))
        if k != n - 1
    }
    least = max([0, *(tie for k, tie in ties.items() if k >= n)])
    most = min((tie for k, tie in ties.items() if k < n), default=least + 1)
    return float(np.sqrt((least + most) / 2))


ANSWERS = {
    "larger_n": "c",
    "one_reward": "a",
    "no_ratios": "d",
    "two_views": "b",
    "large_traces": "c",
}
