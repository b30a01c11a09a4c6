"""A report for each student, and the zip in which Canvas or Moodle takes them back."""

from __future__ import annotations

import html
import re
import zipfile
from pathlib import Path

from autograder.commands.batch.outcome import Outcome
from autograder.commands.batch.outputs import Outputs
from autograder.commands.batch.sheets import Graded
from autograder.model.saving import save
from autograder.report.text import clean, points

PLACE = "<!-- grade -->"
BARE = f'<!doctype html><meta charset="utf-8"><title>Not graded</title>{PLACE}'


def file_name(text: str, taken: set[str]) -> str:
    """One that is safe on every system, and differs from the others in more than letter case."""
    name = stem = re.sub(r"[^\w-]+", "_", text)[:60].strip("_-") or "student"
    while name.casefold() in taken:
        name = f"{stem}-{len(taken)}" if name == stem else f"{name}_"
    taken.add(name.casefold())
    return f"{name}.html"


def clear(folder: Path, keep: set[str]) -> None:
    """Pages of an earlier run must not pass for this one's."""
    for path in folder.glob("*.html"):
        if path.name not in keep:
            path.unlink()


def _grade(outcome: Outcome, out_of: float, has_page: bool) -> str:
    head = (
        f"No grade yet ({outcome.status})."
        if outcome.total is None
        else f"Your grade is {points(outcome.total, out_of)}."
    )
    lines = [*outcome.reasons, *([] if has_page else outcome.notes)]
    if outcome.reasons:
        lines.append("The other points on this page are before these adjustments.")
    rest = "".join(f"\n{html.escape(clean(one))}" for one in lines)
    return f'<p class="hint"><b>{head}</b>{rest}</p>'


def write_reports(outputs: Outputs, graded: Graded, out_of: float) -> dict[str, str]:
    """Returns the name of each submission's report."""
    names, taken, written = {}, set[str](), set[str]()
    archive = None
    if any(entry.feedback for entry, _ in graded):
        archive = zipfile.ZipFile(outputs.beside("feedback.zip"), "w", zipfile.ZIP_DEFLATED)
    for entry, outcome in graded:
        page = outputs.kept(entry.label).get("page") if outcome.stamp else None
        page = (page or BARE).replace(PLACE, _grade(outcome, out_of, bool(page)), 1)
        for person in reversed(entry.people):
            names[entry.label] = file_name(f"{person.name} {person.id}", taken)
            save(outputs.reports / names[entry.label], page)
            written.add(names[entry.label])
        if archive and entry.feedback:
            archive.writestr(entry.feedback, page)
    if archive:
        archive.close()
    clear(outputs.reports, written)
    return names
