"""How many mechanical mutants of the references lose points? Every survivor is listed."""

from __future__ import annotations

import ast
import difflib
import re
import warnings
from collections import Counter
from pathlib import Path

from autograder.commands.staff.audit import SameCases
from autograder.commands.staff.pool import each, oracle_of
from autograder.judge.exam import Exam
from autograder.model.course import Course
from autograder.model.results import FAIL
from autograder.reference.live.program import Program
from autograder.source.fragments import tidy
from benchmarks.equivalent import REASONS
from benchmarks.mutate import mutants


def _survivors(root: Path, homework: str, name: str) -> tuple[int, list[str]]:
    warnings.simplefilter("ignore")
    oracle = SameCases(oracle_of(root, homework).homework)
    exercise = oracle.homework.exercises[name]
    reference = oracle.program(exercise)
    code = tidy(reference.source)
    original, sources = ast.unparse(ast.parse(code)), mutants(code)

    def survives(source: str) -> bool:
        exam = Exam(
            oracle.homework, exercise, Program(name, source, reference.modules), oracle, "mutants"
        )
        return all(exam.run(check).status != FAIL for check in exercise.in_order())

    return len(sources), [_change(original, source) for source in sources if survives(source)]


def _change(old: str, new: str) -> str:
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=0))[2:]
    changed = [(line[0], line[1:].strip()) for line in lines if line[0] != "@"]
    if len({text for _, text in changed}) == 1 and len(changed) == 2:
        return f"moved only: {changed[0][1]}"
    return "  ".join(f"{sign} {text}" for sign, text in changed)


def main() -> None:
    course = Course.find()
    tasks = [(course.root, h.name, name) for h in course.homeworks() for name in h.required]
    total, kinds = 0, Counter[bool]()
    for (_, _, name), (count, survivors) in zip(
        tasks, each(_survivors, tasks, "mutants"), strict=True
    ):
        total += count
        for change in survivors:
            reason = next(
                (why for pattern, why in REASONS if re.search(pattern, f"{name}: {change}")), ""
            )
            kinds[bool(reason)] += 1
            print(f"{name}: {change}\n    {reason or 'NOT CAUGHT'}")
    wrong = total - kinds[True]
    print(
        f"{total} mutants; {kinds[True]} equivalent; {wrong - kinds[False]} of the other {wrong} "
        "caught"
    )
