"""Small worlds whose states lie in a line."""

from shared.envs.tabular import Outcome, Tabular

LEFT, RIGHT = 0, 1


class Chain(Tabular):
    def render(self) -> str:
        return " ".join("@" if state == self.state else "." for state in range(self.n_states))


class MarsRover(Chain):
    """Brunskill's rover. Any action in s1 (state 0) gives 1, in s7 gives 10, and ends.

    With probability `slip` it moves the other way. `noise` blurs every reward.
    """

    n_states, n_actions, start = 7, 2, 3

    def __init__(self, slip: float = 0.0, noise: float = 0.0, max_steps: int | None = None) -> None:
        super().__init__(max_steps)
        self.slip, self.noise = slip, noise

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        if state in (0, 6):
            return [Outcome(1, state, 1 if state == 0 else 10, True, self.noise)]
        move = 1 if action == RIGHT else -1
        return [
            Outcome(1 - self.slip, state + move, 0, False, self.noise),
            Outcome(self.slip, state - move, 0, False, self.noise),
        ]


class RandomWalk(Chain):
    """Sutton & Barto, Example 6.2. Action 0 is left and 1 is right; leaving on the right gives 1.

    The book's walk is this world under `uniform_policy()`.
    """

    n_states, n_actions, start = 5, 2, 2

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        after = state + (1 if action == RIGHT else -1)
        if 0 <= after < self.n_states:
            return [Outcome(1, after, 0)]
        return [Outcome(1, state, action == RIGHT, True)]


class MaximizationBias(Chain):
    """Sutton & Barto, Figure 6.5. In A, actions 0 to 4 go left to B and 5 to 9 end with 0.

    Every action in B ends with a reward from N(-0.1, 1), so going left is a mistake.
    """

    A, B = 0, 1
    n_states, n_actions, start = 2, 10, A

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        if state == self.B:
            return [Outcome(1, state, -0.1, True, noise=1.0)]
        return [Outcome(1, self.B, 0) if action < 5 else Outcome(1, state, 0, True)]

    def render(self) -> str:
        return "B <- [A] -> end" if self.state == self.A else "[B] <- A -> end"
