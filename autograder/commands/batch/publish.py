"""Once a class is graded: settle each grade, write every file, and say what is left to do."""

from __future__ import annotations

import json
from collections import Counter
from typing import NamedTuple

from autograder.commands.batch import by_hand, sheets
from autograder.commands.batch.comparing import compare
from autograder.commands.batch.gradebook import Gradebook
from autograder.commands.batch.handing_back import write_reports
from autograder.commands.batch.outputs import Outputs
from autograder.commands.batch.roster import CANVAS, GRADESCOPE, MOODLE, PLAIN
from autograder.commands.batch.sheets import Graded
from autograder.commands.batch.summary import changed, summary_html
from autograder.commands.batch.totals import final
from autograder.model.homework import Homework
from autograder.model.saving import save
from autograder.report.text import clean
from autograder.scoring.policy import POLICY, Policy, is_among

NO_WORKSHEET = (
    "A Moodle download does not tell a participant's number from a group's, so no Identifier is "
    "written. For a file to import, add --gradebook with the assignment's grading worksheet."
)


class Class(NamedTuple):
    kind: str
    homework: Homework
    policy: Policy
    graded: Graded  # before any adjustment
    book: Gradebook | None
    earlier: list[str]
    warnings: list[str]
    reused: int


def publish(given: Class, outputs: Outputs) -> int:
    """The exit status: 1 if someone who handed in work has no grade, or no id to import it by."""
    kind, homework, policy, raw, book, *_ = given
    marks, out_of = by_hand.marks(outputs, homework, raw), policy.out_of(homework)
    graded = [(entry, final(entry, outcome, homework, policy, marks)) for entry, outcome in raw]
    statuses = Counter(outcome.status for _, outcome in graded)
    counts = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
    reused = f" {given.reused} kept from an earlier run." if given.reused else ""
    print(f"{homework.name}: {counts}.{reused}")
    if differ := sum(changed(*pair) for pair in graded):
        print(f"Scores that differ from Gradescope's: {differ}.")
    _write_sheets(given._replace(graded=graded), outputs, out_of)
    reports = write_reports(outputs, graded, out_of)
    pairs, remarks = compare(outputs, homework, graded, given.earlier), _remarks(given)
    warnings = [*given.warnings, *remarks]
    save(outputs.html, summary_html(homework, graded, warnings, outputs, reports, pairs))
    platform = book.kind if book else CANVAS if kind == CANVAS else ""
    written = {
        "Grades": f"{outputs.csv} (for {platform})" if platform else outputs.csv,
        "Details": platform and outputs.details,
        "Summary": outputs.html,
        "Reports": outputs.reports,
        "Feedback": any(entry.feedback for entry, _ in graded) and outputs.beside("feedback.zip"),
        "To mark": marks and f"{outputs.written}. Fill in Mark, and run this again.",
        "Similar": pairs and f"{outputs.similar} ({len(pairs)} pair(s))",
        "Kept": _write_floors(given._replace(graded=graded), outputs),
    }
    lines = [f"{what + ':':<10}{where}" for what, where in written.items() if where]
    print(*lines, *map(clean, remarks), sep="\n")
    lacking = [
        entry.label
        for entry, outcome in graded
        if not entry.is_stray
        if outcome.total is None
        or entry.is_unmatched
        or (kind == CANVAS and not entry.people[0].id)
    ]
    if lacking:
        print(
            clean(f"Left without a grade or an id, for the causes in the summary: {_some(lacking)}")
        )
    return int(bool(lacking))


def _some(names: list[str]) -> str:
    return "; ".join(names[:30]) + (f"; and {len(names) - 30} more" if len(names) > 30 else "")


def _write_sheets(given: Class, outputs: Outputs, out_of: float) -> None:
    kind, homework, _, graded, book, *_ = given
    before, (total, *_) = sheets.COLUMNS[kind]
    full = outputs.details if book or kind == CANVAS else outputs.csv
    name = next((title for title in before if title in ("Name", "Full name")), before[0])
    by_hand.write_keeping_edits(
        outputs, full, sheets.full_sheet(kind, homework, graded), ["Submission", name], total
    )
    if book:
        totals = {entry.label: outcome.total for entry, outcome in graded}
        text = book.filled({key: totals[entry.label] for key, entry in book.owners.items()}, out_of)
        by_hand.write_keeping_edits(
            outputs, outputs.csv, text, [book.titles[book.key]], book.titles[book.column]
        )
    elif kind == CANVAS:
        text = sheets.canvas_sheet(homework, graded, out_of)
        by_hand.write_keeping_edits(outputs, outputs.csv, text, ["ID"], homework.name)


def _remarks(given: Class) -> list[str]:
    book, names = given.book, {name for entry, _ in given.graded for name in entry.names}
    remarks = [NO_WORKSHEET] if given.kind == MOODLE and not book else []
    if unknown := sorted(one for one in given.policy.students if not is_among(one, names)):
        remarks.append(f"{POLICY} names students who are not in this download: {_some(unknown)}")
    if given.kind == PLAIN and given.policy.late_percent_per_day:
        remarks.append("These files have no times, so only those under handed_in can be late.")
    if book and (
        absent := [book.name_of(row) for row in book.students if row[book.key] not in book.owners]
    ):
        remarks.append(
            f"Nothing was found from these, so their grades are left as they were: {_some(absent)}"
        )
    return remarks


def _write_floors(given: Class, outputs: Outputs) -> str:
    """Gradescope does not tell a rerun what a submission scored before, so the policy must."""
    if not (given.kind == GRADESCOPE and given.policy.keep_higher_score):
        return ""
    lines = [
        f"{json.dumps(e.label)} = {e.old_score}\n"
        for e, _ in given.graded
        if e.old_score is not None
    ]
    save(outputs.beside("kept.toml"), "".join([f"[{given.homework.name}.at_least]\n", *lines]))
    return f"{outputs.beside('kept.toml')}. Add it to {POLICY} before a rerun on Gradescope."
