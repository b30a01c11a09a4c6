"""Step sizes as functions of n, the number of updates that a state has had."""

from typing import NamedTuple

import numpy as np

from shared.episodes import Misuse


class StepSize(NamedTuple):
    """The schedule `first / n**power`, called as `step_size(n)`."""

    first: float
    power: float

    def __call__(self, n: float) -> float:
        if self.power and not isinstance(n, np.ndarray) and n < 1:
            raise Misuse(
                "count from 0",
                f"step_size({n}) is undefined: n includes the current update, so it starts at 1.",
            )
        size: float = self.first / n**self.power
        return size

    def __repr__(self) -> str:
        return f"decaying({self.first}, {self.power})" if self.power else f"constant({self.first})"


def constant(alpha: float) -> StepSize:
    """The same step every time."""
    return StepSize(float(alpha), 0.0)


def decaying(first: float = 1.0, power: float = 1.0) -> StepSize:
    """`first / n**power`. The default, 1/n, makes an estimate the mean of its targets."""
    return StepSize(float(first), float(power))
