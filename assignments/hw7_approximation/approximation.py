"""Homework 7: function approximation.

`features` is a function from one state to a new array of floats, always of the same length.
They need not be 0 or 1, and may be negative. A state's value is `w @ features(state)`.

An episode or a batch is a list of `Step(state, action, reward, next_state, terminated)`. Nothing
follows a terminated step: its `next_state` is a valid state whose value must not be used. An
episode cut short by a time limit is not terminated, so its last step still looks ahead. In an
environment, a `reset` that no step follows is harmless.

Draw random numbers any way you like: `rng`, `np.random`, `random`, `env.action_space.sample()`.
Draws must be independent of each other, so never reseed with a constant inside an exercise.
Where actions tie, any of the best is right. `alpha` and `epsilon` stay as they are given, and
`alpha` is not divided by anything.

Each call gets its own copies of its arguments and may change them; only what it returns is
graded. Initial weights are floats, and not always zero. Lists and float32 are fine. Weights are
compared to within 1e-4 * (1 + |x|), and other results to within 1e-5 * (1 + |x|).

Rewards and values may have either sign, and be as large as 1e12. Inputs may be long.
"""

import numpy as np  # noqa: F401
from numpy.random import Generator

from shared import Episode, Step, Table
from shared.envs import Env, Scripted  # noqa: F401
from shared.envs.approximate import Features, Network


class TileCoder:
    """Turn points of a box into binary features by tile coding (Sutton & Barto, section 9.5.4).

    The box runs from `low[d]` to `high[d]` in each dimension d, counted from 0. There may be any
    number of dimensions. A point outside the box is first moved to the nearest point of it.

    There are `tilings` grids, and the box is `tiles` tiles wide. Measured in tiles, a point is at

        position[d] = tiles * (point[d] - low[d]) / (high[d] - low[d])

    Tiling t, counted from 0, is offset by 1, 3, 5, ... times t / tilings, less any whole tiles:

        cell[d] = floor(position[d] + (t * (2 * d + 1) % tilings) / tilings)

    So a point on an edge is in the higher cell, and cells run from 0 to `tiles`, both included.
    Each (t, cell[0], cell[1], ...) is one feature. They are numbered from 0 in dictionary order,
    so that the last dimension changes fastest. There is no hashing.

    >>> coder = TileCoder(np.array([0.0]), np.array([4.0]), tilings=2, tiles=2)
    >>> np.array(coder.active(np.array([1.5])))
    array([0, 4])
    >>> np.array(coder.features(np.array([1.5])), dtype=float)
    array([1., 0., 0., 0., 1., 0.])
    """

    def __init__(self, low: Table, high: Table, *, tilings: int, tiles: int) -> None:
        """`low` and `high` are arrays of floats, as is every point."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=TileCoder

    def n_features(self) -> int:
        """The number of features in all the tilings, whether or not a point can reach them."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=TileCoder

    def active(self, point: Table) -> list[int]:
        """The number of the point's feature in each tiling, in the order of the tilings."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=TileCoder

    def features(self, point: Table) -> Table:
        """A new vector of `n_features()` numbers: 1 at the active features, and 0 elsewhere."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=TileCoder


def semi_gradient_td(
    episodes: list[Episode], w: Table, features: Features, *, gamma: float, alpha: float
) -> Table:
    """Learn weights by linear semi-gradient TD(0), starting from `w` (Sutton & Barto, section 9.3).

    Go once through the steps, in time order. With x the features of a step's state,

        w += alpha * (reward + gamma * (value of the next state) - w @ x) * x

    Both values use the weights as they stand just before this update. The target is treated as a
    constant, so it adds nothing to the gradient. After a terminated step the target is the reward
    alone; an episode that is cut short still looks ahead. With no episodes, `w` stays as it is.

    >>> x = np.array([[1.0, 0.5], [0.0, 1.0]])
    >>> cut_short = [Step(0, 0, 1.0, 1, False)]
    >>> semi_gradient_td([cut_short], np.array([0.0, 2.0]), lambda s: x[s], gamma=1.0, alpha=0.5)
    array([1. , 2.5])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=semi_gradient_td


def lstd(
    episodes: list[Episode], features: Features, *, size: int, gamma: float, ridge: float
) -> Table:
    """Find `size` weights by least-squares TD (Sutton & Barto, section 9.8).

    Return the w that solves A @ w = b. With x and x2 the features of a step's state and next state,

        A = ridge * I + (sum of outer(x, x - gamma * x2))        b = sum of reward * x

    These are sums, not means, over every step of every episode. `ridge` is the book's epsilon: it
    is positive, and is added once. x2 is all zeros after a terminated step; an episode that is
    cut short still looks ahead. With no episodes the weights are 0. A has an inverse after every
    step, so you may solve once at the end, or keep the inverse up to date as the book does.

    >>> x = np.array([[1.0, 0.0], [0.0, 1.0]])
    >>> walk = [Step(0, 0, 1.0, 1, False), Step(1, 0, 4.0, 1, True)]
    >>> lstd([walk], lambda s: x[s], size=2, gamma=1.0, ridge=1.0)
    array([1.5, 2. ])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=lstd


