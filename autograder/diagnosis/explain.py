"""Put together what a student reads under a failed check."""

from __future__ import annotations

import linecache
import re

from autograder.diagnosis.difference import difference
from autograder.diagnosis.naming import diagnose
from autograder.diagnosis.notes import RESEEDS
from autograder.diagnosis.pasteable import pasteable
from autograder.diagnosis.shrink import shrink
from autograder.judge.exact import Trial, is_right
from autograder.judge.exam import Exam, size
from autograder.model.calls import ACCIDENTS, ERROR, Fault
from autograder.model.results import FAIL, ExerciseResult
from autograder.submission.plan import Submission

MAX_CALL = 3000  # characters
OURS = re.compile(r"[/\\](autograder|shared|site-packages)[/\\]")

# Python's message, the student's line, and what the two mean together.
SLIPS = [
    (
        r"too many values to unpack \(expected 4",
        r"\.step\(",
        "step() returns five values: next_state, reward, terminated, truncated, info.",
    ),
    (
        r"only integers, slices|not tuple|unhashable type: 'dict'",
        r"",
        "An index is not an integer. Remember that reset() returns a pair, (state, info).",
    ),
    (
        r"'StepSize'|sequence by non-int",
        r"step_size",
        "step_size is a function: call step_size(n).",
    ),
    (r"RecursionError", r"", "It calls itself too deeply. Long inputs need a loop."),
]
RESEEDING = "reseeds with a constant"
STATE_KEPT = (
    "The same call is right when it is the first one made, so something is kept from earlier "
    "calls. Look for a global variable, a cache, or a list or dict as a default argument."
)


def give_feedback(
    exam: Exam, result: ExerciseResult, submission: Submission | None, explained: bool
) -> None:
    """Name the mistake if that can be done, and open up the first failure."""
    first = next((check for check in result.checks if check.status == FAIL), None)
    if first is None:
        return
    if hint := diagnose(exam):
        result.mistake, result.hint = hint.name, hint.text
        # Only results show that the rest of the algorithm is there.
        if hint.slip and exam.answered:
            result.floor = exam.homework.slip_credit * result.worth
    failure = exam.failures.get(first.name)
    if failure is None:
        reseeds = submission.constant_seeding(result.name) if submission else ""
        if reseeds and (not hint or hint.name == RESEEDING):
            result.mistake, result.hint = RESEEDING, RESEEDS.format(reseeds)
    elif explained:
        if isinstance(failure, Trial) and not _is_accident(failure):
            if not hint and keeps_state(exam, failure):
                result.mistake, result.hint = "state kept between calls", STATE_KEPT
            else:
                failure = shrink(exam, failure)
            if result.printed and not exam.accidents:  # show what this one call prints
                exam.runner.printed()
                exam.ask(failure.case.call)
                result.printed = exam.runner.printed()
        first.detail = explain(exam, failure, submission)


def explain(exam: Exam, failure: Trial | Fault, submission: Submission | None) -> str:
    if isinstance(failure, Fault):
        return describe(failure, submission)
    fault = failure.reply.fault
    if fault and not _own_frames(fault, submission) and fault.kind == ERROR:
        return describe(fault, submission)  # the call never began, so its arguments are no clue
    call = pasteable(exam.exercise.name, failure.case.call)
    if len(call) > MAX_CALL:
        call = f"(A long input, of about {size(failure.case):,} numbers. No short one showed this.)"
    return f"{call}\n\n{describe(fault, submission) if fault else difference(exam, failure)}"


def _is_accident(trial: Trial) -> bool:
    return bool(trial.reply.fault and trial.reply.fault.kind in ACCIDENTS)


def keeps_state(exam: Exam, failure: Trial) -> bool:
    """Does a fresh worker, acting just the same, get the failed call right?"""
    # Nothing can have been kept from earlier calls if the very first one went wrong.
    if not is_right(exam.exercise, exam.oracle, exam.trials[0]) or not exam.runner.restart():
        return False
    fresh = failure._replace(reply=exam.ask(failure.case.call))
    if not is_right(exam.exercise, exam.oracle, fresh):
        return False
    # Code that draws from a generator of its own may just have been luckier.
    acted_alike = bool(fresh.reply.events) and fresh.reply.events == failure.reply.events
    return acted_alike or not failure.case.call.seed


def _own_frames(fault: Fault, submission: Submission | None) -> list[tuple[str, str, str]]:
    """The student's frames only: place, function and the text of the line."""
    frames = []
    for file, line, function in fault.frames:
        if submission and (unit := submission.units.get(file)):
            text = "".join(unit.text.split("\n")[line - 1 : line])
            frames.append((unit.place(line), function, text.strip()[:200]))
        elif not submission and (text := linecache.getline(file, line)) and not OURS.search(file):
            frames.append((f"line {line}", function, text.strip()))
    return list(dict.fromkeys(frames))[-4:]


def describe(fault: Fault, submission: Submission | None) -> str:
    frames = _own_frames(fault, submission)
    lines = [f"{place}, in {function}\n    {text}" for place, function, text in frames]
    lines.append(fault.message)
    last = frames[-1][2] if frames else ""
    lines += [
        advice
        for error, code, advice in SLIPS
        if re.search(error, fault.message) and re.search(code, last)
    ]
    return "\n".join(lines)
