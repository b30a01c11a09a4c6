"""Unpack a zip that is about to be released, and grade from it alone."""

from __future__ import annotations

import html
import io
import json
import re
import shutil
import subprocess
import sys
import textwrap
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from autograder.commands.staff.generate import student_files
from autograder.commands.staff.pool import oracle_of
from autograder.model.saving import save
from autograder.reference.live.oracle import LiveOracle
from autograder.report.text import GRADER_FAULT, UNCONFINED
from autograder.scoring.policy import POLICY
from autograder.source.dependencies import text_of

Files = dict[str, str]
SPOILED = """
def _spoiled(right, n_parts):
    import numpy as np

    def wrong(*args, **kwargs):
        result = right(*args, **kwargs)
        if not n_parts:
            return "wrong"
        return np.add(result, 1) if n_parts == 1 else [np.add(part, 1) for part in result]

    return wrong
"""


def solution_files(oracle: LiveOracle) -> Files:
    """The solution as an upload: its file, and any other solution files that it imports."""
    return {
        path.relative_to(oracle.homework.root).as_posix(): text_of(path)
        for module, path in oracle.files.items()
        if module.startswith("solutions.")
    }


def _wrong_files(oracle: LiveOracle) -> Files:
    """The solution with a known mistake in each exercise or, without any, a spoiled result."""
    homework, files = oracle.homework, solution_files(oracle)
    parts = []
    for name, exercise in homework.exercises.items():
        # Each has its own copy of the helpers, so that it is wrong by itself.
        program = oracle.program(exercise, next(iter(oracle.hints(exercise)), ""))
        made = f"_spoiled({name}, {exercise.n_parts})" if program.is_reference else name
        body = textwrap.indent(f"{SPOILED}\n{program.source}\nreturn {made}", "    ")
        parts.append(f"def _wrong_{name}():\n{body}\n{name} = _wrong_{name}()")
    files[f"solutions/{homework.name}/{homework.module}.py"] += "\n" + "\n\n".join(parts) + "\n"
    return files


def rehearse(root: Path, name: str, kind: str, data: bytes) -> list[str]:
    """What goes wrong in grading the solution, each stub, and wrong code from this zip."""
    oracle = oracle_of(root, name)
    uploads: list[tuple[str, Files, Callable[[Any], bool]]] = [
        ("the solution", solution_files(oracle), _is_passed),
        ("wrong code", _wrong_files(oracle), _is_explained),
    ]
    for file, stub in student_files(oracle).items():
        uploads.append((f"the stub {file}", {file: stub}, _is_unearned))
    faults = []
    with TemporaryDirectory(prefix="rlgrade-rehearsal-") as folder:
        home = Path(folder)
        zipfile.ZipFile(io.BytesIO(data)).extractall(home / "source")
        (home / "source" / POLICY).unlink(missing_ok=True)  # it would alter what is expected
        for what, files, as_expected in uploads:
            shutil.rmtree(home / "submission", ignore_errors=True)
            for file, text in files.items():
                save(home / "submission" / file, text)
            for fault in _faults(home, name if kind == "handout" else "", as_expected):
                faults.append(f"{name}-{kind}.zip, {what}: {fault}")
    return faults


def _is_passed(test: Any) -> bool:
    return bool(test["score"] == test["max_score"] and test["status"] == "passed")


def _is_unearned(test: Any) -> bool:
    return bool(test["max_score"] and not test["score"])  # a task without points has no entry


def _is_explained(test: Any) -> bool:
    return test["visibility"] != "visible" or (not _is_passed(test) and "FAIL" in test["output"])


def _faults(home: Path, handout: str, as_expected: Callable[[Any], bool]) -> Iterator[str]:
    out = home / "results" / "results.json"

    def run(*arguments: object) -> str:
        out.unlink(missing_ok=True)
        command = [sys.executable, "-m", *map(str, arguments)]
        done = subprocess.run(command, cwd=home / "source" / handout, capture_output=True)
        return done.stderr.decode(errors="replace")

    grade = "autograder", "grade", home / "submission", "--json", out
    errors = run(*grade) if handout else run("autograder.commands.server", home, 600)
    if out.exists() and UNCONFINED in json.loads(out.read_bytes())["output"]:
        print("Note: this machine cannot confine code, so the zip is tried without that.")
        errors = run(*grade, "--trust")
    if not out.exists():
        yield f"the grader stopped. {' '.join(errors.strip().splitlines()[-1:])}"
        return
    for test in json.loads(out.read_bytes())["tests"]:
        text = html.unescape(re.sub(r"<.*?>", "", test["output"]))
        if GRADER_FAULT in " ".join(text.split()) or not as_expected(test):
            yield f"{test['name']} gets {test['score']:g} of {test['max_score']:g}.\n{text}"
