"""A result as plain text. Every state reads differently without colour."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace

from autograder.model.commands import MAKE
from autograder.model.results import FAIL, PASS, SERVER, WAIT, ExerciseResult, HomeworkResult

WIDTH = 80
GRADER_FAULT = (
    "This is not graded: the grader or its machine failed. That is our fault, not yours. Grade it "
    "again, and if that does not help, please show this to the course staff."
)
UNCONFINED = "This server could not confine the submission"


def clean(text: str) -> str:
    """Student text stays text: no control characters, and nothing that UTF-8 cannot hold."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e]", "?", text)


def points(score: float, worth: float) -> str:
    return f"{round(score, 2):g}/{round(worth, 2):g}"


def standing(exercise: ExerciseResult) -> str:
    """Its points, or that it has none; and the score that it reached, if it has one to beat."""
    worth = "optional" if exercise.optional else points(exercise.score, exercise.worth)
    return worth if exercise.reached is None else f"reached {exercise.reached:.6g}, {worth}"


def answered(questions: ExerciseResult) -> str:
    return f"{sum(map(bool, questions.answers.values()))} of {len(questions.answers)} answered"


def state(exercise: ExerciseResult) -> str:
    if exercise.grader_fault:
        return "error"
    if all(check.status == SERVER for check in exercise.checks):
        return SERVER
    if not exercise.started:
        return "todo"
    return PASS if exercise.passed else FAIL


def untouched(results: Sequence[HomeworkResult]) -> list[HomeworkResult]:
    """Among several homeworks, those that get only a line, to say that they are not started."""
    if len(results) < 2:
        return []
    return [
        result
        for result in results
        if not (result.problem or result.notes or any(one.started for one in result.exercises))
    ]


def waiting(exercise: ExerciseResult) -> str:
    """One sentence for all the checks that mean nothing until a failure is fixed."""
    count = sum(check.status == WAIT for check in exercise.checks)
    checks = "1 more check waits" if count == 1 else f"{count} more checks wait"
    return f"{checks} until this is fixed." if count else ""


def listed(result: HomeworkResult) -> list[ExerciseResult]:
    """All but the optional tasks that are not started, which share a line."""
    return [one for one in result.exercises if one.started or not one.optional]


def on_offer(result: HomeworkResult) -> str:
    names = [one.name for one in result.exercises if one.optional and not one.started]
    return f"Optional, for no points: {', '.join(names)}" if names else ""


def _paragraph(text: str, indent: int = 8) -> str:
    """Prose is wrapped; lines of code, which are indented or short, are left alone."""
    lines = [
        line
        if line.startswith(" ")
        else textwrap.fill(line, WIDTH - indent, break_long_words=False, break_on_hyphens=False)
        for line in text.strip("\n").split("\n")
    ]
    return textwrap.indent("\n".join(lines), " " * indent)


def _ends(printed: str, keep: int = 6) -> str:
    # A progress bar writes its line over and over. Only the last of those would be on the screen.
    lines = [line.rstrip("\r").rpartition("\r")[2] for line in printed.rstrip().split("\n")]
    if len(lines) > 2 * keep + 1:
        lines = [*lines[:keep], "...", *lines[-keep:]]
    return "\n".join(lines)


def causes(exercise: ExerciseResult) -> list[str]:
    blocks = [f"Likely cause: {mistake.name}.\n{mistake.text}" for mistake in exercise.mistakes]
    if exercise.blames:
        blocks.insert(0, f"It goes wrong through your {exercise.blames}. Fix that first.")
    elif exercise.suspects:
        others = " and ".join(exercise.suspects)
        blocks.append(f"It also calls your {others}, which fails too, so the cause may lie there.")
    return blocks


def about_spots(exercise: ExerciseResult, one: str, several: str) -> str:
    """How sure we are of the places, which are called `one` or `several`."""
    these = one if len(exercise.spots) == 1 else several
    if exercise.repaired:
        return f"A small change at {these} makes every check pass:"
    return f"Something is wrong at {these}, though that may not be all:"


