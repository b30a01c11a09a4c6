"""Fill in the teacher's own export: a Canvas gradebook, or a Moodle grading worksheet."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from autograder.commands.batch.roster import CANVAS, GRADESCOPE, MOODLE, Entry, Person
from autograder.commands.batch.sheets import number_in, raw_csv, read_csv
from autograder.model.errors import Problem
from autograder.model.homework import Homework

CANVAS_IDS = ["ID", "SIS User ID", "SIS Login ID", "Integration ID"]


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


class Gradebook:
    """Moodle translates its titles, so its columns are found by what they hold."""

    def __init__(self, path: Path) -> None:
        rows, self.delimiter = read_csv(path.read_bytes())
        self.titles, *self.rows = [[cell.strip() for cell in row] for row in rows] or [[]]
        self.rows = [row + [""] * (len(self.titles) - len(row)) for row in self.rows]
        self.kind = CANVAS if self.titles[1:2] == ["ID"] else MOODLE
        is_worksheet = self.rows and all(re.fullmatch(r"\D+\d+", row[0]) for row in self.rows)
        if self.kind == MOODLE and not is_worksheet:
            raise Problem(
                f"{path} is not a Canvas gradebook or Moodle grading worksheet, as CSV in UTF-8."
            )
        self.key = int(self.kind == CANVAS)  # the column of the ids
        self.students = [row for row in self.rows if row[self.key]]
        self.owners: dict[str, Entry] = {}  # by id
        self.column, self.most = 0, ""  # the one to fill in, and its maximum as written

    @property
    def ids(self) -> set[str]:
        return {row[self.key] for row in self.students}

    def name_of(self, row: list[str]) -> str:
        return row[1 - self.key]

    def match(self, kind: str, entries: list[Entry]) -> None:
        """Find each submission's rows. A group in Moodle gets its members."""
        found = [(entry, row) for entry in entries for row in self._rows_of(kind, entry)]
        claims = Counter(row[self.key] for _, row in found)
        self.owners = {row[self.key]: entry for entry, row in found if claims[row[self.key]] == 1}
        people: dict[str, list[Person]] = {}
        for row in self.students:
            if entry := self.owners.get(row[self.key]):
                email = next((cell for cell in row if re.fullmatch(r"\S+@\S+", cell)), "")
                person = Person(self.name_of(row), row[self.key], email)
                people.setdefault(entry.label, []).append(person)
        for entry in entries:
            own = people.get(entry.label, [])
            if len(own) < len(entry.people) and not entry.is_stray:
                entry.notes.append(
                    "The gradebook has no one sure row for this, so it is left out there."
                )
                entry.is_unmatched = True
            elif kind == self.kind:
                entry.people = own or entry.people

    def _rows_of(self, kind: str, entry: Entry) -> list[list[str]]:
        if kind == self.kind == MOODLE:
            who, _, number = entry.label.rpartition("_")
            own = [row for row in self.students if re.sub(r"\D", "", row[0]) == number]
            # Under blind marking, the download has the word "Participant" in place of a name.
            name = _plain(who)
            named = [row for row in own if name in (_plain(row[1]), _plain(row[0])[: -len(number)])]
            return named or [row for row in self.students if name in map(_plain, row[2:6])]
        if kind == self.kind:
            places = [1]
        elif self.kind == MOODLE:
            places = list(range(len(self.titles)))
        else:
            places = [i for i, title in enumerate(self.titles) if title in CANVAS_IDS[1:]]
        rows = []
        for person in entry.people:
            name = "" if kind in (CANVAS, GRADESCOPE) else person.name
            known = {person.id, person.email, name} - {""}
            own = [row for row in self.students if any(row[i] in known for i in places)]
            if len(own) == 1:
                rows += own
        return rows

    def choose_column(self, homework: Homework, wanted: str | None) -> None:
        usual = [homework.name, homework.title, homework.name.split("_")[0], "Grade"]
        names = [wanted] if wanted else usual
        titles = [_plain(re.sub(r" \(\d+\)$", "", title)) for title in self.titles]
        found = [i for i, title in enumerate(titles) if title in map(_plain, names)]
        found += [i for i, title in enumerate(self.titles) if title == wanted and i not in found]
        if not found and self.kind == MOODLE and not wanted:  # it stands before the maximum grade
            columns = [{row[i] for row in self.rows} for i in range(len(self.titles))]
            fixed = [i for i, cells in enumerate(columns) if len(cells) == 1 and number_in(*cells)]
            found = [i - 1 for i in fixed[-1:]]
        if len(found) != 1:
            raise Problem(
                "Say which column of the gradebook to fill in, with --column. It has: "
                + ", ".join(self.titles)
            )
        (self.column,) = found
        if self.kind == MOODLE:
            maxima = ["".join(row[self.column + 1 : self.column + 2]) for row in self.rows]
        else:
            maxima = [row[self.column] for row in self.rows if not row[self.key]]
        self.most = next((cell for cell in maxima if number_in(cell) is not None), "")
        if any(maxima) and not self.most:
            raise Problem(
                f"The maximum of {self.titles[self.column]} in the gradebook is {max(maxima)!r}, "
                "which is no plain number. Grades cannot be scaled to it."
            )

    def filled(self, totals: Mapping[str, float | None], out_of: float) -> str:
        """With the totals, by id. For Canvas, without the other assignments, which may be stale."""
        column, rows = self.column, [list(row) for row in self.rows]
        most = self.most
        for row in rows:
            if (total := totals.get(row[self.key])) is not None:
                points = total / out_of * (number_in(most) or out_of)
                if self.kind == MOODLE:  # which skips a grade above its maximum
                    points = min(points, number_in(most) or points)
                row[column] = f"{round(points, 2):g}".replace(".", "," if "," in most else ".")
        kept = [
            i
            for i, title in enumerate(self.titles)
            if self.kind == MOODLE or i in (0, column) or title in (*CANVAS_IDS, "Section")
        ]
        return raw_csv([[row[i] for i in kept] for row in (self.titles, *rows)], self.delimiter)
