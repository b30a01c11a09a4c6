"""`rlgrade generate`: everything under `assignments/` that is derived from something else."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Collection
from importlib import invalidate_caches
from pathlib import Path

from autograder.commands.staff import calibrate, forms, including, pictures, quoting
from autograder.commands.staff.notebooks import make_notebook
from autograder.commands.staff.pages import make_page
from autograder.commands.staff.stubs import make_stub
from autograder.model.course import Course
from autograder.model.errors import Problem
from autograder.model.saving import save
from autograder.model.seeds import fingerprint
from autograder.reference.live.oracle import LiveOracle

RECORD = "generated.json"  # what each stub was when last written, to tell whether it was edited


def staff_course(
    wanted: str | None, having: Collection[str] = ()
) -> tuple[Course, list[LiveOracle]]:
    course = Course.find()
    if not course.has_solutions:
        raise Problem("This command is for staff: it needs the course's solutions/ folder.")
    return course, [LiveOracle(homework) for homework in course.homeworks(wanted, having)]


def student_files(oracle: LiveOracle) -> dict[str, str]:
    """What a student starts from, by file name. Always made afresh, never read from disk."""
    homework = oracle.homework
    stub = make_stub(homework, oracle.source)
    return {
        f"{homework.module}.py": stub.text(),
        f"{homework.module}.ipynb": make_notebook(homework, stub),
    }


def _record(oracle: LiveOracle) -> dict[str, str]:
    path = oracle.homework.folder / RECORD
    record: dict[str, str] = json.loads(path.read_bytes()) if path.exists() else {}
    return record


def _on_disk(path: Path) -> str | None:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else None


def _teachers(oracle: LiveOracle) -> list[LiveOracle]:
    """The homeworks whose pages this one's lesson is made from."""
    return [*map(LiveOracle, oracle.homework.origins), oracle]


def outdated(oracle: LiveOracle) -> tuple[list[Path], list[Path]]:
    """The files that are stale, and the stubs that someone has edited."""
    due = [path for one in _teachers(oracle) for path in pictures.stale(one) + quoting.stale(one)]
    if due:  # the rest is made from these
        return due, []
    files, edited = _to_write(oracle)
    return list(files), edited


def _to_write(oracle: LiveOracle) -> tuple[dict[Path, str], list[Path]]:
    """The files to write, with their text; and the stubs that someone has edited."""
    folder, record = oracle.homework.folder, _record(oracle)
    wanted, edited = {folder / "README.md": make_page(oracle.homework)}, []
    for name, text in student_files(oracle).items():
        present = _on_disk(folder / name)
        if present in (None, text) or fingerprint(present) == record.get(name):
            wanted[folder / name], record[name] = text, fingerprint(text)
        else:
            edited.append(folder / name)
    wanted[folder / RECORD] = json.dumps(record, indent=1) + "\n"
    return {path: text for path, text in wanted.items() if _on_disk(path) != text}, edited


def main(arguments: Namespace) -> int:
    written: list[Path] = []
    course = Course.find()
    for homework in course.homeworks(arguments.homework) if course.has_solutions else ():
        if solution := including.outdated(homework):
            written.append(homework.solution_file)
            save(written[-1], solution)
    invalidate_caches()
    course, oracles = staff_course(arguments.homework)
    if faults := [f"{o.homework.name}: {one}" for o in oracles for one in forms.faults(course, o)]:
        raise Problem("Nothing was written.\n" + "\n".join(faults))
    if (matched := forms.record(course, oracles)) != _on_disk(course.solutions / forms.RECORD):
        written.append(course.solutions / forms.RECORD)
        save(written[-1], matched)
    for oracle in oracles:
        for one in _teachers(oracle):
            written += pictures.refresh(one) + quoting.refresh(one)
        files, edited = _to_write(oracle)
        for path, text in files.items():
            save(path, text)
        written += files
        for path in edited:
            print(
                f"kept   {path.relative_to(course.root)}: it has been edited. Delete it to get a "
                "new one."
            )
    written += calibrate.calibrate(oracles)
    for path in dict.fromkeys(written):
        print(f"wrote  {path.relative_to(course.root)}")
    print("Everything is up to date. Next: rlgrade verify")
    return 0
