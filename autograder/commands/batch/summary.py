"""The class page: the class at a glance, and the way to each student's report."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple
from urllib.parse import quote

from autograder.commands.batch.comparing import MOST_PAGES
from autograder.commands.batch.outcome import GRADED, TO_MARK, Outcome
from autograder.commands.batch.outputs import Outputs
from autograder.commands.batch.roster import Entry
from autograder.commands.batch.sheets import Graded, worths
from autograder.commands.batch.similar import Pair
from autograder.model.homework import WRITTEN, Homework
from autograder.report.html import render, script_and_hash
from autograder.scoring.policy import read_policy

CLOSE = 0.005  # scores are shown to two places


class Student(NamedTuple):
    name: str
    link: str
    entry: Entry
    outcome: Outcome

    @property
    def changed(self) -> bool:
        return changed(self.entry, self.outcome)


def changed(entry: Entry, outcome: Outcome) -> bool:
    old, new = entry.old_score, outcome.total
    return old is not None and new is not None and abs(old - new) > CLOSE


def summary_html(
    homework: Homework,
    graded: Graded,
    warnings: Sequence[str],
    outputs: Outputs,
    reports: Mapping[str, str],
    pairs: Sequence[Pair] = (),
) -> str:
    def link(path: Path) -> str:
        return "./" + quote(Path(os.path.relpath(path, outputs.html.parent)).as_posix())

    folder = link(outputs.reports)
    students = []
    for entry, outcome in graded:
        names = ", ".join(one.name for one in entry.people)
        students.append(Student(names, f"{folder}/{quote(reports[entry.label])}", entry, outcome))
    totals = [outcome.total for _, outcome in graded if outcome.total is not None]
    out_of = read_policy(homework.root, homework).out_of(homework)
    tenths = Counter(min(int(10 * total / (out_of or 1)), 9) for total in totals)
    for_all, adjusted = _adjustments(homework, graded)
    exercises = [
        {
            "name": name,
            "share": mean(scores) / worth,
            "full": sum(score > worth - CLOSE for score in scores),
            "zero": scores.count(0),
        }
        for name, worth in worths(homework).items()
        if (scores := [outcome.scores[name] for _, outcome in graded if name in outcome.scores])
    ]
    looks = [
        one
        for one in students
        if one.outcome.status != GRADED or one.outcome.notes or one.entry.notes or one.changed
    ]
    answers = [outcome.answers for _, outcome in graded if outcome.answers]
    questions = [
        (question, Counter(one.get(question.name) for one in answers).most_common(8))
        for question in homework.questions
        if question.kind != WRITTEN
    ]
    script, script_hash = script_and_hash("students.js")
    return render(
        "summary.html",
        homework=homework,
        out_of=out_of,
        for_all=for_all,
        adjusted=adjusted,
        warnings=warnings,
        students=students,
        graded=len(totals),
        averages={"mean": mean(totals), "median": median(totals)} if totals else {},
        tenths=[tenths[tenth] for tenth in range(10)],
        exercises=exercises,
        tasks=_tasks(students),
        mistakes=_mistakes(students),
        unnamed=_unnamed(students),
        questions=questions,
        looks=sorted(looks, key=_ungraded_first),
        pairs=pairs[:MOST_PAGES],
        pairs_link=link(outputs.pairs),
        script=script,
        script_hash=script_hash,
    )


def _ungraded_first(student: Student) -> tuple[bool, bool, str]:
    outcome = student.outcome
    return outcome.total is not None, outcome.status == GRADED, outcome.status


def _tasks(students: list[Student]) -> list[tuple[str, int, list[Student], float | None]]:
    """Each task with how many began it, who solved it, and the best score if it has one."""
    tries = defaultdict(list)
    for student in students:
        for name, passed, reached in student.outcome.tasks:
            tries[name].append((student, passed, reached))
    return [
        (
            name,
            len(own),
            [student for student, passed, _ in own if passed],
            max((reached for *_, reached in own if reached is not None), default=None),
        )
        for name, own in tries.items()
    ]


def _mistakes(students: list[Student]) -> list[tuple[str, str, Counter[str], list[Student]]]:
    """Each mistake with its hint, its count in each exercise, and who made it in any."""
    hints, places = {}, defaultdict[str, Counter[str]](Counter)
    who = defaultdict[str, dict[str, Student]](dict)
    for student in students:
        for exercise, name, hint in student.outcome.mistakes:
            hints[name], who[name][student.entry.label] = hint, student
            places[name][exercise] += 1
    names = sorted(who, key=lambda name: -len(who[name]))
    return [(name, hints[name], places[name], list(who[name].values())) for name in names]


def _adjustments(homework: Homework, graded: Graded) -> tuple[list[str], set[str]]:
    """The reasons that the whole class has, and the labels of those who have others too."""
    marks = tuple(f"{one.name}: " for one in homework.questions if one.kind == WRITTEN)
    reasons = {
        entry.label: [one for one in outcome.reasons if not one.startswith(marks)]
        for entry, outcome in graded
    }
    # The policy is not applied to the others, so they would leave nothing in common.
    usual = [
        reasons[entry.label]
        for entry, outcome in graded
        if outcome.status in (GRADED, TO_MARK) and not entry.over_limit
    ]
    for_all = [one for own in usual[:1] for one in own if all(one in other for other in usual)]
    return for_all, {label for label, own in reasons.items() if set(own) - set(for_all)}


def _unnamed(students: list[Student]) -> list[tuple[str, str, list[Student]]]:
    """Those whose code goes wrong alike, with the exercise and words for what it does."""
    words, who = {}, defaultdict(list)
    for student in students:
        for exercise, behaviour, text in student.outcome.unnamed:
            words[exercise, behaviour] = text
            who[exercise, behaviour].append(student)
    keys = sorted(who, key=lambda key: -len(who[key]))
    return [(key[0], words[key], who[key]) for key in keys[:50]]
