"""Homework 1: planning with a known model.

`P[s, a, s2]` is the chance of moving from s to s2 under action a, and `R[s, a]` the expected
reward. A row of `P` may sum to less than 1: the rest is the chance of terminating. gamma is 1
only where every policy terminates from every state.
Where actions tie, any of the best is right.

Each call gets its own copies of its arguments and may change them; only what it returns is
graded. Lists and float32 are fine. Results are compared to within 1e-5 * (1 + |x|) unless a
docstring says otherwise.

Rewards and values may have either sign, and be tiny or as large as 1e12. Inputs may be long.
"""

import numpy as np  # noqa: F401

from shared import Table


def action_values(P: Table, R: Table, v: Table, *, gamma: float) -> Table:
    """Look one step ahead from the state values `v` (Sutton & Barto, section 4.2).

    Return `q[s, a]`: the reward `R[s, a]` plus gamma times the expected value of the next state.
    What a row of `P` lacks of 1 is the chance of terminating, which is worth nothing.

    >>> P, R = np.array([[[1.0], [0.5]]]), np.array([[1.0, 2.0]])
    >>> action_values(P, R, np.array([10.0]), gamma=0.9)
    array([[10. ,  6.5]])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=action_values


def policy_evaluation(P: Table, R: Table, policy: Table, *, gamma: float, tol: float) -> Table:
    """Find the values `v[s]` of `policy[s, a]` by sweeps (Sutton & Barto, section 4.1).

    Start from 0. A sweep replaces each state's value by the mean, under the policy, of its
    one-step look-aheads. Stop once the largest change in a sweep, up or down, is below `tol`,
    however many sweeps that takes. Sweeps may be in place or synchronous, in any order, and
    either of the last two may be returned: any answer within the error that this rule allows is
    right, if it did stop there. `tol` is below 1; with a loose one, the exact values are wrong.

    >>> P, R, policy = np.ones((1, 1, 1)), np.ones((1, 1)), np.ones((1, 1))
    >>> np.round(policy_evaluation(P, R, policy, gamma=0.9, tol=1e-8), 4)
    array([10.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=policy_evaluation


def policy_evaluation_exact(P: Table, R: Table, policy: Table, *, gamma: float) -> Table:
    """Find the values `v[s]` of `policy[s, a]` by solving its Bellman equations.

    There is one linear equation for each state (Sutton & Barto, section 3.5): its value is the
    mean, under the policy, of the reward plus gamma times the value of the next state. Rows of
    `P` may sum to less than 1, and gamma may be 1 or very near it.

    >>> P, R = np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]])
    >>> policy_evaluation_exact(P, R, np.array([[0.5, 0.5]]), gamma=1.0)
    array([3.])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=policy_evaluation_exact


def policy_iteration(P: Table, R: Table, *, gamma: float) -> tuple[Table, Table]:
    """Alternate evaluation and greedy improvement (Sutton & Barto, section 4.3).

    Return `(actions, v)`: an optimal action for each state, and the optimal values to within
    1e-4 * (1 + |x|). Any optimal action is right. It must stop even when actions tie.

    >>> P, R = np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]])
    >>> policy_iteration(P, R, gamma=0.9)
    (array([0]), array([10.]))
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=policy_iteration


