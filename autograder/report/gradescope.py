"""A result as Gradescope's `results.json`.

gradescope-utils' runner writes it, from outcomes that are already final. Each stand-in test only
sets its score and prints its text, so none of the ways in which that runner loses a test or a
score (errors, skips, wrappers, an unset score) can occur.
"""

from __future__ import annotations

import html
import io
import json
import unittest
from collections.abc import Callable, Sequence
from typing import Any

from gradescope_utils.autograder_utils import decorators
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

from autograder.model.results import FAIL, ExerciseResult, HomeworkResult
from autograder.report import text

MAX_TEXT = 30_000  # after escaping; with the plots, inside Gradescope's 100,000 characters
MAX_PLOTS = 60_000


def _capped(plain: str) -> str:
    while len(escaped := html.escape(plain, quote=False)) > MAX_TEXT:
        keep = len(plain) // 3
        plain = f"{plain[:keep]}\n... left out ...\n{plain[-keep:]}"
    return escaped


def _output(exercise: ExerciseResult) -> str:
    where = f"{text.clean(exercise.where)}\n" if exercise.where else ""
    if exercise.reached is not None:
        where += f"It reached {exercise.reached:g}.\n"
    output = f"<pre>{_capped(where + text.body(exercise, printed=True))}</pre>"
    room = MAX_PLOTS
    for check in exercise.checks:
        if check.status == FAIL and check.runs:
            from autograder.report.plots import image

            picture = image(check.runs)
            if (room := room - len(picture)) >= 0:
                output += f'<img src="{picture}" alt="Your runs beside the reference\'s range">'
    return output


def _stand_in(exercise: ExerciseResult, number: str) -> unittest.TestCase:
    output = _output(exercise)

    def test(self: unittest.TestCase, set_score: Any) -> None:
        set_score(round(exercise.score, 4))
        print(output, end="")

    name = f"{exercise.name} (optional)" if exercise.optional else exercise.name
    test.__doc__ = "Questions (ANSWERS)" if exercise.hidden else name
    method = decorators.partial_credit(round(exercise.worth, 4))(test)
    for decorator in (
        decorators.number(number),
        decorators.tags(exercise.name),
        decorators.visibility("after_due_date" if exercise.hidden else "visible"),
    ):
        method = decorator(method)
    return _case(method)


def _on_leaderboard(exercise: ExerciseResult) -> unittest.TestCase:
    def test(self: unittest.TestCase, set_leaderboard_value: Any) -> None:
        set_leaderboard_value(exercise.reached)

    return _case(decorators.leaderboard(exercise.name)(test))


def _case(method: Any) -> unittest.TestCase:
    case: unittest.TestCase = type("Outcome", (unittest.TestCase,), {"test": method})("test")
    return case


def _summary(result: HomeworkResult) -> str:
    """Always public, so it must not let the hidden questions be worked out."""
    shown = [exercise for exercise in result.exercises if not exercise.hidden]
    subtotal = text.points(sum(e.score for e in shown), sum(e.worth for e in shown))
    lines = [result.name, text.preamble(result), f"Coding exercises: {subtotal}"]
    for hidden in (exercise for exercise in result.exercises if exercise.hidden):
        lines.append("The questions are shown after the due date.")
        lines.append(text.clean(hidden.unanswered.strip()))
        if written := hidden.answers.keys() - {check.name for check in hidden.checks}:
            lines.append(f"Staff mark these by hand: {', '.join(sorted(written))}")
    if any(exercise.grader_fault for exercise in result.exercises):
        lines.append(text.GRADER_FAULT)
    return "\n".join(lines).strip()


def results_json(
    results: Sequence[HomeworkResult], amend: Callable[[dict[str, Any]], None] = lambda data: None
) -> str:
    """`amend` may change the finished record in place."""

    def finish(data: dict[str, Any]) -> None:
        data["score"] = round(sum(result.score for result in results), 4)
        data["execution_time"] = round(sum(result.seconds for result in results), 2)
        data["output"] = "\n\n".join(map(_summary, results))[:MAX_TEXT]
        data["output_format"], data["test_output_format"] = "text", "html"
        for test, exercise in zip(data["tests"], exercises.values(), strict=True):
            test["output_format"] = "html"
            if exercise.optional:  # 0 of 0 would always look passed
                test["status"] = "passed" if exercise.passed else "failed"
            test["extra_data"] = {"mistakes": exercise.names, "lines": exercise.lines}
            if exercise.names:
                test["extra_data"]["mistake"] = exercise.names[0]
        data["extra_data"] = {"stamp": results[0].stamp if results else {}}
        amend(data)

    exercises = {
        f"{first}.{second}": exercise
        for first, result in enumerate(results, 1)
        for second, exercise in enumerate(sorted(result.exercises, key=lambda e: e.optional), 1)
        if exercise.worth or (exercise.optional and exercise.started)
    }
    outputs = [_stand_in(exercise, number) for number, exercise in exercises.items()]
    outputs += [_on_leaderboard(one) for one in exercises.values() if one.reached is not None]
    stream = io.StringIO()
    runner = JSONTestRunner(
        stream, visibility="visible", stdout_visibility="hidden", post_processor=finish
    )
    runner.run(unittest.TestSuite(outputs))
    return json.dumps(json.loads(stream.getvalue()), allow_nan=False, indent=1)
