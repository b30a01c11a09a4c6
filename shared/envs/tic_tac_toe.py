"""Tic-tac-toe against a random opponent, with afterstates (Sutton & Barto, section 6.8)."""

from functools import cache
from typing import Any

import gymnasium as gym
import numpy as np

from shared.envs.tabular import Outcome, Tabular

LINES = [slice(0, 3), slice(3, 6), slice(6, 9), slice(0, 9, 3), slice(1, 9, 3), slice(2, 9, 3)]
LINES += [slice(0, 9, 4), slice(2, 7, 2)]


def moves(board: str, mark: str) -> dict[int, str]:
    return {i: board[:i] + mark + board[i + 1 :] for i, cell in enumerate(board) if cell == "."}


@cache
def won(board: str, mark: str) -> bool:
    return mark * 3 in [board[line] for line in LINES]


@cache
def positions() -> tuple[list[str], dict[str, int], dict[str, int]]:
    """The unfinished boards with X to move, their numbers, and the numbers of the afterstates."""
    boards = ["." * 9]
    states: dict[str, int] = {boards[0]: 0}
    afterstates: dict[str, int] = {}
    for board in boards:
        for after in moves(board, "X").values():
            if after in afterstates:
                continue
            afterstates[after] = len(afterstates)
            for reply in () if won(after, "X") else moves(after, "O").values():
                if reply not in states and not won(reply, "O"):
                    states[reply] = len(boards)
                    boards.append(reply)
    return boards, states, afterstates


class EmptyCells(gym.spaces.Discrete):
    """The nine cells, of which `sample()` draws only those that are empty now."""

    def __init__(self, game: "TicTacToe") -> None:
        super().__init__(9)
        self.game = game

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None:
            mask = np.isin(range(9), list(self.game.afterstates(self.game.state))).astype(np.int8)
        return super().sample(mask, probability)


class TicTacToe(Tabular):
    """You are X and move first; an action is a cell, 0 to 8. A win gives 1 and a loss -1."""

    n_actions = 9

    def __init__(self) -> None:
        super().__init__()
        self._boards, self._states, self._afterstates = positions()
        self.n_states, self.n_afterstates = len(self._states), len(self._afterstates)
        self.action_space = EmptyCells(self)

    def afterstates(self, state: int) -> dict[int, int]:
        """For each legal action, the number of the board before the opponent's reply."""
        boards = moves(self._boards[state], "X")
        return {action: self._afterstates[board] for action, board in boards.items()}

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        after = moves(self._boards[state], "X").get(action)
        if after is None:
            return []
        replies = moves(after, "O").values()
        if won(after, "X") or not replies:
            return [Outcome(1, state, won(after, "X"), True)]
        return [
            Outcome(1 / len(replies), state, -1, True)
            if won(reply, "O")
            else Outcome(1 / len(replies), self._states[reply], 0)
            for reply in replies
        ]

    def render(self) -> str:
        return "\n".join(" ".join(self._boards[self.state][line]) for line in LINES[:3])