def value_iteration(P: Table, R: Table, *, gamma: float, tol: float) -> tuple[Table, Table]:
    """Find the optimal values by sweeps (Sutton & Barto, section 4.4).

    Start from 0. A sweep replaces each state's value by its best one-step look-ahead. Stop once
    the largest change in a sweep, up or down, is below `tol`, however many sweeps that takes.
    Sweeps may be in place or synchronous, in any order, and either of the last two may be
    returned. `tol` is below 1; with a loose one, the exact values are wrong.

    Return `(actions, v)`, where `actions[s]` is greedy in `v` to within `2 * tol`.

    >>> P, R = np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]])
    >>> actions, v = value_iteration(P, R, gamma=0.9, tol=1e-8)
    >>> actions, np.round(v, 4)
    (array([0]), array([10.]))
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=value_iteration


def generalized_policy_iteration(
    P: Table, R: Table, *, gamma: float, n_rounds: int, n_sweeps: int
) -> Table:
    """Interleave improvement with a little evaluation (Sutton & Barto, section 4.6).

    Start from 0. Each of the `n_rounds` rounds takes the policy that is greedy in the current
    `v`, then makes `n_sweeps` evaluation sweeps for that policy, going on from the current `v`.
    Sweeps are synchronous: each reads only the values from before it. Return the last `v`.
    With one sweep a round, this is value iteration.

    >>> P, R = np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]])
    >>> generalized_policy_iteration(P, R, gamma=0.9, n_rounds=2, n_sweeps=2)
    array([3.52])
    """
    raise NotImplementedError  # Replace this line.


def belief_update(belief: Table, P: Table, O: Table, *, action: int, observation: int) -> Table:
    """Update a belief over the hidden states of a POMDP by Bayes' rule.

    `belief[s]` is the chance of being in s before `action`. The state then moves by `P`, whose
    rows sum to 1, and `O[a, s2, o]` is the chance of seeing o on arriving in s2. Return the
    chance of each state given `observation`, which is possible but may be very unlikely.

    >>> stay, hear = np.eye(2)[:, None], np.array([[[0.85, 0.15], [0.15, 0.85]]])
    >>> belief_update(np.array([0.5, 0.5]), stay, hear, action=0, observation=0)
    array([0.85, 0.15])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=belief_update


def rover_settings(route: str, *, prizes: tuple[int, int]) -> tuple[float, float, float]:
    """Task: choose `(gamma, slip, step_reward)` so that the rover takes `route`.

    Seven cells lie in a line. Any action in the leftmost pays `prizes[0]` and ends the episode,
    and any in the rightmost pays `prizes[1]` and ends it. In each of the five between, the rover
    tries to go left or right, is paid `step_reward`, and with chance `slip` goes the other way.

    `route` has a letter for each of those five cells, from the left: "L" or "R". In every one,
    that action must be the only optimal one, by at least 1e-9. Choose gamma from 0 to 0.99, slip
    from 0 to 0.4 and step_reward from -5 to 5. Some settings always do it, and any that do are
    right. When would a rover settle for the small prize? When would it keep away from both?

    >>> gamma, slip, step_reward = rover_settings("LLRRR", prizes=(1, 10))
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=rover_settings


def rewards_behind(P: Table, actions: Table, v: Table, *, gamma: float) -> Table:
    """Task: plan backwards. Find rewards `R[s, a]` that would explain what a planner found.

    With `P`, gamma and your rewards, the optimal values must be `v`, to within 1e-4. In each
    state s, `actions[s]` must be the only optimal action, by at least 1e-9. Keep every reward
    from -100 to 100. Many tables do it, and any of them is right.

    >>> P = np.array([[[1.0, 0.0], [0.0, 1.0]], [[0.5, 0.5], [0.0, 1.0]]])
    >>> np.shape(rewards_behind(P, np.array([1, 0]), np.array([2.0, -1.0]), gamma=0.9))
    (2, 2)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=rewards_behind


# Replace each None by one letter, as in "a".
ANSWERS = {
    # Value iteration and policy iteration are both run to their limit on one finite MDP. What must
    # agree?
    # (a) The actions that they choose, though not always the values.
    # (b) Nothing, since each may stop at its own local optimum.
    # (c) The values of their policies, though not always the actions.
    # (d) Both the values of their policies and the actions that they choose.
    "same_value": None,
    # There are only |A|^|S| deterministic policies. Can value iteration need more sweeps than that
    # to reach the optimal values?
    # (a) Yes, even with one state and one action.
    # (b) Yes, but only when gamma is 1.
    # (c) No, each sweep rules out one policy or more.
    # (d) No, it is a case of policy iteration.
    "sweeps_needed": None,
    # With gamma = 0.99, a sweep changes no value by more than 0.001. About how far from the limit
    # can the values still be?
    # (a) 0.00001
    # (b) 0.001
    # (c) 0.01
    # (d) 0.1
    "stopping_error": None,
    # What is generalized policy iteration with one evaluation sweep in each round?
    # (a) Policy iteration.
    # (b) Value iteration.
    # (c) Evaluation of one policy.
    # (d) Greedy search, which may cycle.
    "one_sweep": None,
    # In a POMDP, which of these is enough in general to choose the best action?
    # (a) The latest observation and action.
    # (b) The likeliest of the hidden states.
    # (c) The belief over the hidden states.
    # (d) The latest observation and reward.
    "hidden_state": None,
}
