"""What a student reads under a failed task: the call, the answer, and what that led to."""

from __future__ import annotations

import textwrap

from autograder.diagnosis.explain import MAX_CALL, describe
from autograder.judge.tasks import Verdict
from autograder.submission.plan import Submission
from autograder.values.calls import pasteable
from autograder.values.results import shown, value_of

MAX_ANSWER = 300  # characters


def explain_task(name: str, verdict: Verdict, submission: Submission | None) -> str:
    blocks = []
    if verdict.call and len(call := pasteable(name, verdict.call)) <= MAX_CALL:
        blocks.append(call)
    if verdict.reply and verdict.reply.parts:
        answer = value_of(verdict.reply.parts[0])
        text = "None. Is a `return` missing?" if answer is None else shown(answer)
        blocks.append(textwrap.shorten(f"It returned {text}", MAX_ANSWER, placeholder=" ..."))
    blocks.append(describe(verdict.fault, submission) if verdict.fault else verdict.miss)
    return "\n\n".join(blocks)
