"""Is every catalogued mistake caught, and named, on each of 100 seeds?"""

from collections import Counter

from autograder.commands.staff.audit import audit
from autograder.commands.staff.pool import each
from autograder.model.course import Course

SEEDS, AT_A_TIME = 100, 25


def main() -> None:
    course = Course.find()
    for homework in course.homeworks():
        tasks = [
            (course.root, homework.name, name, range(first, first + AT_A_TIME))
            for name in homework.required
            for first in range(0, SEEDS, AT_A_TIME)
        ]
        audits = each(audit, tasks, homework.name)
        unnamed = Counter(
            f"{task[2]}: {form}"
            for task, one in zip(tasks, audits, strict=True)
            for form in one.unnamed
        )
        for task, one in zip(tasks, audits, strict=True):
            for fault in one.faults:
                print(f"{task[2]}: {fault}")
        for form, times in unnamed.most_common():
            print(f"{form} was not named on {times} seed(s)")
        tried, caught, named = (
            sum(getattr(one, key) for one in audits) for key in ("tried", "caught", "named")
        )
        print(
            f"{homework.name}: {tried // SEEDS} mistakes; of {tried} gradings, {caught} caught "
            f"and {named} named",
            flush=True,
        )
