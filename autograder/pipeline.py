"""The straight line from an upload to a result: find, load, examine, explain."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable, Collection
from typing import NamedTuple

from autograder.diagnosis.notes import notes_on
from autograder.judge.exam import Exam, blank_checks
from autograder.judge.questions import QUESTIONS, grade_questions
from autograder.model.calls import NOT_STARTED, Runner
from autograder.model.course import Course, Problem
from autograder.model.homework import Exercise, Homework
from autograder.model.results import ExerciseResult, HomeworkResult
from autograder.reference.oracle import Oracle
from autograder.runner.process import Process
from autograder.runner.remote import Sandbox, Worker
from autograder.submission.files import Refused
from autograder.submission.find import Upload, find
from autograder.submission.plan import Submission


def oracle_for(course: Course, homework: Homework) -> Oracle:
    if course.has_solutions:
        from autograder.reference.live.oracle import LiveOracle

        return LiveOracle(homework)
    from autograder.reference.frozen import FrozenOracle

    return FrozenOracle(homework)


def submission_in(upload: Upload, homework: Homework) -> tuple[Submission, list[str]]:
    """Raises `Refused`, with the cause, if there is nothing that can be graded."""
    main, notes = find(upload, homework)
    return Submission(upload, main, homework), notes


class Options(NamedTuple):
    only: Collection[str] = ()
    seed: int | None = None  # in place of the secret and the code
    progress: Callable[[str], None] = lambda exercise: None
    spare: Process | None = None


def grade(
    course: Course,
    homework: Homework,
    open_upload: Callable[[], Upload],
    sandbox: Sandbox,
    options: Options = Options(),  # noqa: B008
    oracle: Oracle | None = None,
) -> HomeworkResult:
    started = time.monotonic()
    oracle = oracle or oracle_for(course, homework)
    result = HomeworkResult(
        homework.name, homework.title, frozen=not oracle.live, whole=not options.only
    )
    exercises = [
        e for name, e in homework.exercises.items() if not options.only or name in options.only
    ]
    questions = homework.questions and (not options.only or QUESTIONS in options.only)
    try:
        submission, result.notes = submission_in(open_upload(), homework)
        result.file = submission.main.label
        seed = (
            f"{course.secret()} {submission.fingerprint()}"
            if options.seed is None
            else str(options.seed)
        )
        with Worker(submission, sandbox, options.spare) as worker:
            for exercise in exercises:
                options.progress(exercise.name)
                exam = Exam(homework, exercise, worker, oracle, seed)
                result.exercises.append(grade_exercise(exam, submission))
            if questions:
                result.exercises.append(grade_questions(homework, worker.answers(), oracle))
            _point_to_helpers(result, homework, submission, worker, oracle, seed)
            result.notes += notes_on(submission, worker.problems, result)
    except Refused as refusal:
        result.problem = str(refusal)
        result.exercises = [
            ExerciseResult(exercise.name, blank_checks(homework, exercise), started=False)
            for exercise in exercises
        ]
        if questions:
            result.exercises.append(grade_questions(homework, {}, oracle))
    result.seconds = time.monotonic() - started
    return result


def grade_exercise(
    exam: Exam,
    submission: Submission | None = None,
    skip: tuple[str, ...] = (),
    explained: bool = True,
) -> ExerciseResult:
    result = ExerciseResult(exam.exercise.name, blank_checks(exam.homework, exam.exercise))
    definition = submission and submission.definition(result.name)
    if definition:
        result.where = definition.unit.place(definition.node.lineno)
    if submission and submission.is_untouched(result.name):
        result.started = False
        return result
    try:
        result.checks = exam.sit(skip)
        result.printed, result.timed_out = exam.runner.printed(), exam.timed_out
        if not definition and _only_raises_not_implemented(exam):
            result.started, result.checks = False, blank_checks(exam.homework, exam.exercise)
        elif not result.passed:
            from autograder.diagnosis.explain import give_feedback

            give_feedback(exam, result, submission, explained)
    except (Problem, Refused):
        raise
    except Exception:
        result.grader_fault = traceback.format_exc()
        exam.runner.restart()
    return result


def _only_raises_not_implemented(exam: Exam) -> bool:
    """How a stub shows itself where its source is not at hand, as in a kernel."""
    fault = exam.trials[0].reply.fault if exam.trials else None
    if exam.answered or not fault or fault.kind != NOT_STARTED:
        return False
    return not fault.frames or fault.frames[-1][2] == exam.exercise.name


def _point_to_helpers(
    result: HomeworkResult,
    homework: Homework,
    submission: Submission,
    runner: Runner,
    oracle: Oracle,
    seed: str,
) -> None:
    """Where a failing exercise calls another that fails, that one is to be fixed first."""
    known = {exercise.name: exercise for exercise in result.exercises}

    def fails(exercise: Exercise) -> bool:
        if exercise.name not in known:
            exam = Exam(homework, exercise, runner, oracle, seed)
            known[exercise.name] = grade_exercise(exam, submission)
        return not known[exercise.name].passed

    for graded in result.exercises:
        if graded.started and not graded.passed:
            used = {
                name for statement in submission.behind(graded.name) for name in statement.reads
            }
            helpers = [e for name, e in homework.exercises.items() if name in used - {graded.name}]
            graded.blames = next((helper.name for helper in helpers if fails(helper)), "")
