"""Homework 4: learning about one policy from the episodes of another.

An episode is a non-empty list of `Step(state, action, reward, next_state, terminated)`. States
and actions count from 0. `target[s, a]` and `behavior[s, a]` are probabilities. `behavior` is
positive for every logged action, but may be 0 elsewhere; `target` may be 0 anywhere.

Each call gets its own copies of its arguments and may change them; only what it returns is
graded. Initial tables are not always zero. Lists and float32 are fine. Results are compared to
within 1e-5 * (1 + |x|).

Rewards and values may have either sign, and be tiny or as large as 1e12. Inputs may be long.
"""

import numpy as np  # noqa: F401

from shared import Episode, Step, Table  # noqa: F401


def importance_ratios(episode: Episode, target: Table, behavior: Table) -> Table:
    """Find the importance ratio from every time t (Sutton & Barto, section 5.5).

    `rho[t]` is the product of `target[s, a] / behavior[s, a]` over the steps from t, which is
    included, to the end. `target` may be 0 for a logged action.

    >>> episode = [Step(0, 0, 0.0, 0, False), Step(0, 1, 1.0, 0, True)]
    >>> importance_ratios(episode, np.array([[0.25, 0.75]]), np.array([[0.5, 0.5]]))
    array([0.75, 1.5 ])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=importance_ratios


def ordinary_importance_sampling(
    episodes: list[Episode], target: Table, behavior: Table, *, gamma: float
) -> Table:
    """Estimate the target policy's state values by ordinary importance sampling (section 5.5).

    `v[s]` is the mean of `rho[t] * G_t` over every visit to s, pooled across episodes, with
    `rho` as in `importance_ratios` and G_t the discounted return. Visits of weight 0 count too.
    It is 0 where s was never visited. Every episode is complete; `target` has a row per state.

    >>> episodes = [[Step(0, 0, 4.0, 0, True)], [Step(0, 1, 8.0, 0, True)]]
    >>> target, behavior = np.array([[1.0, 0.0]]), np.array([[0.25, 0.75]])
    >>> ordinary_importance_sampling(episodes, target, behavior, gamma=1.0)
    array([8.])
    """
    raise NotImplementedError  # Replace this line.


def weighted_importance_sampling(
    episodes: list[Episode], target: Table, behavior: Table, *, gamma: float
) -> Table:
    """Estimate the target policy's state values by weighted importance sampling (section 5.5).

    `v[s]` is the sum of `rho[t] * G_t` over every visit to s, pooled across episodes, divided by
    the sum of those `rho[t]`, however small. It is 0 where the weights sum to 0. `rho` is as in
    `importance_ratios` and G_t is the discounted return. Every episode is complete.

    >>> episodes = [[Step(0, 0, 4.0, 0, True)], [Step(0, 1, 8.0, 0, True)]]
    >>> target, behavior = np.array([[1.0, 0.0]]), np.array([[0.25, 0.75]])
    >>> weighted_importance_sampling(episodes, target, behavior, gamma=1.0)
    array([4.])
    """
    raise NotImplementedError  # Replace this line.


def off_policy_mc_prediction(
    episodes: list[Episode], q: Table, target: Table, behavior: Table, *, gamma: float
) -> Table:
    """Estimate the target policy's action values incrementally (Sutton & Barto, section 5.6).

    Go backwards through each episode, keeping the discounted return G and a weight W: the
    product of `target / behavior` over the later steps. A pair's own action is not weighted. At
    every visit, add W to the pair's cumulative weight C, and move `q[s, a]` toward G by W / C.

    Cumulative weights start at 0 and run across episodes. Pairs with no weight keep their
    initial value. Every episode is complete.

    >>> episode = [Step(0, 1, 1.0, 0, False), Step(0, 0, 2.0, 0, True)]
    >>> target, behavior = np.array([[1.0, 0.0]]), np.array([[0.5, 0.5]])
    >>> off_policy_mc_prediction([episode], np.zeros((1, 2)), target, behavior, gamma=1.0)
    array([[2., 3.]])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=off_policy_mc_prediction


