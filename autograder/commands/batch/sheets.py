"""The grades as CSV: in full for a spreadsheet, and as Canvas imports them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence

from autograder.commands.batch.outcome import Outcome
from autograder.commands.batch.roster import BLACKBOARD, CANVAS, GRADESCOPE, MOODLE, PLAIN, Entry
from autograder.model.homework import QUESTIONS, WRITTEN, Homework
from autograder.report.text import clean

Graded = Sequence[tuple[Entry, Outcome]]
Cell = str | float | None
# The columns before and after the exercises. Moodle's importer insists on the date's column.
COLUMNS = {
    PLAIN: (["Name"], ["Total"]),
    GRADESCOPE: (["Name", "SID", "Email"], ["Total", "Gradescope score"]),
    CANVAS: (["Name", "ID"], ["Total", "Late"]),
    BLACKBOARD: (["Username"], ["Total"]),
    MOODLE: (["Identifier", "Full name"], ["Grade", "Last modified (grade)"]),
}


def worths(homework: Homework) -> dict[str, float]:
    points = {name: homework.worth(exercise) for name, exercise in homework.required.items()}
    written = {one.name: homework.worth(one) for one in homework.questions if one.kind == WRITTEN}
    others = [homework.worth(one) for one in homework.questions if one.kind != WRITTEN]
    return points | ({QUESTIONS: sum(others)} if others else {}) | written


def full_sheet(kind: str, homework: Homework, graded: Graded) -> str:
    (before, after), exercises = COLUMNS[kind], list(worths(homework))
    ending = [*after, "Status", "Notes", "Submission", "File", "Adjustments", "Graded with"]
    rows: list[list[Cell]] = [[*before, *exercises, *ending]]
    for entry, outcome in graded:
        for person in entry.people:
            cells: dict[str, Cell] = {
                **dict.fromkeys(["Name", "Full name"], person.name),
                **dict.fromkeys(["ID", "SID", "Username"], person.id),
                **dict.fromkeys(["Total", "Grade"], outcome.total),
                "Email": person.email,
                "Identifier": person.id,
                "Gradescope score": entry.old_score,
                "Late": "late" if entry.late else "",
                "Status": outcome.status,
                "Notes": " ".join([*outcome.notes, *entry.notes]),
                "Submission": entry.label,
                "File": outcome.file,
                "Adjustments": " ".join(outcome.reasons),
                "Graded with": ", ".join(map(" ".join, outcome.stamp.items())),
            }
            scores = map(outcome.scores.get, exercises)
            rows.append([*map(cells.get, before), *scores, *map(cells.get, ending)])
    return as_csv(rows, quote_text=True)


def canvas_sheet(homework: Homework, graded: Graded, out_of: float | None = None) -> str:
    """Only the total, since Canvas makes an assignment of every further column."""
    rows: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", homework.name],
        ["Points Possible", "", "", "", "", out_of or homework.total],
    ]
    for entry, outcome in graded:
        name, number, _ = entry.people[0]
        if number.isdecimal():  # Canvas would take an id such as 8xQ2a for user 8
            rows.append([name, number, "", "", "", outcome.total])
    return as_csv(rows, quote_text=False)


def _inert(cell: Cell) -> Cell:
    """An apostrophe keeps text from running as a formula. In many countries, `;` starts a cell."""
    if not isinstance(cell, str):
        return cell
    return re.sub(r'(^|;)(?=[ "]*[-=+@])', r"\1'", clean(" ".join(cell.split())))


def as_csv(rows: list[list[Cell]], quote_text: bool = True) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC if quote_text else csv.QUOTE_MINIMAL)
    writer.writerows(map(_inert, row) for row in rows)
    return "\ufeff" + text.getvalue()  # by which Excel knows UTF-8


def read_csv(data: bytes) -> tuple[list[list[str]], str]:
    """Its rows and its delimiter. A spreadsheet may have saved it with its own country's."""
    text = data.decode("utf-8-sig", errors="replace")
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    return [row for row in rows if any(cell.strip() for cell in row)], delimiter


def number_in(cell: str) -> float | None:
    found = re.fullmatch(r"-?\d*[.,]?\d+", cell.strip())
    return float(found[0].replace(",", ".")) if found else None


def raw_csv(rows: Sequence[Sequence[str]], delimiter: str) -> str:
    """For cells that come from a sheet, and go back as they were."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return "\ufeff" + text.getvalue()
