"""`rlgrade grade`."""

from __future__ import annotations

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
        from autograder.report import terminal, text

        job = Job(course, arguments, arguments.only)
        if arguments.watch:
            from autograder.commands.student.watch import watch

            return watch(job, spare)
        results = job.grade(arguments.seed, spare)
    terminal.show("\n\n\n".join(map(text.report, results)) + f"\n\n{text.next_step(results)}")
    if course.has_solutions and (edits := text.edits(results)):
        terminal.show(f"\n{edits}")
    if arguments.json:
        from autograder.report.gradescope import results_json

        save(arguments.json, results_json(results))
    if arguments.html:
        from autograder.report.html import results_html

        save(arguments.html, results_html(results))
    if not all(result.is_graded for result in results):
        return 2
    score, worth = sum(one.score for one in results), sum(one.worth for one in results)
    return int(
        arguments.fail_under is not None and 100 * score < arguments.fail_under * worth - 1e-6
    )