def semi_gradient_sarsa(
    env: Env,
    w: Table,
    features: Features,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    epsilon: float,
    rng: Generator,
) -> Table:
    """Learn weights by semi-gradient Sarsa, starting from `w` (Sutton & Barto, section 10.1).

    `w` has a row for each action, and q(state, action) is `w[action] @ features(state)`. `env` is
    a Gymnasium environment. Its states may be integers or arrays: just pass them to `features`.

    Play exactly `n_episodes` episodes, each until it is terminated or truncated. Choose every
    action epsilon-greedily in the current q; exploring is uniform over all the actions, the greedy
    one included. After each step, draw the next action, then update the played action's row:

        error = reward + gamma * q(next state, next action) - q(state, action)
        w[action] += alpha * error * features(state)

    and then play that same next action. Both values use the weights as they stand just before this
    update. After a terminated step the target is the reward alone, even if it is truncated too.
    After a step that is only truncated, the next action is drawn and used, but never played.

    >>> env = Scripted(2, 2, [([0, 1], [1.0], "truncated")])
    >>> x, w = np.array([[1.0, 0.5], [0.0, 1.0]]), np.array([[0.0, 2.0], [-3.0, 4.0]])
    >>> settings = dict(gamma=1.0, alpha=0.5, epsilon=0.0, rng=np.random.default_rng())
    >>> semi_gradient_sarsa(env, w, lambda s: x[s], n_episodes=1, **settings)[0]
    array([2., 3.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=semi_gradient_sarsa


class ReplayBuffer:
    """Keep the latest steps, to learn from them again (Sutton & Barto, section 16.5).

    It holds at most `capacity` steps, which is at least 1. Once it is full, each new step pushes
    out the oldest. Equal steps are kept apart, and the end of an episode changes nothing. Each
    buffer has its own steps.

    >>> buffer = ReplayBuffer(2)
    >>> for state in range(3):
    ...     buffer.add(Step(state, 0, 1.0, state + 1, False))
    >>> len(buffer), [step.state for step in buffer.contents()]
    (2, [1, 2])
    """

    def __init__(self, capacity: int) -> None:
        """Start empty."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=ReplayBuffer

    def add(self, step: Step) -> None:
        """Keep one more step."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=ReplayBuffer

    def __len__(self) -> int:
        """How many steps it holds now."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=ReplayBuffer

    def contents(self) -> list[Step]:
        """The steps that it holds now, oldest first."""
        raise NotImplementedError  # Replace this line, then: make grade ONLY=ReplayBuffer

    def sample(self, n: int, *, rng: Generator) -> list[Step]:
        """A list of `n` steps, each drawn uniformly and independently from those held now.

        That is with replacement, so `n` may exceed the number held. It may also be 0. The list is
        in the order drawn, and the buffer stays as it was. An empty buffer is never sampled.
        """
        raise NotImplementedError  # Replace this line, then: make grade ONLY=ReplayBuffer


