"""The grades as CSV: in full for a spreadsheet, and as Canvas imports them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence

from autograder.commands.batch.outcome import Outcome
from autograder.commands.batch.roster import CANVAS, GRADESCOPE, MOODLE, PLAIN, Entry
from autograder.model.homework import QUESTIONS, Homework
from autograder.report.text import clean

Graded = Sequence[tuple[Entry, Outcome]]
Cell = str | float | None
# The columns before and after the exercises. Moodle's importer insists on the date's column.
COLUMNS = {
    PLAIN: (["Name"], ["Total"]),
    GRADESCOPE: (["Name", "SID", "Email"], ["Total", "Gradescope score"]),
    CANVAS: (["Name", "ID"], ["Total", "Late"]),
    MOODLE: (["Identifier", "Full name"], ["Grade", "Last modified (grade)"]),
}


def worths(homework: Homework) -> dict[str, float]:
    points = {name: homework.worth(exercise) for name, exercise in homework.exercises.items()}
    questions = sum(map(homework.worth, homework.questions))
    return points | ({QUESTIONS: questions} if questions else {})


def full_sheet(kind: str, homework: Homework, graded: Graded) -> str:
    (before, after), exercises = COLUMNS[kind], list(worths(homework))
    ending = [*after, "Status", "Notes", "Submission", "File"]
    rows: list[list[Cell]] = [[*before, *exercises, *ending]]
    for entry, outcome in graded:
        for person in entry.people:
            cells: dict[str, Cell] = {
                **dict.fromkeys(["Name", "Full name"], person.name),
                **dict.fromkeys(["ID", "SID"], person.id),
                **dict.fromkeys(["Total", "Grade"], outcome.total),
                "Email": person.email,
                "Identifier": person.id and f"Participant {person.id}",
                "Gradescope score": entry.old_score,
                "Late": "late" * entry.late,
                "Status": outcome.status,
                "Notes": " ".join([*outcome.notes, *entry.notes]),
                "Submission": entry.label,
                "File": outcome.file,
            }
            scores = map(outcome.scores.get, exercises)
            rows.append([*map(cells.get, before), *scores, *map(cells.get, ending)])
    return _text(rows, quote_text=True)


def canvas_sheet(homework: Homework, graded: Graded) -> str:
    """Only the total, since Canvas makes an assignment of every further column."""
    rows: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", homework.name],
        ["Points Possible", "", "", "", "", homework.total],
    ]
    for entry, outcome in graded:
        name, number, _ = entry.people[0]
        if number.isdecimal():  # Canvas would take an id such as 8xQ2a for user 8
            rows.append([name, number, "", "", "", outcome.total])
    return _text(rows, quote_text=False)


def _inert(cell: Cell) -> Cell:
    """An apostrophe keeps text from running as a formula. In many countries, `;` starts a cell."""
    if not isinstance(cell, str):
        return cell
    return re.sub(r'(^|;)(?=[ "]*[-=+@])', r"\1'", clean(" ".join(cell.split())))


def _text(rows: list[list[Cell]], quote_text: bool) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC if quote_text else csv.QUOTE_MINIMAL)
    writer.writerows(map(_inert, row) for row in rows)
    return "\ufeff" + text.getvalue()  # by which Excel knows UTF-8
