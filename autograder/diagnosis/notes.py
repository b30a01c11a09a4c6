"""What went wrong outside the exercises, where it may matter."""

from __future__ import annotations

from autograder.model.results import HomeworkResult
from autograder.submission.plan import Submission, filename

RESEEDS = (
    "{} seeds a generator with a constant, so the same numbers come again and again. Draw from "
    "`rng` as it is given."
)


def notes_on(
    submission: Submission, problems: dict[tuple[str, int], str], result: HomeworkResult
) -> list[str]:
    """`problems` are the errors of top-level statements, by file and line."""
    told = "".join(check.detail for exercise in result.exercises for check in exercise.checks)
    notes = [
        f"This was left out, since Python cannot read it: {unit.place(broken.line)}\n"
        f"{broken.message}"
        for unit in submission.units.values()
        for broken in unit.broken
        if broken.message not in told
    ]
    # The questions always count as failing here, or a note would give away that they are right.
    failing = [
        one.name for one in result.exercises if one.hidden or (one.started and not one.passed)
    ]
    suspects = {statement for name in failing for statement in submission.behind(name)}
    for code in submission.codes:
        for statement in code.statements:
            line = statement.node.lineno
            problem = problems.get((filename(statement.unit), line))
            if problem and (statement.is_import or statement in suspects or "left out" in problem):
                notes.append(f"{statement.unit.place(line)}: {problem}")
    if any(one.seedings for code in submission.codes for one in code.statements):
        harmless = [one.name for one in result.exercises if one.passed and not one.hidden]
        found = filter(None, map(submission.constant_seeding, harmless))
        places = dict.fromkeys(unit.place(line) for unit, line in found)
        notes += [f"{RESEEDS.format(place)} It costs nothing here." for place in places]
    return notes[:10]
