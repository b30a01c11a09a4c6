"""Gridworlds with walls. States and actions are numbered as in `shared.envs.grids`."""

from shared.envs.grids import Grid
from shared.envs.tabular import Outcome


class DynaMaze(Grid):
    """Sutton & Barto, Example 8.1. Reaching the goal pays 1, and every other step 0.

    A move into a wall or off the edge stays where it is. The shortest path takes 14 steps.

    >>> env = DynaMaze()
    >>> _ = env.reset()
    >>> print(env.render())
    . . . . . . . # G
    . . # . . . . # .
    @ . # . . . . # .
    . . # . . . . . .
    . . . . . # . . .
    . . . . . . . . .
    """

    height, width, n_states = 6, 9, 54
    start, goal = 18, 8
    walls = (7, 11, 16, 20, 25, 29, 41)
    wind = (0,) * 9

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        after = super().outcomes(state, action)[0].next_state
        if after in self.walls:
            after = state
        return [Outcome(1, after, float(after == self.goal), after == self.goal)]

    def render(self) -> str:
        cells = list(super().render())
        for wall in set(self.walls) - {self.state}:
            cells[2 * wall] = "#"  # a space or a line break follows each cell
        return "".join(cells)
