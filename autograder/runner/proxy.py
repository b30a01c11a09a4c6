"""Let a counts or convergence check call the code under test as if it were a local function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.model.calls import BAD_RESULT, Call, Fault, Reply, Rng
from autograder.model.homework import Exercise
from shared import Misuse


class Failed(Exception):
    """A call gave no usable result, so the check that made it is over."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Proxy:
    """Takes the exercise's arguments and returns its result, as finite arrays.

    A `numpy` generator among them becomes a fresh one. A `Recorder` among them is left holding
    the episodes, played again by the grader.
    """

    def __init__(self, exercise: Exercise, run: Callable[[Call], Reply]) -> None:
        self.exercise, self.run = exercise, run

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.many(0, *args, **kwargs)

    def many(self, repeat: int, *args: Any, **kwargs: Any) -> Any:
        """The stacked results of `repeat` calls that share one `rng`."""
        for key, value in kwargs.items():
            if isinstance(value, np.random.Generator):
                kwargs[key] = Rng(int(value.integers(2**62)))
        call = Call(args, kwargs, repeat)
        reply = self.run(call)
        if reply.fault:
            raise Failed(reply.fault)
        if not all(np.isfinite(part).all() for part in reply.parts):
            raise Failed(Fault(BAD_RESULT, "The result holds NaN or infinity after a long run."))
        if hasattr(call.env, "log"):
            _play_again(call, reply)
        return reply.parts[0] if len(reply.parts) == 1 else tuple(reply.parts)


def _play_again(call: Call, reply: Reply) -> None:
    from shared.envs.graded import play_again

    try:
        play_again(call.env, call.seed, reply.events)
    except Misuse as error:
        raise Failed(
            Fault(error.rule, f"The actions played do not fit the world. {error}")
        ) from None
    played = len(call.env.log)
    if played != (wanted := call.kwargs.get("n_episodes", played)):
        raise Failed(Fault(BAD_RESULT, f"It played {played} episodes, but n_episodes is {wanted}."))
