"""The course's nouns."""

from typing import Any, NamedTuple

import numpy as np


class Step(NamedTuple):
    """One transition. After a terminated step nothing follows, so `next_state` has no value."""

    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool


Episode = list[Step]
Table = np.ndarray[Any, Any]


class Misuse(Exception):
    """An environment or a step size was used against its rules. `rule` names which."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(rule, message)
        self.rule = rule

    def __str__(self) -> str:
        return str(self.args[1])
