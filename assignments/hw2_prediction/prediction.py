"""Homework 2: evaluating a policy without a model.

An episode is a non-empty list of `Step(state, action, reward, next_state, terminated)`. States
and actions count from 0. Nothing follows a terminated step: its `next_state` is a valid index
whose value must not be used. An episode cut short by a time limit ends with `terminated=False`.

Each call gets its own copies of its arguments and may change them; only what it returns is
graded. Lists and float32 are fine. Results are compared to within 1e-5 * (1 + |x|) unless a
docstring says otherwise.

Rewards and values may have either sign, and be tiny or as large as 1e12. Inputs may be long.
"""

import numpy as np  # noqa: F401

from shared import Episode, Step, StepSize, Table, constant, decaying  # noqa: F401


def discounted_returns(rewards: list[float], *, gamma: float) -> Table:
    """Find the return G_t from every time t (Sutton & Barto, section 3.3).

    `rewards[t]` follows the action at time t, so

        G_t = rewards[t] + gamma * rewards[t + 1] + gamma**2 * rewards[t + 2] + ...

    gamma is anything from 0 to 1, and there may be thousands of rewards.

    >>> discounted_returns([1.0, 0.0, 4.0], gamma=0.5)
    array([2., 2., 4.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=discounted_returns


def first_visit_mc(episodes: list[Episode], *, n_states: int, gamma: float) -> Table:
    """Estimate state values by first-visit Monte Carlo (Sutton & Barto, section 5.1).

    `v[s]` is the mean, over the episodes that visit s, of the discounted return from the first
    visit in each. It is 0 where s was never visited. Every episode is complete.

    >>> loop = [Step(0, 0, 1.0, 0, False), Step(0, 0, 2.0, 0, True)]
    >>> first_visit_mc([loop], n_states=2, gamma=0.5)
    array([2., 0.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=first_visit_mc


def every_visit_mc(episodes: list[Episode], *, n_states: int, gamma: float) -> Table:
    """Estimate state values by every-visit Monte Carlo (Sutton & Barto, section 5.1).

    `v[s]` is the mean of the discounted returns from all visits to s, pooled across episodes.
    It is 0 where s was never visited. Every episode is complete.

    >>> loop = [Step(0, 0, 1.0, 0, False), Step(0, 0, 2.0, 0, True)]
    >>> every_visit_mc([loop], n_states=2, gamma=1.0)
    array([2.5, 0. ])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=every_visit_mc


def incremental_mc(
    episodes: list[Episode], v: Table, *, gamma: float, step_size: StepSize
) -> Table:
    """Estimate state values by incremental Monte Carlo, starting from `v`.

    At every visit, in time order, move the value of its state toward the discounted return from
    that visit by `step_size(n)`. n counts that state's updates over all episodes, this one
    included, so the first is 1. Every episode is complete.

    >>> loop = [Step(0, 0, 1.0, 0, False), Step(0, 0, 2.0, 0, True)]
    >>> incremental_mc([loop], np.array([9.0, 9.0]), gamma=1.0, step_size=decaying())
    array([2.5, 9. ])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=incremental_mc


def td0(episodes: list[Episode], v: Table, *, gamma: float, step_size: StepSize) -> Table:
    """Estimate state values by TD(0), starting from `v` (Sutton & Barto, section 6.1).

    After each step, in time order, move the value of its state toward

        reward + gamma * (value of the next state)

    by `step_size(n)`. n counts that state's updates over all episodes, this one included, so
    the first is 1. After a terminated step the target is the reward alone. The last step of
    an episode that was cut short is not terminated, so it still looks ahead.

    >>> walk = [Step(0, 0, 0.0, 1, False), Step(1, 0, 1.0, 1, True)]
    >>> td0([walk, walk], np.zeros(2), gamma=0.9, step_size=constant(0.5))
    array([0.225, 0.75 ])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=td0


def estimate_model(
    episodes: list[Episode], *, n_states: int, n_actions: int
) -> tuple[Table, Table]:
    """Find the maximum-likelihood model `(P, R)` of the episodes.

    `P[s, a, s2]` is the share of the N(s, a) steps from (s, a) that went on to s2, and `R[s, a]`
    is their mean reward. A terminated step counts in N(s, a) and in `R`, and adds to no entry
    of `P`. The last step of an episode that was cut short is an ordinary step. Pairs that were
    never seen are 0 throughout.

    >>> loop = [Step(0, 0, 1.0, 0, False), Step(0, 0, 2.0, 0, True)]
    >>> estimate_model([loop], n_states=1, n_actions=1)
    (array([[[0.5]]]), array([[1.5]]))
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=estimate_model


def certainty_equivalence(episodes: list[Episode], policy: Table, *, gamma: float) -> Table:
    """Find the values of `policy[s, a]` in the model of `estimate_model`, to 1e-4 * (1 + |x|).

    The numbers of states and actions are `policy.shape`. The episodes may come from another
    policy, and may be cut short. A pair that was never seen gives 0 and ends, as in that model.
    gamma may be near 1; it is exactly 1 only where the policy terminates in the model.

    >>> loop = [Step(0, 0, 1.0, 0, False), Step(0, 0, 2.0, 0, True)]
    >>> certainty_equivalence([loop], np.array([[1.0]]), gamma=1.0)
    array([3.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=certainty_equivalence


def batch_mc(
    episodes: list[Episode], v: Table, *, gamma: float, alpha: float, n_passes: int
) -> Table:
    """Make `n_passes` passes of batch Monte Carlo from `v` (Sutton & Barto, section 6.3).

    A pass holds `v` still while it sums the increments `alpha * (G_t - v[s])` of every visit in
    all the episodes, and then adds the sums to `v`. Every episode is complete.

    >>> loop = [Step(0, 0, 1.0, 0, False), Step(0, 0, 2.0, 0, True)]
    >>> batch_mc([loop], np.zeros(1), gamma=1.0, alpha=0.1, n_passes=2)
    array([0.9])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=batch_mc


def batch_td(
    episodes: list[Episode], v: Table, *, gamma: float, alpha: float, n_passes: int
) -> Table:
    """Make `n_passes` passes of batch TD(0) from `v` (Sutton & Barto, section 6.3).

    A pass holds `v` still while it sums the increments

        alpha * (reward + gamma * (value of the next state) - v[s])

    of every step in all the episodes, and then adds the sums to `v`. After a terminated step the
    target is the reward alone. The last step of an episode that was cut short still looks ahead.

    >>> loop = [Step(0, 0, 1.0, 0, False), Step(0, 0, 2.0, 0, True)]
    >>> batch_td([loop], np.zeros(1), gamma=1.0, alpha=0.1, n_passes=2)
    array([0.57])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=batch_td


def bias_variance_mse(estimates: Table, truth: Table) -> tuple[Table, Table, Table]:
    """Judge an estimator from `estimates[run, s]`. Return `(bias, variance, mse)`, each per state.

    The bias is the mean over runs minus `truth[s]`. The variance is the mean squared distance
    from that mean: it divides by the number of runs. So `mse = variance + bias**2`.

    >>> bias_variance_mse(np.array([[1.0], [5.0]]), np.array([4.0]))
    (array([-1.]), array([4.]), array([5.]))
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=bias_variance_mse


def disagreeing_episodes(*, mc: float, td: float) -> list[str]:
    """Task: build a batch on which Monte Carlo values state A at `mc`, and TD(0) at `td`.

    There are two states, A and B, and gamma is 1. Write an episode as the 1 to 10 states that it
    visits, and then the reward of its last step, 0 or 1. That step is terminated, and every
    other pays 0. So the eight episodes of Sutton & Barto's Example 6.4 are

        ["AB0", "B1", "B1", "B1", "B1", "B1", "B1", "B0"]

    Return at most 60. With a small step size and enough passes, `batch_mc` and `batch_td` must
    settle within 0.005 of the two values for A. Both are multiples of 0.1, `mc` from 0 to 1 and
    `td` from 0.2 to 0.8. Any batch that does it is right.

    >>> episodes = disagreeing_episodes(mc=0.9, td=0.3)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=disagreeing_episodes


def step_sizes_behind(weights: list[float]) -> list[float]:
    """Task: choose step sizes so that incremental Monte Carlo ends at a given weighted mean.

    One state starts with the guess v, and is updated toward the returns G1, ..., Gn in turn.
    Return the n step sizes, each from 0 to 1, after which its estimate is

        weights[0] * v + weights[1] * G1 + ... + weights[n] * Gn

    whatever v and the returns are. The weights sum to 1, and some may be 0. Each must be met to
    within 1e-4, and any step sizes that do it are right.

    >>> len(step_sizes_behind([0.1, 0.6, 0.3]))
    2
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=step_sizes_behind


# Replace each None by one letter, as in "a".
ANSWERS = {
    # Which estimate of a state's value is unbiased after any number of episodes that visit it?
    # (a) Every-visit Monte Carlo.
    # (b) First-visit Monte Carlo.
    # (c) TD(0) with steps of 1/n.
    # (d) All three of these.
    "unbiased": None,
    # Which step sizes meet the conditions under which incremental Monte Carlo and TD(0) converge?
    # (a) 0.01
    # (b) 1/n^2
    # (c) 1/n^0.5
    # (d) 1/n^0.75
    "step_sizes": None,
    # What is true of TD(0) with a constant step size of 1?
    # (a) It can converge where the world and the policy are deterministic, and may oscillate for
    #     ever where they are not.
    # (b) It can never converge, even in a deterministic world, since its step sizes do not shrink
    #     as the updates go on.
    # (c) It is first-visit Monte Carlo, since a full step carries each reward back to all the
    #     earlier states of the episode.
    # (d) It gives the old estimate and the target equal weight, so each value is the mean of the
    #     targets that it has seen.
    "alpha_one": None,
    # A fixed batch of episodes is replayed with a small step size until nothing changes. What do
    # the methods find?
    # (a) Both find the values of the maximum-likelihood model, since replaying the batch for long
    #     enough averages away its noise.
    # (b) Both find the values with the least squared error on the returns seen; TD(0) usually gets
    #     there in fewer passes.
    # (c) Monte Carlo finds the least squared error on the returns seen; TD(0) finds the values of
    #     the maximum-likelihood model.
    # (d) Monte Carlo finds the values of the maximum-likelihood model; TD(0) finds the least
    #     squared error on the returns seen.
    "batch_limit": None,
    # Which method relies on the Markov property and also costs only O(1) for each update?
    # (a) Incremental Monte Carlo.
    # (b) TD(0).
    # (c) Certainty equivalence.
    # (d) First-visit Monte Carlo.
    "markov_and_cost": None,
}
