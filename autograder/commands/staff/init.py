"""`rlgrade init`: a new course folder, as a copy of the one that came with this grader."""

from __future__ import annotations

import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from autograder.model.course import PACKAGE, Course, Problem

PARTS = ["assignments", "solutions", "shared", "tests", "docs", "benchmarks"]
PARTS += ["Makefile", "README.md", "pyproject.toml", ".gitignore", "solutions/.gitignore"]


def files_under(path: Path) -> Iterator[Path]:
    """A course's own files: no caches, no secret, and not the copy that a wheel carries."""
    if path.is_file():
        yield path
        return
    for child in sorted(path.glob("*")):
        unwanted = child.name.startswith((".", "__pycache__")) or child.suffix == ".secret"
        if not unwanted and child != PACKAGE / "starter":
            yield from files_under(child)


def main(arguments: Namespace) -> int:
    folder: Path = arguments.folder
    starter = PACKAGE / "starter" if (PACKAGE / "starter").exists() else PACKAGE.parent
    if not Course(starter).has_solutions:
        raise Problem("This grader came in a handout, so it has no course to copy.")
    copies = {
        folder / path.relative_to(starter): path
        for part in PARTS
        for path in files_under(starter / part)
    }
    copies |= {folder / path.relative_to(PACKAGE.parent): path for path in files_under(PACKAGE)}
    # A fresh repository often has these two already. They stay as they are.
    kept = [path for name in ("README.md", ".gitignore") if os.path.lexists(path := folder / name)]
    clashes = [path for path in copies if os.path.lexists(path) and path not in kept]
    if clashes:
        raise Problem(
            f"{clashes[0]} already exists, so nothing was written. Choose an empty folder."
        )
    for target, source in copies.items():
        if target not in kept:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    for path in kept:
        print(f"Kept your {path}.")
    print(
        f"Made a course in {folder}. It holds the solutions, so keep it private.\n"
        f"Next: cd {folder}, then: make setup; .venv/bin/rlgrade release"
    )
    return 0