def dqn_targets(batch: list[Step], target: Network, *, gamma: float) -> Table:
    """Return DQN's target for each step of a batch, in order (Sutton & Barto, section 16.5).

    `target(state)` is the target network's array of action values in one state. A step's target is

        reward + gamma * (largest of target(next state))

    or the reward alone if the step is terminated. Nothing is clipped. The steps are unrelated, so
    any of them may be terminated. The result has the shape `(len(batch),)`, even for no steps.

    >>> q = np.array([[0.0, 0.0], [2.0, 4.0]])
    >>> batch = [Step(0, 0, 1.0, 1, True), Step(0, 0, 1.0, 1, False)]
    >>> dqn_targets(batch, lambda s: q[s], gamma=0.5)
    array([1., 3.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=dqn_targets


def double_dqn_targets(
    batch: list[Step], online: Network, target: Network, *, gamma: float
) -> Table:
    """Return Double DQN's target for each step of a batch, in order (van Hasselt et al., 2016).

    Each network gives an array of action values in one state. `online` selects its best action in
    the next state, any one of them if several tie, and `target` evaluates it:

        reward + gamma * target(next state)[selected action]

    The roles never swap. The rest is as in `dqn_targets`: a terminated step gets its reward alone,
    nothing is clipped, and the result has the shape `(len(batch),)`, even for no steps.

    >>> online, target = np.array([[0.0, 0.0], [5.0, 3.0]]), np.array([[0.0, 0.0], [2.0, 4.0]])
    >>> batch = [Step(0, 0, 1.0, 1, True), Step(0, 0, 1.0, 1, False)]
    >>> double_dqn_targets(batch, lambda s: online[s], lambda s: target[s], gamma=0.5)
    array([1., 2.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=double_dqn_targets


def spilling_features(spill: Table) -> Table:
    """Task: design features that generalise exactly as is asked (Sutton & Barto, section 9.5.3).

    Return `x[s, i]`: a row for each state, as many features as you like, and only 0s and 1s. Take
    one linear update in state s, with alpha = 0.1, toward a target that is 1 above its value. For
    every s and t, that must raise the value of state t by exactly `spill[s, t]`.

    `spill` is symmetric, with 1s on its diagonal. Its other entries are multiples of 0.1, which
    sum to at most 1 in each row. Any features that do it are right.

    >>> len(spilling_features(np.array([[1.0, 0.3], [0.3, 1.0]])))
    2
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=spilling_features


def diverging_features(counts: Table, *, gamma: float) -> Table:
    """Task: give each state one feature, so that semi-gradient TD(0) diverges (section 11.2).

    A replay buffer holds `counts[s, s2]` steps from state s to s2. None is terminated and all pay
    0, so every true value is 0. There is one weight w, and state s is valued at `w * x[s]`. A pass
    finds every step's update from the same w, and then adds them all to it.

    Return `x`, for which every pass takes w further from 0, however small alpha is. Some features
    always do it, and any that do are right. Could any, if the steps were one long walk that ended
    where it began?

    >>> len(diverging_features(np.array([[0, 9], [1, 0]]), gamma=0.9))
    2
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=diverging_features


# Replace each None by one letter, as in "a".
ANSWERS = {
    # Why is the TD update called a semi-gradient?
    # (a) It takes half the step that gradient descent would.
    # (b) It follows the gradient at one sampled state.
    # (c) It ignores how the weights also change the target.
    # (d) It changes just the weights of active features.
    "semi_gradient": None,
    # With 8 tilings, which alpha takes a state's value exactly to a fixed target in one update?
    # (a) 1/8
    # (b) 1/64
    # (c) 1
    # (d) 8
    "tilings": None,
    # With d features, what does LSTD pay for learning more than semi-gradient TD from the same
    # steps?
    # (a) It has to store each of the steps that it has seen so far.
    # (b) It learns nothing until the episode has terminated.
    # (c) Its limit is usually further from the true state values.
    # (d) Its memory and its work per step grow as d squared.
    "least_squares": None,
    # The weights diverge in Baird's counterexample. Which change alone would keep them bounded?
    # (a) Replacing each sampled update by its expected value.
    # (b) Updating states as often as the target policy visits them.
    # (c) Halving the step size, so that no update overshoots.
    # (d) Choosing features that can represent the true values.
    "baird": None,
    # Why does Q-learning's target suit a replay buffer better than Sarsa's?
    # (a) Taking a maximum cancels the noise in the network's values.
    # (b) It learns from the order in which the buffer logged the steps.
    # (c) It does not depend on the older policy that logged the step.
    # (d) It is sure to converge, whatever function gives the values.
    "replay": None,
}
