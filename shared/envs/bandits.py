"""Bandits: worlds with one state, whose one episode is the whole run. An action is an arm."""

from collections.abc import Sequence

from shared.envs.tabular import Outcome, Tabular


class Bandit(Tabular):
    """Arm `k` pays `means[k]` on average. The run is truncated after `n_pulls` pulls."""

    n_states = 1

    def __init__(self, means: Sequence[float], n_pulls: int) -> None:
        if n_pulls < 1:
            raise ValueError(f"A run has at least one pull, but n_pulls is {n_pulls}.")
        super().__init__(max_steps=n_pulls)
        self.means, self.n_actions = means, len(means)


class GaussianBandit(Bandit):
    """Rewards are normal, with variance 1.

    With ten means drawn from N(0, 1), this is one problem of the ten-armed testbed (Sutton &
    Barto, section 2.3).
    """

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        return [Outcome(1, 0, self.means[action], noise=1.0)]


class BernoulliBandit(Bandit):
    """Arm `k` pays 1 with probability `means[k]`, and otherwise 0."""

    def __init__(self, means: Sequence[float], n_pulls: int) -> None:
        if not all(0 <= mean <= 1 for mean in means):
            raise ValueError(f"The means are probabilities, from 0 to 1, but they are {means}.")
        super().__init__(means, n_pulls)

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        return [Outcome(self.means[action], 0, 1), Outcome(1 - self.means[action], 0, 0)]
