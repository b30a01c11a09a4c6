"""What the tests share: the course's files as text, and ways to grade them."""

import ast
import json
import os
import shutil
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from autograder.commands.staff.init import PARTS
from autograder.commands.staff.stubs import make_stub
from autograder.model.course import Course
from autograder.pipeline import Options, grade, oracle_for
from autograder.report import text
from autograder.runner.policy import within_walls
from autograder.submission.upload import Upload

ROOT = Path(__file__).resolve().parent.parent
COURSE = Course(ROOT)
HOMEWORKS = {homework.name.split("_")[0]: homework for homework in COURSE.homeworks()}
EXERCISES = [(key, name) for key, homework in HOMEWORKS.items() for name in homework.required]


def samples_of(key):
    """The folders that have a correct submission of this homework."""
    return sorted(
        path.parent for path in ROOT.glob(f"tests/submissions/*/{HOMEWORKS[key].module}.py")
    )


@cache
def oracle(key):
    return oracle_for(COURSE, HOMEWORKS[key])


def solution(key="hw2"):
    return oracle(key).source


def stub(key="hw2"):
    return make_stub(HOMEWORKS[key], solution(key)).text()


def edited(source, old, new):
    assert old in source
    return source.replace(old, new, 1)


def starting_with(source, function, code):
    """The text with `code` as the first statements of a function."""
    node = next(one for one in ast.parse(source).body if getattr(one, "name", "") == function)
    lines = source.split("\n")
    lines[node.body[0].end_lineno : node.body[0].end_lineno] = [
        f"    {one}" for one in code.split("\n")
    ]
    return "\n".join(lines)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def graded(path, key="hw2", only=(), seed=None):
    """Through a confined worker, as `rlgrade grade` does."""
    work = partial(grade, COURSE, HOMEWORKS[key], partial(Upload, path), oracle=oracle(key))
    return within_walls(COURSE, path, False, lambda walls: work(walls, Options(only, seed)))


def by_name(result):
    return {exercise.name: exercise for exercise in result.exercises}


def lost(result):
    assert not [exercise.grader_fault for exercise in result.exercises if exercise.grader_fault]
    return [exercise.name for exercise in result.exercises if exercise.score < exercise.worth]


def told(exercise):
    return "\n".join([*(check.detail for check in exercise.checks), text.advice(exercise)])


def run(*command, cwd=ROOT, status=0, **environment):
    inherited = {
        k: v
        for k, v in os.environ.items()
        if not k.startswith(("MAKE", "PYTEST", "SUBMISSION", "HW", "ONLY"))
    }
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=inherited | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def rlgrade(*arguments, **options):
    """From the course that `cwd` is."""
    return run(sys.executable, "-m", "autograder", *arguments, **options)


def read_json(path):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return json.loads(path.read_bytes(), parse_constant=refuse)


def copy_course(folder):
    """A course of its own, with its own grader and secret, and with untouched stubs."""
    ignore = shutil.ignore_patterns("*.secret", ".peers")
    for part in ["autograder", *PARTS]:
        if (ROOT / part).is_dir():
            shutil.copytree(ROOT / part, folder / part, ignore=ignore)
        else:
            shutil.copy(ROOT / part, folder / part)
    return folder
