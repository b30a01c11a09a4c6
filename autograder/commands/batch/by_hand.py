"""What staff write into the output files: marks for written answers, and changed grades."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from autograder.commands.batch.outputs import Outputs
from autograder.commands.batch.sheets import Cell, Graded, as_csv, number_in, raw_csv, read_csv
from autograder.model.errors import Problem
from autograder.model.homework import WRITTEN, Homework
from autograder.model.saving import back_up, save
from autograder.model.seeds import fingerprint

TITLES = ["Question", "Answer", "Out of", "Mark", "Comment", "Submission", "Key"]
Marks = dict[tuple[str, str], tuple[float | None, str]]  # by submission and question


def marks(outputs: Outputs, homework: Homework, graded: Graded) -> Marks:
    """Bring the sheet of written answers up to date. A mark holds while its answer is the same."""
    questions = [one for one in homework.questions if one.kind == WRITTEN]
    if not questions:
        return {}
    given = {row["Key"]: row for row in _rows(outputs.written, TITLES)}
    found: Marks = {}
    rows: list[list[Cell]] = [list(TITLES)]
    for question in questions:
        for entry, outcome in graded:
            if answer := outcome.answers.get(question.name):
                key = f"k{fingerprint(entry.label, question.name, answer)}"
                most = homework.worth(question)
                old = given.pop(key, {"Mark": "", "Comment": ""})
                mark = number_in(old["Mark"])
                if old["Mark"].strip() and (mark is None or not 0 <= mark <= most):
                    raise Problem(
                        f"In {outputs.written}, the mark {old['Mark']!r} of {entry.label} "
                        f"is no number from 0 to {most:g}."
                    )
                found[entry.label, question.name] = mark, old["Comment"].removeprefix("'")
                rows.append([question.name, answer, most, mark, old["Comment"], entry.label, key])
    if any(row["Mark"] or row["Comment"] for row in given.values()):
        print(f"Some marked answers have changed. The old marks are in {_back_up(outputs.written)}")
    save(outputs.written, as_csv(rows))
    return found


def _rows(path: Path, needed: list[str]) -> Iterator[dict[str, str]]:
    titles, *rows = (path.exists() and read_csv(path.read_bytes())[0]) or [needed]
    if missing := [title for title in needed if title not in titles]:
        raise Problem(
            f"{path} has lost its column {missing[0]}. Put it back, or move the file away."
        )
    return (dict(zip(titles, row + [""] * len(titles), strict=False)) for row in rows)


def _back_up(path: Path) -> Path:
    return back_up(path, (path.with_suffix(f".edited-{number}.csv") for number in count(1)))


def write_keeping_edits(
    outputs: Outputs, path: Path, text: str, keys: list[str], grade: str
) -> None:
    """Write a sheet again. A grade that was changed by hand stays until it is emptied, and a copy
    of the edited file keeps any other change. `keys` are the titles that tell rows apart."""
    before = outputs.kept(f"sheet {path.name}")
    edits: dict[str, str] = before.get("edits", {})

    def grades(data: bytes) -> dict[str, str]:
        titles, *rows = read_csv(data)[0] or [[]]
        cells = (dict(zip(titles, row, strict=False)) for row in rows)
        return {repr([row.get(key) for key in keys]): row[grade] for row in cells if grade in row}

    if path.is_file() and (present := path.read_bytes()) != before.get("text", "").encode():
        print(f"{path} was changed by hand, or is not ours. It is kept as {_back_up(path)}")
        ours = grades(before.get("text", "").encode())
        for key, cell in grades(present).items():
            if key in ours and _value(cell) != _value(ours[key]):
                edits[key] = cell
    edits = {key: cell for key, cell in edits.items() if cell.strip()}
    if edits:
        (titles, *rows), delimiter = read_csv(text.encode())
        for row in rows:
            key = repr([row[titles.index(title)] for title in keys])
            row[titles.index(grade)] = edits.get(key, row[titles.index(grade)])
        text = raw_csv([titles, *rows], delimiter)
        print(f"{len(edits)} grade(s) changed by hand stay in {path}. Empty a cell to undo one.")
    save(path, text)
    outputs.keep(f"sheet {path.name}", {"text": text, "edits": edits})


def _value(cell: str) -> float | str:
    """A spreadsheet may write the same number in another way."""
    number = number_in(cell)
    return cell.strip() if number is None else round(number, 2)
