"""`rlgrade release`: verify, then write each homework's handout and Gradescope zip."""

from __future__ import annotations

import io
import json
import re
import zipfile
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.commands.staff.audit import Audit, audit
from autograder.commands.staff.generate import staff_course, student_files
from autograder.commands.staff.init import files_under
from autograder.commands.staff.pool import each, oracle_of
from autograder.commands.staff.verify import judge, verify
from autograder.judge.exam import generator
from autograder.model.course import KEY, PACKAGE, TEMPLATES, Course, Problem
from autograder.model.homework import Homework
from autograder.reference.frozen import freeze
from autograder.reference.live.oracle import LiveOracle

Contents = dict[str, bytes]
RUNNABLE = ("setup.sh", "run_autograder")
# What the grader itself needs in each place, beside the packages that students may import.
ON_SERVER = [
    "numpy",
    "gymnasium",
    "matplotlib",
    "gradescope-utils",
    "nbformat",
    "psutil",
    "py-landlock",
    "pyseccomp",
]
IN_HANDOUT = [
    "numpy",
    "gymnasium",
    "matplotlib",
    "gradescope-utils",
    "nbformat",
    "psutil",
    "jinja2",
    "pytest",
    "rich",
    "watchfiles",
]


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


def _public(course: Course, homework: Homework) -> Contents:
    """Of assignments/, where staff may have left anything, only what the checks import."""
    wanted = [homework.folder / name for name in ("checks.py", "figures.py")]
    for path in wanted:
        source = path.read_text(encoding="utf-8") if path.exists() else ""
        for module, names in re.findall(
            r"(?m)^\s*(?:from|import) (assignments[\w.]*)(?: import (\([^)]*\)|.*))?", source
        ):
            base = course.root.joinpath(*module.split("."))
            near = [
                base.with_suffix(".py"),
                *(base / f"{name}.py" for name in re.findall(r"\w+", names)),
            ]
            wanted += [one for one in near if one.exists() and one not in wanted]
    wanted += [homework.folder / name for name in ("README.md", "bands.json", "figures.json")]
    wanted += files_under(course.root / "shared")
    public = _read([path for path in wanted if path.exists()], course.root)
    return public | _read(list(files_under(PACKAGE)), PACKAGE.parent)


def _lines(packages: list[str]) -> bytes:
    return "".join(f"{name}\n" for name in dict.fromkeys(packages)).encode()


def gradescope_zip(course: Course, homework: Homework) -> bytes:
    course.secret()
    private = [*course.solutions.glob("*.py"), *files_under(course.solutions / homework.name)]
    return zipped(
        _public(course, homework)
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
    texts = {f"{here}/{name}": text for name, text in student_files(oracle).items()} | {
        "README.md": readme,
        "Makefile": makefile,
        "pyproject.toml": _template("handout.toml").format(dependencies=json.dumps(packages)),
        "tests/test_homework.py": _template("test_homework.py"),
        ".gitignore": ".venv/\n__pycache__/\n",
    }
    contents = _public(course, homework) | {name: text.encode() for name, text in texts.items()}
    contents |= {f"{here}/{KEY}": key, "requirements.txt": _lines(packages)}
    return zipped({f"{homework.name}/{name}": content for name, content in contents.items()})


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
    if not verify(course, oracles, seeds=1):
        raise Problem("Nothing was released, because the course does not pass its audit.")
    keys = answer_keys(course, [oracle.homework for oracle in oracles])
    arguments.out.mkdir(parents=True, exist_ok=True)
    for oracle in oracles:
        name = oracle.homework.name
        for kind, data, use in (
            ("handout", handout_zip(course, oracle, keys[name]), "give this to students"),
            (
                "gradescope",
                gradescope_zip(course, oracle.homework),
                "private: upload it to Gradescope",
            ),
        ):
            path = arguments.out / f"{name}-{kind}.zip"
            path.write_bytes(data)
            print(f"wrote  {path}  ({use})")
    print(
        f"Keep a copy of {course.secret_file.relative_to(course.root)}: a regrade needs it, and "
        "git ignores it."
    )
    return 0
