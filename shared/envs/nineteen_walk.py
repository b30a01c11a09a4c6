"""The longer random walk, on which multi-step methods are compared."""

from shared.envs.chains import RIGHT, Chain
from shared.envs.tabular import Outcome


class NineteenWalk(Chain):
    """Sutton & Barto, Example 7.1. Leaving on the left gives -1, and on the right 1.

    Action 0 is left and 1 is right. The book's walk is this world under `uniform_policy()`.
    """

    n_states, n_actions, start = 19, 2, 9

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        move = 1 if action == RIGHT else -1
        if 0 <= state + move < self.n_states:
            return [Outcome(1, state + move, 0)]
        return [Outcome(1, state, move, True)]
