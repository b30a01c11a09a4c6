"""Answer a worker's calls to a building block, by value. No solution's code leaves the grader."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from autograder.model.calls import Call, Rng
from autograder.reference.live.oracle import LiveOracle

MAX_NUMBERS = 4000  # in the arguments of one call, which nobody has vouched for


class Lender:
    def __init__(self, oracle: LiveOracle, names: Collection[str]) -> None:
        self.oracle = oracle
        self.parameters = {
            name: oracle.parameters(oracle.homework.exercises[name]) for name in names
        }

    def __call__(self, request: Any) -> list[Any]:
        """The answer and an error, of which one is None."""
        name, args, kwargs = request
        exercise = self.oracle.homework.exercises[name]
        given = Call(args, kwargs).by_name(self.parameters[name])
        values = {key: _value(one) for key, one in given.items()}
        if sum(map(np.size, values.values())) > MAX_NUMBERS:
            return [None, f"{name} was given more than {MAX_NUMBERS:,} numbers"]
        reply = self.oracle.program(exercise).run(name, exercise.n_parts, Call((), values))
        if reply.fault or len(args) > len(self.parameters[name]):
            return [None, f"{name} was not called as its docstring says"]
        parts = [part if part.ndim else part.item() for part in reply.parts]
        return [parts[0] if len(parts) == 1 else tuple(parts), None]


def _value(sent: Any) -> Any:
    if isinstance(sent, dict) and "seed" in sent:
        return Rng(abs(int(sent["seed"])))
    table = np.array(sent["array"] if isinstance(sent, dict) else sent)
    if table.dtype.kind not in "biuf":
        raise ValueError
    return table if isinstance(sent, dict) else table.tolist()
