"""Homework 8: policy gradients.

`features(state)` returns a state's vector `x` of floats. The policy's weights `theta[a, i]` have
a row for each action and a column for each feature. A state's estimated value is `w @ x`.

`env` is a Gymnasium environment whose actions count from 0. Its states may be numbers or arrays,
so look at them only through `features`:

    state, info = env.reset()
    next_state, reward, terminated, truncated, info = env.step(action)

Play exactly `n_episodes` episodes, which may be 0, each until either flag is set, however long
that takes. A `reset` that no step follows is harmless. While grading, `reset` ignores `seed` and
`render` does nothing.

Draw every action with the chances that `softmax_policy` gives for `theta` as it then stands, and
explore in no other way. Draw any way you like: `rng`, `np.random`, `random`. Draws must be
independent of each other, so never reseed with a constant inside an exercise.

Step sizes stay as they are given. Do not normalise or clip features, returns, advantages or
gradients, and add no entropy bonus. Rewards, features and weights may have either sign.

Each call gets its own copies of its arguments and may change them; only what it returns is
graded. Initial weights are floats, and not always zero. Lists and float32 are fine. Results are
compared to within 1e-5 * (1 + |result|).
"""

import numpy as np  # noqa: F401
from numpy.random import Generator

from shared import Table
from shared.envs import Scripted  # noqa: F401
from shared.envs.corridor import AnyEnv, Features


def softmax_policy(theta: Table, x: Table) -> Table:
    """Return each action's chance in a state with features `x` (Sutton & Barto, section 13.1).

    Action a has the preference `theta[a] @ x`, and its chance is proportional to the exponential
    of that. There may be any number of actions, from 1 up. Preferences may be as large as 1e5, of
    either sign, where `np.exp` alone gives infinity or 0.

    >>> theta = np.array([[0.0, 0.0], [np.log(3), 5.0]])
    >>> np.round(softmax_policy(theta, np.array([1.0, 0.0])), 2)
    array([0.25, 0.75])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=softmax_policy


def log_policy_gradient(theta: Table, x: Table, action: int) -> Table:
    """Return the gradient of the log of `action`'s chance (Sutton & Barto, equation 13.9).

    The gradient is with respect to `theta`, and has its shape. With the chances of
    `softmax_policy`, row b is

        ((1 if b is the action, else 0) - chance of b) * x

    This holds for preferences as large as 1e5 too, even if the action's chance rounds to 0.

    >>> log_policy_gradient(np.zeros((2, 2)), np.array([1.0, 4.0]), 1)
    array([[-0.5, -2. ],
           [ 0.5,  2. ]])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=log_policy_gradient


