"""Make one call in this process and turn whatever happens into a reply."""

from __future__ import annotations

import inspect
import random
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from autograder.model.calls import (
    ARITHMETIC,
    BAD_RESULT,
    CRASH,
    ERROR,
    NOT_STARTED,
    Call,
    Fault,
    Reply,
    Rng,
    is_env,
)
from shared import Misuse, Step, Table

MAX_NUMBERS = 100_000


class Refusal(Exception):
    """The code cannot be called, or its result cannot be read. The message says why."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def execute(function: Callable[..., Any], n_parts: int, call: Call, catch: bool = True) -> Reply:
    """Call `function` on fresh copies of the arguments. Without `catch`, its errors escape."""
    env, kwargs = None, {key: fresh(value) for key, value in call.kwargs.items()}
    if call.env is not None:
        from shared.envs.graded import Graded

        env = Graded(call.env, call.seed)
    for key, value in kwargs.items():
        if isinstance(value, Rng):
            kwargs[key] = np.random.default_rng(value.seed)
            np.random.seed((value.seed + 3) % 2**32)
            random.seed(value.seed + 4)
    try:
        results = [
            function(*[env if is_env(arg) else fresh(arg) for arg in call.args], **kwargs)
            for _ in range(call.repeat or 1)
        ]
        reply = Reply(parts_of(results if call.repeat else results[0], n_parts))
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt) or not (catch or isinstance(error, Refusal)):
            raise
        reply = Reply(fault=_signature_fault(function, call, error) or fault_of(error))
    return reply._replace(events=env.events()) if env else reply


def fresh(value: Any) -> Any:
    """A copy that shares nothing changeable with `value`."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, list):
        flat = not value or isinstance(value[0], Step | float)
        return list(value) if flat else [fresh(item) for item in value]
    return value


def parts_of(result: Any, n_parts: int) -> list[Table]:
    """A result as one array for each thing that the exercise returns."""
    if result is None:
        raise Refusal(BAD_RESULT, "It returned None. Is a `return` missing?")
    if n_parts == 1:
        return [_array(result)]
    count = len(result) if isinstance(result, Sequence) or np.ndim(result) else 1
    if count != n_parts:
        raise Refusal(BAD_RESULT, f"It should return {n_parts} things, but returned {count}.")
    return [_array(part) for part in result]


def _array(value: Any) -> Table:
    if isinstance(value, Mapping):
        raise Refusal(
            BAD_RESULT,
            "It returned a dict. Dicts are fine inside, but return a table: an array or a list "
            "with an entry for every index, visited or not.",
        )
    try:
        array = np.asarray(value)
        if value is None or array.dtype.kind not in "biufO":
            raise TypeError
        array = array.astype(int if array.dtype.kind in "biu" else float)
    except (TypeError, ValueError, OverflowError):
        raise Refusal(
            BAD_RESULT, f"It returned a {type(value).__name__} that is not a table of numbers."
        ) from None
    if array.size > MAX_NUMBERS:
        raise Refusal(
            BAD_RESULT, f"It returned {array.size:,} numbers; the limit is {MAX_NUMBERS:,}."
        )
    return array


def fault_of(error: BaseException) -> Fault:
    frames = [
        (frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ][-30:]
    if isinstance(error, Refusal):
        return Fault(error.kind, str(error), frames)
    if isinstance(error, Misuse):
        return Fault(error.rule, str(error), frames)
    if isinstance(error, NotImplementedError):
        return Fault(
            NOT_STARTED,
            "It reached `raise NotImplementedError`. Replace that line with your code.",
            frames,
        )
    if isinstance(error, MemoryError):
        return Fault(CRASH, "It ran out of memory. Does something grow without end?", frames)
    if isinstance(error, SystemExit):
        return Fault(ERROR, "It called exit() instead of returning.", frames)
    kind = ARITHMETIC if isinstance(error, ArithmeticError | np.linalg.LinAlgError) else ERROR
    return Fault(kind, traceback.format_exception_only(error)[-1].strip()[:1000], frames)


def _signature_fault(
    function: Callable[..., Any], call: Call, error: BaseException
) -> Fault | None:
    if not isinstance(error, TypeError):
        return None
    try:
        inspect.signature(function).bind(*call.args, **call.kwargs)
    except TypeError as mismatch:
        keywords = f" and then {', '.join(call.kwargs)} by name" if call.kwargs else ""
        return Fault(
            ERROR,
            f"Its signature has changed ({mismatch}). It is called with {len(call.args)} "
            f"argument(s) by position{keywords}. Put back the stub's `def` line.",
        )
    except ValueError:
        pass
    return None


def look_up(names: Mapping[str, Any], name: str) -> Callable[..., Any]:
    """The exercise `name`, or a stand-in that says why there is none."""
    function = names.get(name)
    if callable(function):
        return function  # type: ignore[no-any-return]
    if name in names:
        return refusing(f"`{name}` is a {type(function).__name__} here, not a function.")
    return refusing(f"There is no function called `{name}`. Was it renamed, indented or deleted?")


def refusing(message: str) -> Callable[..., Any]:
    def stand_in(*args: Any, **kwargs: Any) -> Any:
        raise Refusal(ERROR, message)

    return stand_in


def read_answers(names: Mapping[str, Any]) -> dict[str, str]:
    answers = names.get("ANSWERS")
    if not isinstance(answers, Mapping):
        return {}
    return {str(key): str(value)[:100] for key, value in answers.items() if value is not None}


class InProcess:
    """A runner without limits or walls: for trusted code, debuggers and notebooks."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        self.names = names

    def begin(self, seconds: float) -> None:
        pass

    def run(self, name: str, n_parts: int, call: Call, seconds: float) -> Reply:
        return execute(look_up(self.names, name), n_parts, call)

    def restart(self) -> bool:
        return False

    def printed(self) -> str:
        return ""

    def answers(self) -> dict[str, str]:
        return read_answers(self.names)
