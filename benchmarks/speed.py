"""How long does each command that users call take?"""

from __future__ import annotations

import shutil
import signal
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import gymnasium as gym
import nbformat
import numpy as np

from autograder.model.course import Course
from autograder.model.homework import Homework
from benchmarks.repair import read
from benchmarks.timing import Cost, cost
from shared.envs import CliffWalking, Recorder

COURSE = Course.find()
PLAIN = COURSE.root / "tests" / "submissions" / "plain"
RLGRADE = (sys.executable, "-m", "autograder")


def row(what: str, figure: object) -> None:
    print(f"{what:58}{figure}", flush=True)


def _step_time(make: Callable[[], Any]) -> float:
    actions = np.random.default_rng(0).integers(4, size=100_000).tolist()
    env = make()
    env.reset()
    started = time.process_time()
    for action in actions:
        if env.step(action)[2]:
            env.reset()
    return time.process_time() - started


def _own_share(homework: Homework) -> float:
    """The CPU time of the grader's process alone, its start included."""
    main = (
        "import atexit, time; atexit.register(lambda: print(time.process_time())); import "
        "autograder.__main__"
    )
    command = [sys.executable, "-c", main, "grade", str(PLAIN), "--homework", homework.name]
    return median(float(subprocess.check_output(command).split()[-1]) for _ in range(3))


def _every_exercise_wrong(homework: Homework, folder: Path) -> Path:
    """The plain sample with the first fault, or faulty program, of each exercise."""
    path = folder / f"{homework.module}.py"
    text, done = (PLAIN / path.name).read_text("utf-8"), set()
    faults = import_module("tests.submissions.faults").FAULTS
    for fault in faults:
        if (
            (fault.style, fault.file) == ("plain", path.name)
            and fault.exercise not in done
            and fault.old in text
        ):
            text = text.replace(fault.old, fault.new)
            done.add(fault.exercise)
    for program in read(PLAIN.parent / "second_half.txt"):
        if program.exercise in homework.required.keys() - done:
            text += f"\n\n{program.source}"
            done.add(program.exercise)
    assert done == homework.required.keys(), homework.required.keys() - done
    path.write_text(text, "utf-8")
    return path


def _save_to_verdict(folder: Path, file: str, exercise: str) -> float:
    path = Path(shutil.copy(PLAIN / file, folder))
    command = [*RLGRADE, "grade", str(path), "--watch"]
    text, seconds = path.read_text("utf-8"), []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watcher:
        assert watcher.stdout
        for number in range(6):
            started = time.monotonic()
            next(line for line in watcher.stdout if "Next:" in line)
            seconds.append(time.monotonic() - started)
            time.sleep(1)
            path.write_text(
                text.replace(f"def {exercise}(", f"def {exercise}(  # {number}\n"), "utf-8"
            )
        watcher.send_signal(signal.SIGINT)
    return median(seconds[1:])


def _formats(folder: Path) -> None:
    code = (PLAIN / "prediction.py").read_text("utf-8")
    cells = [
        nbformat.v4.new_code_cell(part) for part in ["%matplotlib inline", *code.split("\n\n\n")]
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "small.ipynb")
    cells[0].outputs = [nbformat.v4.new_output("display_data", {"image/png": "A" * 2**20})] * 50
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "large.ipynb")
    with zipfile.ZipFile(folder / "repository.zip", "w") as archive:
        archive.writestr("work/prediction.py", code)
        for number in range(20_000):
            archive.writestr(f"work/.venv/lib/{number}.py", "pass")
    for name, what in (
        ("small.ipynb", "a notebook"),
        ("large.ipynb", "a notebook with 50 MB of plots"),
        ("repository.zip", "a zip with a .venv of 20,000 files"),
    ):
        row(
            f"grade hw2 as {what}",
            cost(*RLGRADE, "grade", folder / name, "--homework", "hw2", cwd=COURSE.root, times=3),
        )


def _first_make(folder: Path) -> Cost:
    return cost("make", "grade", cwd=folder, times=1, UV_NO_CACHE="1", PIP_NO_CACHE_DIR="1")


def _first_verdict(*command: object) -> float:
    started, words = time.monotonic(), list(map(str, command))
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as grader:
        assert grader.stderr
        next(line for line in grader.stderr if b" fails: " in line)
        grader.send_signal(signal.SIGINT)
        return time.monotonic() - started


def _released(folder: Path) -> None:
    course = folder / "course"  # a release leaves a record, so not in the real one
    subprocess.run([*RLGRADE, "init", course], check=True, capture_output=True)
    row("first `make grade` in a course", _first_make(course))
    for name in ("hw2_prediction", "hw3_control"):
        command = *RLGRADE, "release", "--homework", name, "--out", folder
        row(f"release {name}", cost(*command, cwd=course, times=1))
        zipfile.ZipFile(folder / f"{name}-handout.zip").extractall(folder)
        row("  first `make grade` in its handout", _first_make(folder / name))
        row(
            f"grade {name} in its handout",
            cost(*RLGRADE, "grade", PLAIN, cwd=folder / name, times=3),
        )
        row(
            "  pytest there",
            cost(sys.executable, "-m", "pytest", cwd=folder / name, times=3, SUBMISSION=str(PLAIN)),
        )


def main() -> None:
    steps = [
        (
            _step_time(partial(gym.make, "CliffWalking-v1")),
            _step_time(lambda: Recorder(CliffWalking())),
        )
        for _ in range(5)
    ]
    row(
        "a recorded cliff step, against Gymnasium's",
        f"{median(theirs / ours for theirs, ours in steps):.1f} times as fast",
    )
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for homework in COURSE.homeworks():
            command = (*RLGRADE, "grade", "--homework", homework.name)
            row(
                f"grade {homework.name}",
                f"{cost(*command, PLAIN, cwd=COURSE.root)}; the grader's own "
                f"{_own_share(homework):.2f}",
            )
            wrong = _every_exercise_wrong(homework, folder)
            spent, first = (
                cost(*command, wrong, cwd=COURSE.root, times=1),
                _first_verdict(*command, wrong),
            )
            row("  with a bug in every exercise", f"{spent}; first verdict after {first:.2f} s")
        row(
            "grade hw3 with --json and --html",
            cost(
                *RLGRADE,
                "grade",
                PLAIN / "control.py",
                "--json",
                folder / "j",
                "--html",
                folder / "h",
                cwd=COURSE.root,
                times=3,
            ),
        )
        _formats(folder)
        for file, exercise in (("prediction.py", "td0"), ("control.py", "sarsa")):
            row(
                f"watch: from saving {exercise} to its verdict",
                f"{_save_to_verdict(folder, file, exercise):6.2f} s",
            )
        command = (*RLGRADE, "figures", "--homework", "hw3")
        row("figures of hw3", cost(*command, PLAIN, "--out", folder, cwd=COURSE.root, times=1))
        command = (*RLGRADE, "play", "--homework", "hw3")
        row(
            "play, all of hw3",
            cost(*command, PLAIN, "--out", folder / "p", cwd=COURSE.root, times=1),
        )
        _released(folder)
