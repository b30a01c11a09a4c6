"""Gridworlds. A state is `row * width + column`; the actions are up, right, down and left."""

from shared.envs.tabular import Outcome, Tabular

MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


class Grid(Tabular):
    height: int
    width: int
    goal: int
    cliff = range(0)
    wind: tuple[int, ...]
    n_actions = 4

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        row, column = divmod(state, self.width)
        down, right = MOVES[action]
        row = min(max(row + down - self.wind[column], 0), self.height - 1)
        column = min(max(column + right, 0), self.width - 1)
        after = row * self.width + column
        if after in self.cliff:
            return [Outcome(1, self.start, -100)]
        return [Outcome(1, after, -1, after == self.goal)]

    def render(self) -> str:
        marks = dict.fromkeys(self.cliff, "#") | {self.start: "S", self.goal: "G", self.state: "@"}
        lines = [
            " ".join(marks.get(row * self.width + column, ".") for column in range(self.width))
            for row in range(self.height)
        ]
        if any(self.wind):
            lines.append(" ".join(map(str, self.wind)))
        return "\n".join(lines)


class WindyGridworld(Grid):
    """Sutton & Barto, Example 6.5. The wind of the column left behind pushes upward."""

    height, width, n_states = 7, 10, 70
    start, goal = 30, 37
    wind = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)


class CliffWalking(Grid):
    """Sutton & Barto, Example 6.6. A fall costs 100 and leads back to the start."""

    height, width, n_states = 4, 12, 48
    start, goal = 36, 47
    cliff = range(37, 47)
    wind = (0,) * 12
