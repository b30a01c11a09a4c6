"""The straight line from an upload to a result: find, load, judge, diagnose, score."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable, Collection
from typing import NamedTuple

from autograder.diagnosis.notes import notes_on
from autograder.judge.exam import Exam
from autograder.judge.questions import judge_questions
from autograder.model.calls import NOT_STARTED, Runner
from autograder.model.course import Course
from autograder.model.diagnosis import Diagnosis
from autograder.model.errors import Problem, Refused
from autograder.model.evidence import Evidence
from autograder.model.homework import QUESTIONS, Exercise, Homework
from autograder.model.results import FAIL, ExerciseResult, HomeworkResult
from autograder.reference.oracle import Oracle
from autograder.runner.process import Process
from autograder.runner.remote import RemoteRunner, Sandbox
from autograder.scoring.score import blank_checks, points_passed, score
from autograder.submission.find import Upload, find
from autograder.submission.plan import Submission

UNDECIDED = "The check {} has too many paths for replay to tell whether this code is right."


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
        with RemoteRunner(submission, sandbox, options.spare) as worker:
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
        evidence = exam.sit(skip)
        if not definition and _only_raises_not_implemented(result.name, evidence):
            result.started = False
            return result
        _record(result, exam, evidence, Diagnosis())  # which stands if the diagnosis breaks
        if evidence.failed:
            from autograder.diagnosis.diagnose import diagnose

            _record(result, exam, evidence, diagnose(exam, evidence, submission, explained))
        elif undecided := [one.check.name for one in evidence.findings if one.undecided]:
            result.grader_fault = UNDECIDED.format(undecided[0])
    except (Problem, Refused):
        raise
    except Exception:
        result.grader_fault = traceback.format_exc()
        exam.runner.restart()
    return result


def _record(result: ExerciseResult, exam: Exam, evidence: Evidence, found: Diagnosis) -> None:
    result.checks, result.score, result.basis = score(exam.homework, exam.exercise, evidence, found)
    result.printed = evidence.printed if found.printed is None else found.printed
    result.timed_out = evidence.timed_out
    if hint := found.habit or found.mistake:
        result.mistake, result.hint = hint.name, hint.text
    for check in [check for check in result.checks if check.status == FAIL][:1]:
        check.detail = found.detail


def grade_questions(homework: Homework, answers: dict[str, str], oracle: Oracle) -> ExerciseResult:
    result = judge_questions(homework, answers, oracle)
    result.score = points_passed(result.checks)
    return result


def _only_raises_not_implemented(name: str, evidence: Evidence) -> bool:
    """How a stub shows itself where its source is not at hand, as in a kernel."""
    fault = evidence.trials[0].reply.fault if evidence.trials else None
    if evidence.answered or not fault or fault.kind != NOT_STARTED:
        return False
    return not fault.frames or fault.frames[-1][2] == name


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