def reinforce(
    env: AnyEnv,
    features: Features,
    theta: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha: float,
    rng: Generator,
) -> Table:
    """Learn a policy by REINFORCE, starting from `theta` (Sutton & Barto, section 13.3).

    Play a whole episode. Then, for each step t = 0, 1, ... in time order, with g the discounted
    return from that step on:

        theta += alpha * gamma**t * g * (log-gradient of the step's action)

    Keep the factor gamma**t, which much public code drops. Take each gradient at `theta` as the
    previous step's update left it; do not sum them into one update. The return of a truncated
    episode holds the rewards that were seen, and nothing more.

    >>> env = Scripted(1, 2, [([0, 0], [4.0], "terminated")])
    >>> settings = dict(n_episodes=1, gamma=0.9, alpha=0.5, rng=np.random.default_rng())
    >>> theta = reinforce(env, lambda state: np.ones(1), np.zeros((2, 1)), **settings)
    >>> np.sort(np.ravel(theta))  # the row of the action that was played went up
    array([-1.,  1.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=reinforce


def reinforce_with_baseline(
    env: AnyEnv,
    features: Features,
    theta: Table,
    w: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha_theta: float,
    alpha_w: float,
    rng: Generator,
) -> tuple[Table, Table]:
    """Learn by REINFORCE with a baseline (Sutton & Barto, section 13.4). Return `(theta, w)`.

    Play a whole episode. Then, for each step t = 0, 1, ... in time order, with x its features and
    g the discounted return from that step on:

        delta = g - w @ x
        w += alpha_w * delta * x
        theta += alpha_theta * gamma**t * delta * (log-gradient of the step's action)

    Both updates use the same delta, and only that of `theta` has the factor gamma**t. Each step
    sees `w` and `theta` as the previous step's updates left them. The return of a truncated
    episode holds the rewards that were seen, and nothing more: the baseline never looks ahead.

    >>> env = Scripted(1, 2, [([0, 0], [4.0], "terminated")])
    >>> settings = dict(gamma=0.9, alpha_theta=0.5, alpha_w=0.25, rng=np.random.default_rng())
    >>> features, theta, w = (lambda state: np.ones(1)), np.zeros((2, 1)), np.array([2.0])
    >>> theta, w = reinforce_with_baseline(env, features, theta, w, n_episodes=1, **settings)
    >>> np.sort(np.ravel(theta)), float(w[0])
    (array([-0.5,  0.5]), 2.5)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=reinforce_with_baseline


def actor_critic(
    env: AnyEnv,
    features: Features,
    theta: Table,
    w: Table,
    *,
    n_episodes: int,
    gamma: float,
    alpha_theta: float,
    alpha_w: float,
    rng: Generator,
) -> tuple[Table, Table]:
    """Learn by one-step actor-critic (Sutton & Barto, section 13.5). Return `(theta, w)`.

    Right after each step t = 0, 1, ... of an episode, from a state with features x:

        delta = reward + gamma * (w @ features of the next state) - w @ x
        w += alpha_w * delta * x
        theta += alpha_theta * gamma**t * delta * (log-gradient of the step's action)

    Both updates use the same delta, and only that of `theta` has the factor gamma**t, which the
    book calls I. Draw the next action after the updates. After a terminated step the next state
    is worth 0, whatever its features and even if `truncated` is set too. A step that is only
    truncated still looks ahead.

    >>> env = Scripted(1, 2, [([0, 0], [5.0], "truncated")])
    >>> settings = dict(gamma=0.5, alpha_theta=0.5, alpha_w=0.25, rng=np.random.default_rng())
    >>> features, theta, w = (lambda state: np.ones(1)), np.zeros((2, 1)), np.array([2.0])
    >>> theta, w = actor_critic(env, features, theta, w, n_episodes=1, **settings)
    >>> np.sort(np.ravel(theta)), float(w[0])
    (array([-1.,  1.]), 3.0)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=actor_critic


def generalized_advantages(
    rewards: Table,
    values: Table,
    next_values: Table,
    terminated: Table,
    truncated: Table,
    *,
    gamma: float,
    lam: float,
) -> Table:
    """Estimate each step's advantage by GAE (Schulman et al., 2016).

    The five arrays have an entry for each step of a rollout, which may be empty or hold several
    episodes. `values[t]` is for the state that step t left, and `next_values[t]` for the one that
    it reached. The flags are booleans that step t itself returned; either ends its episode.

        delta[t] = rewards[t] + gamma * next_values[t] - values[t]
        advantage[t] = delta[t] + gamma * lam * advantage[t + 1]

    After a terminated step, truncated too or not, `next_values[t]` counts as 0. A step that is
    only truncated still uses it. `advantage[t + 1]` counts as 0 wherever an episode ends, by either
    flag, and at the rollout's last step, which may have no flag set. Return the advantages alone,
    in time order, without normalising them or adding the values back.

    >>> rewards, values, next_values = np.array([[1.0, 2.0], [1.0, 4.0], [4.0, 8.0]])
    >>> no = np.array([False, False])
    >>> generalized_advantages(rewards, values, next_values, no, no, gamma=0.5, lam=0.5)
    array([2.5, 2. ])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=generalized_advantages


def clipped_objective(
    log_chances: Table, old_log_chances: Table, advantages: Table, *, epsilon: float
) -> float:
    """Return PPO's clipped objective (Schulman et al., 2017, equation 7).

    The arrays have an entry for each of one or more steps. The first two hold the natural log of
    the played action's chance, under the new policy and under the old one that played it. With
    `ratio` the new chance over the old, a step's term is the smaller of

        ratio * advantage    and    (ratio clipped to [1 - epsilon, 1 + epsilon]) * advantage

    Return the mean of the terms. It is to be maximised, so do not negate it into a loss. Use the
    advantages as they are given. A log may be as low as -1000, where the chance rounds to 0.

    >>> new, old = np.log([0.8, 0.8]), np.log([0.4, 0.4])
    >>> round(float(clipped_objective(new, old, np.array([2.0, -1.0]), epsilon=0.25)), 4)
    0.25
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=clipped_objective


def corridor_costs(chance: float) -> tuple[float, float, float]:
    """Task: set the short corridor's costs so that the best policy goes right with `chance`.

    Episodes start in the first of three cells, and end on leaving the third to the right. In the
    second, the actions are swapped. Going left in the first stays there. All cells look alike, so
    a policy is one chance of playing "right". gamma is 1. With a cost of 1 for every step, the
    best chance is about 0.586 (Sutton & Barto, Example 13.1).

    Return the cost of a step from each cell, each from 1 to 1000, so that the chance with the
    least expected cost is within 0.002 of `chance`, which is from 0.52 to 0.9. Any costs that do
    it are right.

    >>> first, second, third = corridor_costs(0.7)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=corridor_costs


def steadiest_baseline(policy: Table, rewards: Table) -> float:
    """Task: find the baseline under which REINFORCE's gradient varies least.

    Episodes have one step, and the one feature is 1. A softmax policy plays action a with chance
    `policy[a]`, and is then paid exactly `rewards[a]`. One episode's estimate of the gradient is

        (rewards[a] - baseline) * (the gradient of the log of a's chance)

    Return a baseline for which the variances of that estimate's entries add up to at most 1% more
    than the least possible. The mean reward is the usual choice, and here it will not do.

    >>> baseline = steadiest_baseline(np.array([0.8, 0.1, 0.1]), np.array([1.0, 5.0, 9.0]))
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=steadiest_baseline


# Replace each None by one letter, as in "a".
ANSWERS = {
    # Why can a softmax policy beat every epsilon-greedy one with epsilon = 0.1 in the short
    # corridor?
    # (a) Its preferences converge to the true action values of each cell.
    # (b) It can learn to go left in the middle cell and right in the other two.
    # (c) The cells look alike, and it can settle on any mix of the two actions.
    # (d) It stops exploring once it has found the goal, and wastes no steps.
    "corridor": None,
    # What does subtracting a baseline that depends only on the state do to the policy's gradient
    # estimate?
    # (a) It keeps the mean, and can lower the variance.
    # (b) It lowers the variance, but can add some bias.
    # (c) It removes the bias, and keeps the variance.
    # (d) It shifts the mean, unless it is the true value.
    "baseline": None,
    # Why can a poor value estimate bias actor-critic's gradient, but not that of REINFORCE with a
    # baseline?
    # (a) Its two step sizes are never exactly in balance, so the critic lags.
    # (b) It learns off-policy, from actions that an older policy may have chosen.
    # (c) REINFORCE fits its baseline exactly before it moves the policy.
    # (d) Its error uses the next state's value, which depends on the action.
    "critic": None,
    # In an episode that terminates, what is the generalised advantage with lam = 1?
    # (a) The one-step TD error of that step alone.
    # (b) The discounted return minus the state's value.
    # (c) The discounted return, with no value subtracted.
    # (d) The undiscounted sum of the remaining TD errors.
    "lam": None,
    # With epsilon = 0.2, which step adds nothing to the gradient of the clipped objective?
    # (a) Ratio 1.5 and advantage -1.
    # (b) Ratio 0.5 and advantage +1.
    # (c) Ratio 0.5 and advantage -1.
    # (d) Ratio 1.1 and advantage +1.
    "clipping": None,
}
