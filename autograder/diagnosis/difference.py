"""Say how a wrong reply differs from the right one: the call, the step, and both values."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations
from typing import Any

import numpy as np

from autograder.diagnosis.closeness import given
from autograder.judge.exact import is_refused, seen
from autograder.judge.exam import Exam
from autograder.model.calls import Events, Reply, Table
from autograder.model.evidence import Trial
from autograder.reference.oracle import REFERENCE, TooManyPaths
from autograder.values.calls import steps_of
from autograder.values.results import Steps, nearness, same, shown, value_of
from autograder.values.tables import shape_of, wrong_entries

MAX_ENTRIES, MAX_STEPS = 3, 4
SEVERAL = "(Chance or ties allow several results here. This is the nearest to yours.)"
REFUSED = (
    "It returned the exact answer, which the method that the docstring describes does not reach "
    "with these arguments. Does it follow that method, and stop when that says?"
)


def difference(exam: Exam, trial: Trial) -> str:
    check, case, reply, _ = trial
    paths = [Reply(answer, reply.events) for answer in case.answers]
    if not paths:
        with suppress(TooManyPaths):  # those that came before it will do
            for path in exam.oracle.paths(exam.exercise, REFERENCE, trial):
                paths.append(path)
    answers = [path.parts for path in paths if path.events == reply.events and not path.fault]
    if not answers:
        return _wrong_action(trial, [path.events for path in paths])

    if exam.exercise.plain:
        return _plain_difference(exam, trial, [value_of(answer[0]) for answer in answers])
    names, starts = exam.exercise.returns, given(exam, trial)
    if is_refused(exam.exercise, trial):
        return REFUSED
    for order in list(permutations(range(len(names))))[1:]:
        swapped = reply._replace(parts=[reply.parts[index] for index in order])
        if exam.is_right(trial._replace(reply=swapped)):
            return f"The results are right, but swapped. Return them as: {', '.join(names)}"
    stacked = {(len(names), *one.shape) for one in reply.parts}
    if len(names) > 1 and stacked == {answers[0][0].shape}:
        whole = f"one table of shape {answers[0][0].shape}"
        return f"It should return {len(names)} things, {' and '.join(names)}, but returned {whole}."
    old = dict(zip(names, starts, strict=True))
    for name, got, right in zip(names, reply.parts, answers[0], strict=True):
        if got.shape != shape_of(right):
            return _wrong_shape(name, got, shape_of(right))
    names = [" and ".join(names) + " together"] if check.view else names
    parts = seen(check, reply.parts)

    def errors(answer: Sequence[Table]) -> list[tuple[str, Table, Table, tuple[int, ...]]]:
        return [
            (name, got, right, tuple(index))
            for name, got, right in zip(names, parts, seen(check, answer), strict=True)
            for index in np.argwhere(
                wrong_entries(got, right, exam.exercise.tolerance, case.slack)
            ).tolist()
        ]

    wrong = min(map(errors, answers), key=len)
    steps = steps_of(trial.call, reply.events)
    entries = [entry for _, entry in steps]

    def touching(index: tuple[int, ...]) -> list[int]:
        return [t for t, entry in enumerate(entries) if index and entry[: len(index)] == index[:2]]

    wrong.sort(key=lambda error: min(touching(error[3]), default=len(steps)))
    times = range(len(steps)) if len(steps) <= MAX_STEPS else touching(wrong[0][3])[:MAX_STEPS]
    lines = [f"step {t + 1}: {steps[t][0]}" for t in times]
    lines += [_entry_line(*error, old.get(error[0])) for error in wrong[:MAX_ENTRIES]]
    if len(wrong) > MAX_ENTRIES:
        lines.append(f"and {len(wrong) - MAX_ENTRIES} more")
    if len({repr(answer) for answer in answers}) > 1:
        lines.append(SEVERAL)
    if case.call.env is not None and len(steps) <= 12:
        actions = ", ".join(str(one) for one in reply.events if one >= 0)
        lines.insert(0, f"actions played: {actions}")
    if all(
        start is not None and np.array_equal(start, part)
        for start, part in zip(starts, reply.parts, strict=True)
    ):
        lines.append(f"\n{' and '.join(exam.exercise.returns)} came back unchanged.")
    return "\n".join(lines) + _remark(*wrong[0])


def _plain_difference(exam: Exam, trial: Trial, answers: list[Any]) -> str:
    got, tolerance = value_of(trial.reply.parts[0]), exam.exercise.tolerance
    right, head = max(answers, key=lambda one: nearness(got, one, tolerance)), ""
    if isinstance(right, Steps) and isinstance(got, Steps):
        steps = zip(got, right, trial.case.call.methods, strict=False)
        for number, (mine, theirs, (method, _)) in enumerate(list(steps), 1):
            if theirs is not None and not same(mine, theirs, tolerance, loose=True):
                got, right, head = mine, theirs, f"call {number}, of {method}\n"
                break
    remark = ""
    if got is None:
        remark = "\n\nIs a `return` missing?"
    elif same(got, right, tolerance, loose=True):
        remark = "\n\nThe items are right, but a list is not a tuple."
    elif len(answers) > 1:
        remark = f"\n{SEVERAL}"
    return f"{head}expected {shown(right)[:600]}\ngot      {shown(got)[:600]}{remark}"


def _wrong_shape(name: str, got: Table, shape: tuple[int, ...]) -> str:
    def words(shape: tuple[int, ...]) -> str:
        return f"a table of shape {shape}" if shape else "a single number"

    text = f"{name} should be {words(shape)}, but is {words(got.shape)}."
    if sorted(got.shape) == sorted(shape):
        return f"{text} Its axes are in the wrong order: is it transposed?"
    if got.shape[1:] == shape and len(got) <= 3 and shape and len(got) != shape[0]:
        return f"{text} Does it return something else beside {name}?"
    return text


def _entry_line(
    name: str, got: Table, right: Table, index: tuple[int, ...], old: Table | None
) -> str:
    place = f"{name}{list(index)}" if index else name
    was = f"was {old[index]:.6g}, " if old is not None and old.shape == got.shape else ""
    if right.dtype == bool:
        expected = " or ".join(map(str, np.flatnonzero(right[index])))
        return f"{place}  expected {expected}, got {got[index]:g}"
    # Enough digits to show the difference.
    digits = next((n for n in range(4, 12) if f"{right[index]:.{n}g}" != f"{got[index]:.{n}g}"), 12)
    return f"{place}  {was}expected {right[index]:.{digits + 1}g}, got {got[index]:.{digits + 1}g}"


def _remark(name: str, got: Table, right: Table, index: tuple[int, ...]) -> str:
    if not np.isfinite(got[index]):
        return (
            f"\n\n{name} holds {got[index]}. Is something divided by zero, or growing without "
            "bound?"
        )
    if got.dtype.kind == "i" and right.dtype.kind == "f" and right[index] % 1:
        return f"\n\n{name} holds integers, so every fraction stored in it is cut off. Use floats."
    if got.ndim == 2 and got.shape == right.T.shape and np.allclose(got, right.T):
        return f"\n\n{name} is transposed."
    return ""


def _wrong_action(trial: Trial, paths: list[Events]) -> str:
    """No right program plays as this one did. Show where they part."""
    played = trial.reply.events

    def shared_length(path: Events) -> int:
        differing = (t for t, (a, b) in enumerate(zip(path, played, strict=False)) if a != b)
        return next(differing, min(len(path), len(played)))

    time = max(map(shared_length, paths))
    allowed = sorted({path[time] for path in paths if len(path) > time == shared_length(path)})
    steps = steps_of(trial.call, played)
    if time == len(played):
        wanted = trial.case.call.kwargs.get("n_episodes")
        return (
            f"It stopped after {len(steps)} step(s), before {wanted} episode(s) had been played "
            "to the end."
        )
    if allowed and allowed[0] < 0:
        return 'It must choose where each episode starts: env.reset(options={"state": s}).'
    done = sum(event >= 0 for event in played[:time])
    if played[time] < 0 or done >= len(steps):
        return "It chose where an episode starts. Here the environment does: call env.reset()."
    lines = [f"step {t + 1}: {steps[t][0]}" for t in range(max(done - 3, 0), done)]
    lines.append(
        f"step {done + 1}: in {steps[done][0].split(',')[0]} it played action {played[time]}, "
        f"but the table at that moment allows only {' or '.join(map(str, allowed))}."
    )
    return "\n".join(lines)
