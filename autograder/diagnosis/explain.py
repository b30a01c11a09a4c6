"""Put together what a student reads under a failed check."""

from __future__ import annotations

import linecache
import re

from autograder.diagnosis.difference import difference
from autograder.judge.counts import worst
from autograder.judge.exam import Exam
from autograder.model.calls import ERROR, Fault
from autograder.model.evidence import Finding, Trial
from autograder.model.results import Runs
from autograder.submission.plan import Submission
from autograder.values.adapter import size
from autograder.values.calls import pasteable

MAX_CALL = 3000  # characters
MEMORISED = (
    "It is right on the usual cases and wrong on fresh ones. Remembered answers earn nothing."
)
OURS = re.compile(r"[/\\](autograder|shared|site-packages)[/\\]")

# Python's message, the student's line, and what the two mean together.
ADVICE = [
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


def explain(exam: Exam, finding: Finding, submission: Submission | None) -> str:
    """What to read under a failed check."""
    if finding.memorised and finding.check is exam.exercise.core:
        return MEMORISED
    if finding.wrong:
        return _wrong_reply(exam, finding.wrong, submission)
    if finding.fault:
        return describe(finding.fault, submission)
    if finding.runs:
        return _runs(finding.runs)
    odd = worst(finding.counts or ())
    return odd.describe() if odd else ""


def _runs(runs: Runs) -> str:
    truth = "" if runs.truth is None else f"\ntrue value  {runs.truth:.4g}"
    return (
        f"{runs.measure}\n"
        f"reference   {runs.low:.4g} to {runs.high:.4g} in 9 runs of 10\n"
        f"yours       {', '.join(f'{value:.4g}' for value in runs.values)}{truth}\n\n"
        "Short cases pass, so look for something that shows only over a long run."
    )


def _wrong_reply(exam: Exam, failure: Trial, submission: Submission | None) -> str:
    fault = failure.reply.fault
    if fault and not _own_frames(fault, submission) and fault.kind == ERROR:
        return describe(fault, submission)  # the call never began, so its arguments are no clue
    call = pasteable(exam.exercise.name, failure.call)
    if len(call) > MAX_CALL:
        call = f"(A long input, of about {size(failure.call):,} numbers. No short one showed this.)"
    return f"{call}\n\n{describe(fault, submission) if fault else difference(exam, failure)}"


def _own_frames(fault: Fault, submission: Submission | None) -> list[tuple[str, str, str]]:
    """The student's frames only: place, function and the text of the line."""
    frames = []
    for file, line, function in fault.frames:
        if submission and (unit := submission.units.get(file)):
            frames.append((unit.place(line), function, unit.line(line)))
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
        for error, code, advice in ADVICE
        if re.search(error, fault.message) and re.search(code, last)
    ]
    return "\n".join(lines)