def off_policy_mc_control(
    episodes: list[Episode], q: Table, behavior: Table, *, gamma: float
) -> Table:
    """Learn optimal action values from logged episodes (Sutton & Barto, section 5.7).

    Go backwards through each episode, keeping the discounted return G and a weight W that starts
    at 1. At each step, first add W to the pair's cumulative weight C and move `q[s, a]` toward G
    by W / C. Then, if the action is not greedy in the updated `q`, leave this episode; otherwise
    divide W by `behavior[s, a]`. Where actions tie, any of the best may count as the greedy one.

    Cumulative weights start at 0 and run across episodes. Every episode is complete.

    >>> episode = [Step(0, 0, 1.0, 1, False), Step(1, 0, 2.0, 1, True)]
    >>> q = np.array([[0.0, 0.0], [9.0, 5.0]])
    >>> off_policy_mc_control([episode], q, np.full((2, 2), 0.5), gamma=1.0)
    array([[0., 0.],
           [2., 5.]])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=off_policy_mc_control


def off_policy_expected_sarsa(
    episodes: list[Episode], q: Table, *, gamma: float, alpha: float, target_epsilon: float
) -> Table:
    """Learn action values from logged steps by Expected Sarsa (Sutton & Barto, section 6.6).

    After each step, in time order, move `q[state, action]` by `alpha` toward

        reward + gamma * (mean value in the next state under the target policy)

    The target policy is epsilon-greedy in the current `q`: with probability `target_epsilon` it
    is uniform over all actions, and otherwise greedy. Ties do not change the mean. With 0 this
    is Q-learning. After a terminated step the target is the reward alone. The last step of an
    episode that was cut short has `terminated=False`, so it still looks ahead.

    >>> episode, q = [Step(0, 0, 1.0, 1, False)], np.array([[0.0, 0.0], [2.0, 4.0]])
    >>> off_policy_expected_sarsa([episode], q, gamma=1.0, alpha=1.0, target_epsilon=0.5)[0]
    array([4.5, 0. ])
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=off_policy_expected_sarsa


def wild_behavior(*, target: float, stay: float, variance: float) -> float:
    """Task: find a behaviour that gives ordinary importance sampling a given, huge variance.

    There is one state, as in Sutton & Barto's Example 5.5, and gamma is 1. Action 1 ends the
    episode with reward 0. Action 0 comes back with reward 0, with chance `stay`, and otherwise
    ends it with reward 1. The target policy plays action 0 with chance `target`.

    One episode's estimate is its return times its whole importance ratio. Return the behaviour's
    chance of action 0, strictly between 0 and 1, for which the variance of that estimate is
    within 1% of `variance`, which is from 50 to 1000. Infinite is too much. Sampling will hardly
    find it, so sum over the episodes that pay.

    >>> chance = wild_behavior(target=0.8, stay=0.9, variance=200.0)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=wild_behavior


def calm_behavior(target: Table, rewards: Table) -> Table:
    """Task: find a behaviour under which ordinary importance sampling needs only one episode.

    There are n states in a line, episodes start in state 0, and gamma is 1. In state s, action 0
    ends the episode with `rewards[s]`, and action 1 goes on to the next state for no reward.
    Going on from the last state ends it with `rewards[n]`. All n + 1 rewards are positive.

    One episode's estimate is its return times its whole importance ratio. Return `behavior[s, a]`
    for which the standard deviation of that estimate is at most 0.1% of the start's value under
    `target[s, a]`. Every chance must be positive, and each row must sum to 1. The target policy
    itself will not do: another is better at evaluating it.

    >>> np.shape(calm_behavior(np.array([[0.5, 0.5], [0.2, 0.8]]), np.array([1.0, 4.0, 2.0])))
    (2, 2)
    """
    raise NotImplementedError  # Replace this line, then: make grade ONLY=calm_behavior


# Replace each None by one letter, as in "a".
ANSWERS = {
    # What must hold for importance sampling to evaluate a target policy from a behaviour policy's
    # episodes?
    # (a) Every action that the behaviour policy may take, the target policy may take too.
    # (b) Every action that the target policy may take, the behaviour policy may take too.
    # (c) Every action that the target policy may take, the behaviour policy takes more often.
    # (d) Every action that the target policy may take, the behaviour policy takes as often.
    "coverage": None,
    # With first visits, how do ordinary and weighted importance sampling compare?
    # (a) Both are unbiased; weighted divides by the sum of the ratios, and usually has far lower
    #     variance.
    # (b) Weighted is unbiased; ordinary has a bias that stays, and usually far lower variance.
    # (c) Ordinary is unbiased; weighted has a bias that stays, and usually far lower variance.
    # (d) Ordinary is unbiased; weighted has a bias that vanishes, and usually far lower variance.
    "two_estimators": None,
    # Why does the importance ratio not need the transition probabilities?
    # (a) They are the same under both policies, so they cancel.
    # (b) The episodes give estimates of them, which are used.
    # (c) They sum to 1 over the next states, so they drop out.
    # (d) It does, unless the world is deterministic.
    "no_model": None,
    # When estimating q(s, a), why is the ratio for a itself left out?
    # (a) Both policies give the first action the same chance, so its ratio is 1.
    # (b) Leaving it out usually lowers the variance, at the price of a small bias.
    # (c) The value is conditional on taking a, so the chance of taking it plays no part.
    # (d) It is applied later, when the step size is divided by that action's chance.
    "own_action": None,
    # Why can off-policy Monte Carlo control be slow on long episodes?
    # (a) It goes through the whole episode again for each update.
    # (b) It shrinks its weights toward 0 as it goes backwards.
    # (c) It bootstraps from values that may still be poor.
    # (d) It learns only from the last non-greedy action onward.
    "tails": None,
}
