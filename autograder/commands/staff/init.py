"""`rlgrade init`: a new course folder, as a copy of the one that came with this grader."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from autograder import __version__
from autograder.model.commands import MAKE, RLGRADE
from autograder.model.course import PACKAGE
from autograder.model.errors import Problem
from autograder.model.saving import save

PARTS = ["assignments", "solutions", "shared", "tests", "docs", "benchmarks"]
PARTS += ["Makefile", "make.bat", "README.md", "CHANGELOG.md", "pyproject.toml"]
PARTS += [".gitignore", "solutions/.gitignore"]
MANIFEST = ".rlgrade.json"  # what a course was given, by which `upgrade` tells what it changed


def files_under(path: Path) -> Iterator[Path]:
    """A course's own files: no caches, no secret, and not the copy that a wheel carries."""
    if path.is_file():
        yield path
        return
    for child in sorted(path.glob("*")):
        unwanted = (
            child.name.startswith((".", "__pycache__"))
            or child.suffix == ".secret"
            or child.name == "released.json"
        )
        if not unwanted and child != PACKAGE / "starter":
            yield from files_under(child)


def shipped() -> dict[str, Path]:
    """Every file of a new course, by its place there."""
    starter = PACKAGE / "starter" if (PACKAGE / "starter").exists() else PACKAGE.parent
    return {
        path.relative_to(root).as_posix(): path
        for root, parts in ((starter, PARTS), (PACKAGE.parent, [PACKAGE.name]))
        for part in parts
        for path in files_under(root / part)
    }


def digest(path: Path) -> str:
    """Git on Windows changes line ends, which is no change by the course."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]


def write_manifest(folder: Path) -> None:
    files = {name: digest(path) for name, path in shipped().items()}
    save(folder / MANIFEST, json.dumps({"version": __version__, "files": files}, indent=1) + "\n")


def main(arguments: Namespace) -> int:
    folder: Path = arguments.folder
    copies = {folder / name: path for name, path in shipped().items()}
    # A fresh repository often has these already. They stay as they are.
    usual = "README.md", "CHANGELOG.md", ".gitignore"
    kept = [path for name in usual if os.path.lexists(path := folder / name)]
    clashes = [path for path in copies if os.path.lexists(path) and path not in kept]
    if clashes:
        raise Problem(
            f"{clashes[0]} already exists, so nothing was written. Choose an empty folder."
        )
    for target, source in copies.items():
        if target not in kept:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    write_manifest(folder)
    for path in kept:
        print(f"Kept your {path}.")
    print(
        f"Made a course in {folder}. It holds the solutions, so keep it private.\n"
        f"Next: cd {folder}, then: {MAKE} setup; {RLGRADE} release"
    )
    return 0
