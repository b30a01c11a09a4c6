"""`rlgrade grade`."""

from __future__ import annotations

import sys
from argparse import Namespace
from contextlib import closing

from autograder.model.course import Course
from autograder.model.saving import save
from autograder.runner.process import Process


def main(arguments: Namespace) -> int:
    course = Course.find()
    # The worker does its imports while we do ours, so these come after it has started.
    with closing(Process(course.root)) as spare:
        from autograder.commands.student.job import Job
        from autograder.model.results import without_answers
        from autograder.reference.stamps import warning_for
        from autograder.report import terminal, text

        job = Job(course, arguments, arguments.only)
        for homework in job.homeworks if arguments.seed is None else ():
            if warning := warning_for(course, homework):
                print(f"Note: {warning}", file=sys.stderr)
        if arguments.watch:
            from autograder.commands.student.watch import watch

            return watch(job, spare)
        results = job.grade(arguments.seed, spare)
    shown = results if arguments.answers else list(map(without_answers, results))
    terminal.show(f"{text.reports(shown)}\n\n{text.next_step(results)}")
    if course.has_solutions and (edits := text.edits(results)):
        terminal.show(f"\n{edits}")
    if arguments.json:
        from autograder.report.gradescope import results_json

        save(arguments.json, results_json(results))
    if arguments.html:
        from autograder.report.html import results_html

        save(arguments.html, results_html(shown))
    if not all(result.is_graded for result in results):
        return 2
    score, worth = sum(one.score for one in results), sum(one.worth for one in results)
    return int(
        arguments.fail_under is not None and 100 * score < arguments.fail_under * worth - 1e-6
    )
