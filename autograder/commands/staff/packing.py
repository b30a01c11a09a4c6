"""What goes into a homework's handout and into its Gradescope zip."""

from __future__ import annotations

import io
import json
import zipfile
from pathlib import Path

from autograder.commands.staff import pictures
from autograder.commands.staff.generate import student_files
from autograder.commands.staff.init import files_under
from autograder.commands.staff.moments import with_moments
from autograder.commands.staff.pages import make_page
from autograder.model.course import CLEAN_SHARED, KEY, PACKAGE, RELEASED, TEMPLATES, Course
from autograder.model.errors import Problem
from autograder.model.homework import Homework
from autograder.model.packages import IN_HANDOUT, ON_SERVER
from autograder.reference.bands import FOR_CHECKS, FOR_FIGURES
from autograder.reference.live.oracle import LiveOracle
from autograder.scoring.policy import POLICY
from autograder.source.dependencies import files_behind

Contents = dict[str, bytes]
RUNNABLE = ("setup.sh", "run_autograder")
STAFF_TEMPLATES = ["summary.html", "pair.html", "students.js", "handout.md", "handout.toml"]
STAFF_TEMPLATES += ["test_homework.py", *RUNNABLE]
# The parts of the grader that each zip does without.
NOT_ON_SERVER = ["commands/staff", "commands/batch"]
NOT_ON_SERVER += [f"templates/{name}" for name in STAFF_TEMPLATES]
NOT_IN_HANDOUT = [*NOT_ON_SERVER, "commands/server.py", "reference/live", "runner/confine.py"]


def zipped(contents: Contents) -> bytes:
    """The same contents always give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in sorted(contents.items()):
            entry = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            entry.create_system, entry.compress_type = 3, zipfile.ZIP_DEFLATED
            entry.external_attr = (0o100755 if name in RUNNABLE else 0o100644) << 16
            archive.writestr(entry, content)
    return data.getvalue()


def _template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")  # which also makes line ends LF


def _read(paths: list[Path], root: Path) -> Contents:
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _grader(without: list[str]) -> Contents:
    files = [
        path
        for path in files_under(PACKAGE)
        if not any(path.is_relative_to(PACKAGE / part) for part in without)
    ]
    return _read(files, PACKAGE.parent)


def _public(course: Course, homework: Homework) -> Contents:
    """Of assignments/, where staff may have left anything, only what the checks import."""
    imported = files_behind(course.root, homework.public_modules)
    if private := [module for module in imported if module.startswith("solutions")]:
        raise Problem(
            f"The checks or figures of {homework.name} import {private[0]}, which a handout must "
            "not hold. A check that needs the solution can take it as a second parameter."
        )
    pages = [homework.folder / name for name in (FOR_CHECKS, FOR_FIGURES)]
    wanted = [*imported.values(), *filter(Path.exists, pages), *files_under(course.root / "shared")]
    return _read(wanted, course.root) | {f"assignments/{RELEASED}": homework.name.encode()}


def _lines(packages: list[str]) -> bytes:
    return "".join(f"{name}\n" for name in dict.fromkeys(packages)).encode()


def gradescope_zip(course: Course, homework: Homework) -> bytes:
    course.secret()
    owners = [homework, *homework.origins]
    modules = [
        f"solutions.{one.name}.{name}" for one in owners for name in (one.module, "mistakes")
    ]
    private = [*course.solutions.glob("*.py"), *files_under(course.solutions / homework.name)]
    private += filter(Path.exists, [course.root / POLICY])
    private += files_behind(course.root, modules).values()
    return zipped(
        _public(course, homework)
        | _grader(NOT_ON_SERVER)
        | _read([*private, course.secret_file], course.root)
        | {name: _template(name).encode() for name in RUNNABLE}
        | {"requirements.txt": _lines(ON_SERVER + homework.packages)}
    )


def handout_zip(course: Course, oracle: LiveOracle, key: bytes) -> bytes:
    homework = oracle.homework
    here = f"assignments/{homework.name}"
    readme = _template("handout.md").format(
        title=homework.title,
        name=homework.name,
        module=homework.module,
        first=next(iter(homework.exercises)),
    )
    packages = sorted({*IN_HANDOUT, *homework.packages})
    makefile = (course.root / "Makefile").read_text(encoding="utf-8").split("\n# For staff")[0]
    page = make_page(homework, for_students=True)
    texts = {f"{here}/{name}": text for name, text in student_files(oracle).items()} | {
        "README.md": readme,
        f"{here}/README.md": page,
        "Makefile": makefile,
        "pyproject.toml": _template("handout.toml").format(dependencies=json.dumps(packages)),
        "tests/test_homework.py": _template("test_homework.py"),
        ".gitignore": ".venv/\n__pycache__/\n",
    }
    contents = _public(course, homework) | {name: text.encode() for name, text in texts.items()}
    contents |= _grader(NOT_IN_HANDOUT) | _read([course.root / "make.bat"], course.root)
    contents |= _read(pictures.shown_in(homework, page), course.root)
    shared = _read(list(files_under(course.root / "shared")), course.root)
    contents[CLEAN_SHARED.relative_to(PACKAGE.parent).as_posix()] = zipped(shared)
    key = with_moments(oracle, key)
    contents |= {f"{here}/{KEY}": key, "requirements.txt": _lines(packages)}
    return zipped({f"{homework.name}/{name}": content for name, content in contents.items()})
