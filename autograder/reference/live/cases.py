"""Ask an author's checks for their cases, and find out how an exercise's results compare."""

from __future__ import annotations

from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from autograder.model.calls import Call, Table
from autograder.model.cases import Case
from autograder.model.errors import Problem
from autograder.model.homework import BY_HAND, RANDOM, Check, Exercise
from autograder.runner.calling import made
from autograder.values.adapter import as_result, copy
from autograder.values.results import Steps, plain

NUMERIC = {"Table", "int", "float", "tuple[Table, Table]", "tuple[Table, Table, Table]"}


def _items(exercise: Exercise, check: Check, *arguments: Any) -> Iterator[Case]:
    given = check.function(*arguments[: check.function.__code__.co_argcount])
    for item in given if isinstance(given, Iterator | list) else [given]:
        if not isinstance(item, Case) and (check.kind == BY_HAND or not isinstance(item, Call)):
            wanted = "expect(call(...), answer)" if check.kind == BY_HAND else "call(...)"
            raise Problem(
                f"The check {check.name} of {exercise.name} gave a {type(item).__name__}. Let it "
                f"return or yield {wanted}."
            )
        yield item if isinstance(item, Case) else Case(item)


def made_by(exercise: Exercise, check: Check, *arguments: Any) -> Iterator[Case]:
    """Ask a check's function once for its cases, giving it as many arguments as it takes."""
    for case in _items(exercise, check, *arguments):
        if exercise.is_class and not case.call.methods:
            raise Problem(
                f"{exercise.name} is a class, so the check {check.name} must call a method: "
                'call(...).then("method", ...).'
            )
        if case.written:
            unless, *answers = case.written
            case.answers = [_parts(exercise, answer) for answer in answers]
            case.unless = None if unless is None else _parts(exercise, unless)
        yield case


def _parts(exercise: Exercise, answer: Any) -> list[Table]:
    if exercise.plain:
        return [plain(Steps(answer) if exercise.is_class else answer)]
    several = isinstance(answer, tuple) and exercise.n_parts > 1
    return [np.asarray(as_result(part)) for part in (answer if several else (answer,))]


def returns_tables(exercise: Exercise, function: Any, solution: ModuleType) -> bool:
    """By the solution's annotation or else by what it returns, on a round of each exact check."""
    note = getattr(function, "__annotations__", {}).get("return")
    if note in (Table, int, float, *NUMERIC):
        return True
    if set(getattr(note, "__args__", [None])) == {Table}:
        return True
    for check in (one for one in exercise.checks if one.kind in (RANDOM, BY_HAND)):
        rng = np.random.default_rng(0)
        for _ in range(check.rounds):
            for case in _items(exercise, check, rng, solution):
                result = made(function, case.call.map(copy))
                several = len(exercise.returns) > 1 and isinstance(result, tuple | list)
                if not all(map(_is_table, result if several else [result])):
                    return False
    return True


def _is_table(value: Any) -> bool:
    try:
        return np.asarray(as_result(value)).dtype.kind in "iuf"
    except ValueError:  # ragged
        return False