def advice(exercise: ExerciseResult) -> str:
    """What is known of the cause, and of its place."""
    blocks = causes(exercise)
    if exercise.spots:
        lines = [about_spots(exercise, "this line", "each of these lines")]
        for spot in exercise.spots:
            lines += [
                f"  {spot.place}",
                f"    {spot.line} | {spot.code}",
                textwrap.fill(spot.idea, WIDTH - 8, initial_indent="  ", subsequent_indent="  "),
            ]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def edits(results: Sequence[HomeworkResult]) -> str:
    """The repairs themselves, which are for staff alone."""
    blocks = [
        f"{exercise.name}, {spot.place}\n{textwrap.indent(spot.edit, '  ')}"
        for result in results
        for exercise in result.exercises
        for spot in exercise.spots
        if spot.edit
    ]
    if not blocks:
        return ""
    return clean("\n".join(["For staff only, the edits that were found:", *blocks]))


def verdict(exercise: ExerciseResult) -> str:
    claim = next(check.claim for check in exercise.checks if check.status == FAIL)
    return clean(f"{exercise.name} fails: {claim} Looking for the cause...")


def body(exercise: ExerciseResult, printed: bool = False) -> str:
    """Each check that has a verdict on a line, with the details of the first failure."""
    if exercise.grader_fault:
        return _paragraph(f"{GRADER_FAULT}\n{exercise.grader_fault.splitlines()[-1]}", 2)
    if not exercise.started and not exercise.hidden:
        return "  not started"
    blocks, opened = [], False
    for check in (check for check in exercise.checks if check.status != WAIT):
        blocks.append(f"  {check.status:<5} {_paragraph(check.claim).lstrip()}")
        if exercise.hidden:
            if check.detail:
                blocks.append(_paragraph(check.detail) + "\n")
        elif check.status == FAIL and not opened:
            opened = True
            blocks.append("")
            blocks += [_paragraph(text) + "\n" for text in (check.detail, advice(exercise)) if text]
    if sentence := waiting(exercise):
        blocks.append(f"  {WAIT:<5} {sentence}")
    if exercise.basis and not exercise.optional:
        blocks += ["", _paragraph(f"Score: {exercise.basis}", 2)]
    if exercise.printed and (printed or not exercise.passed):
        blocks += ["", "  It printed:", textwrap.indent(_ends(exercise.printed), " " * 8)]
    return clean("\n".join(blocks).rstrip())


def _row(left: str, right: str) -> str:
    return clean(f"{left}  {right:>{max(WIDTH - len(left) - 2, 0)}}")


def _exercise(exercise: ExerciseResult, verbose: bool) -> str:
    score = standing(exercise)
    if exercise.grader_fault:
        return f"\n{_row(f'later {exercise.name}', 'not graded')}\n{body(exercise)}\n"
    if exercise.hidden and all(check.status == SERVER for check in exercise.checks):
        line = _row(f"later {exercise.name}", answered(exercise))
        if exercise.started and exercise.unanswered:
            line += "\n" + clean(_paragraph(exercise.unanswered))
        return line
    if not exercise.started:
        return _row(f"todo  {exercise.name}", f"not started  {score:>5}")
    line = _row(f"{'pass' if exercise.passed else 'FAIL'}  {exercise.name}", score)
    if exercise.passed and not verbose:
        return f"{line}\n{_paragraph(exercise.basis, 6)}".rstrip()
    where = f"\n      {clean(exercise.where)}" if exercise.where else ""
    return f"\n{line}{where}\n{body(exercise, verbose)}\n"


def preamble(result: HomeworkResult) -> str:
    """Which file was graded, or why none was, and anything else to know."""
    first = _paragraph(result.problem, 0) or f"Graded {result.file}"
    return clean("\n".join([first, *(_paragraph(f"Note: {note}", 0) for note in result.notes)]))


def only_on_the_server(result: HomeworkResult) -> str:
    later = [(e, check) for e in result.exercises for check in e.checks if check.status == SERVER]
    names = dict.fromkeys("the questions" if e.hidden else f"{e.name} ({c.name})" for e, c in later)
    worth = round(sum(check.worth for _, check in later), 2)
    start = "Gradescope also"
    if later:
        start = f"Only Gradescope grades {worth:g} more points, for {', '.join(names)}. It also"
    return (
        f"{start} runs the checks above on other random cases, with long exploring runs among them."
    )


