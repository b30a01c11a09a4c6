"""`rlgrade release`: verify, pack each homework's two zips, grade from them, and write them."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.commands.staff.audit import Audit, audit
from autograder.commands.staff.generate import staff_course
from autograder.commands.staff.packing import Contents, gradescope_zip, handout_zip, zipped
from autograder.commands.staff.pool import each, oracle_of
from autograder.commands.staff.rehearse import rehearse
from autograder.commands.staff.verify import judge, verify
from autograder.model.course import KEY, Course
from autograder.model.errors import Problem
from autograder.model.homework import Homework
from autograder.model.seeds import generator
from autograder.reference.live.freeze import freeze
from autograder.reference.stamps import record_release
from autograder.scoring.policy import read_policy


def frozen(root: Path, homework: str, name: str) -> tuple[Contents, Audit]:
    """One exercise's part of the key, and its audit. Fixed cases can miss a mistake that fresh
    ones would catch, so they are drawn again until they catch them all."""
    oracle = oracle_of(root, homework)
    for attempt in range(3):
        files = freeze(oracle, oracle.homework.exercises[name], generator("handout", name, attempt))
        contents = {path: text.encode() for path, text in files.items()}
        with TemporaryDirectory() as folder:
            Path(folder, KEY).write_bytes(zipped(contents))
            found = audit(root, homework, name, range(1), Path(folder, KEY))
        if not found.faults:
            break
    return contents, found


def answer_keys(course: Course, homeworks: list[Homework]) -> dict[str, bytes]:
    names = [(homework.name, name) for homework in homeworks for name in homework.exercises]
    made = dict(
        zip(names, each(frozen, [(course.root, *one) for one in names], "freezing"), strict=True)
    )
    keys = {}
    for homework in homeworks:
        parts = {name: made[homework.name, name] for name in homework.exercises}
        if faults := judge({name: found for name, (_, found) in parts.items()}):
            raise Problem(f"The handout of {homework.name} fails its audit:\n" + "\n".join(faults))
        keys[homework.name] = zipped(
            {k: v for files, _ in parts.values() for k, v in files.items()}
        )
    return keys


def main(arguments: Namespace) -> int:
    course, oracles = staff_course(arguments.homework)
    for oracle in oracles:
        read_policy(course.root, oracle.homework)  # a mistake in it is found now, not on the server
    if not verify(course, oracles, seeds=1):
        raise Problem("Nothing was released, because the course does not pass its audit.")
    keys = answer_keys(course, [oracle.homework for oracle in oracles])
    zips = {
        (oracle.homework.name, kind): data
        for oracle in oracles
        for kind, data in (
            ("handout", handout_zip(course, oracle, keys[oracle.homework.name])),
            ("gradescope", gradescope_zip(course, oracle.homework)),
        )
    }
    tasks = [(course.root, *which, data) for which, data in zips.items()]
    if faults := [fault for found in each(rehearse, tasks, "rehearsing") for fault in found]:
        raise Problem("Nothing was released, because a zip misgrades:\n" + "\n".join(faults))
    print("pass  from each zip, the solution scores in full, the stubs 0, and wrong code less")
    arguments.out.mkdir(parents=True, exist_ok=True)
    for (name, kind), data in zips.items():
        path = arguments.out / f"{name}-{kind}.zip"
        path.write_bytes(data)
        use = "give this to students" if kind == "handout" else "private: upload it to Gradescope"
        print(f"wrote  {path}  ({use})")
    for oracle in oracles:
        record_release(course, oracle.homework)
    print(
        f"Keep a copy of {course.secret_file.relative_to(course.root)}: a regrade needs it, and "
        "git ignores it."
    )
    return 0