def next_step(results: Sequence[HomeworkResult], watching: bool = False) -> str:
    exercises = [(result, exercise) for result in results for exercise in result.exercises]
    tasks = [one for _, one in exercises if one.optional and not one.passed]
    if required := [pair for pair in exercises if not pair[1].optional]:
        exercises = required
    if not all(result.is_graded for result in results):
        return "Next: grade again."
    if problem := next((result for result in results if result.problem), None):
        return f"Next: put right what is said under {problem.name}, and grade again."
    # Finish what was begun before beginning more.
    exercises.sort(key=lambda pair: pair[1].hidden or not pair[1].started)
    for result, exercise in exercises:
        if exercise.unanswered:
            return f"Next: fill in {exercise.name} in {clean(result.file)}"
        if not exercise.passed:
            return f"Next: {_work_on(exercise, watching)}"
    for name in (other for _, exercise in exercises for other in exercise.excused):
        return f"Next: fix {name}, which this rests on. Run: {MAKE} grade ONLY={name}"
    step = f"Next: {MAKE} {'submit' if results[0].whole else 'grade'}"
    if not tasks:
        return f"Everything here passes. {step}"
    task = min(tasks, key=lambda one: not one.started)
    passes = "Everything with points passes." if task.started else "Everything here passes."
    return f"{passes} {step}\nOptional: {_work_on(task, watching)}"


def _work_on(exercise: ExerciseResult, watching: bool) -> str:
    name = exercise.blames or exercise.name
    then = "save." if watching else f"run: {MAKE} grade ONLY={name}"
    return f"{'fix' if exercise.started else 'write'} {name}, then {then}"


def report(result: HomeworkResult) -> str:
    lines = [f"{result.name}: {result.title}", preamble(result), ""]
    lines += [_exercise(one, verbose=len(result.exercises) == 1) for one in listed(result)]
    lines.append(_paragraph(on_offer(result), 0))
    idle = "" if any(exercise.started for exercise in result.exercises) else "not started  "
    total = idle + points(result.score, result.worth) if result.is_graded else "not graded"
    if not result.exercises or not all(one.optional for one in result.exercises):
        lines += ["", _row(f"Total {result.name}", total)]
    if result.frozen and result.whole:
        lines.append(_paragraph(only_on_the_server(result), 0))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).rstrip()


def _one_line(result: HomeworkResult) -> str:
    return _row(f"todo  {result.name}", f"not started  {points(result.score, result.worth)}")


def reports(
    results: Sequence[HomeworkResult], show: Callable[[HomeworkResult], str] = report
) -> str:
    """Untouched homeworks come first, since it is the end that stays on the screen."""
    idle = untouched(results)
    blocks = ["\n".join(map(_one_line, idle)), *(show(one) for one in results if one not in idle)]
    return "\n\n\n".join(filter(None, blocks))


def brief(result: HomeworkResult, first: Sequence[str]) -> str:
    """To fit one screen: progress, then one failure, from among `first` if possible."""
    shown = [one for one in listed(result) if not one.hidden]
    failing = sorted(
        (one for one in shown if one.started and not one.passed),
        key=lambda one: (one.name not in first, one.optional),
    )
    groups = {
        "pass": [one for one in shown if one.passed],
        "todo": [one for one in shown if not one.started],
        "FAIL": failing[1:],
    }
    lines = [_row(f"Total {result.name}", points(result.score, result.worth))]
    if result.problem or result.notes:
        lines.append(preamble(result))
    for word, group in groups.items():
        if names := ", ".join(one.name for one in group):
            lines.append(f"{word}  {_paragraph(names, 6).lstrip()}")
    for one in failing[:1]:
        opened = [check for check in one.checks if check.status == FAIL][:1]
        lines.append(_row(f"FAIL  {one.name}  {one.where}", standing(one)))
        lines.append(body(replace(one, checks=opened, basis="")))
    return "\n".join(lines)
