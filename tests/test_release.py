"""What a release lets through grades rightly from its zips, and the rest is refused by name."""

import re
import zipfile

import pytest

from autograder.model import packages
from tests.support import ROOT, copy_course, edited, rlgrade, write

WORLDS = """
from shared.envs import Outcome, Tabular

PRIZE = 3.0


class Hall(Tabular):
    n_states, n_actions = 3, 2

    def outcomes(self, state, action):
        return [Outcome(1, min(state + 1, 2), PRIZE * action, state == 1)]
"""
CHECKS = """
import numpy as np
from gymnasium.wrappers import TimeLimit

from assignments.hw3_control.checks import untied
from autograder.authoring import Homework, Rng, call
from shared.envs import CliffWalking, MarsRover, Recorder, Scripted

from .worlds import Hall

homework = Homework("extra", "Extra", total=100)
walk = homework.exercise("walk", points=1, returns="total")
row_sums = homework.exercise("row_sums", points=1, returns="sums")
ucb = homework.exercise("ucb", points=1, returns="totals")


class Cellar(Hall):
    start = 1


@walk.random(rounds=1, repeats=3)
def worlds(rng):
    for env in (Hall(), Cellar(), TimeLimit(CliffWalking(), 5)):
        yield call(env=env, bonus=float(rng.normal()), rng=Rng(0))


@walk.random(rounds=1, repeats=3)
def luck(rng):
    return call(MarsRover(slip=0.5, noise=1.0, max_steps=3), bonus=0.5, rng=Rng(0))


@walk.converges("steps")
def limited(learn, rng):
    env = Recorder(TimeLimit(CliffWalking(), 5))
    learn(env, bonus=0.0, rng=rng)
    assert env.lengths == [5]
    return 5.0


@row_sums.random()
def nested(rng):
    return call(untied(rng, 3, 2).round(2).tolist(), {(0, 1): 2.0})


@ucb.random(repeats=4)
def arms(rng):
    return call(Scripted(1, 3, [([0] * 5, rng.normal(size=4).tolist(), "terminated")]), rng=Rng(0))
"""
SOLUTION = """
import numpy as np

from assignments.hw9_extra.worlds import Hall
from shared import argmax

from .tools import coin


def walk(env: Hall, *, bonus, rng):
    "Toss a coin for each action, and add up the rewards."
    total, ended = bonus, False
    env.reset()
    while not ended:
        _, reward, terminated, truncated, _ = env.step(coin(rng))
        total, ended = total + reward, terminated or truncated
    return total


def row_sums(rows, weights):
    "Add up each row."
    return [weights[0, 1] * sum(row) for row in rows]


def ucb(env, *, rng):
    "Untried arms come first."
    totals, counts, ended = np.zeros(3), np.zeros(3), False
    env.reset()
    while not ended:
        arm = argmax([t / n + n**-0.5 if n else np.inf for t, n in zip(totals, counts)], rng)
        _, reward, ended, _, _ = env.step(arm)
        totals[arm] += reward
        counts[arm] += 1
    return totals
"""
MISTAKES = """
from solutions.hw3_control.mistakes import STUCK

MISTAKES = {"walk": [STUCK.written_as({"total + reward": "total - reward"})]}
"""
EXTRA = {
    "assignments/hw9_extra/worlds.py": WORLDS,
    "assignments/hw9_extra/checks.py": CHECKS,
    "solutions/hw9_extra/extra.py": SOLUTION,
    "solutions/hw9_extra/mistakes.py": MISTAKES,
    "solutions/hw9_extra/tools.py": (
        "from shared import draw\ndef coin(rng):\n    return draw([0.5, 0.5], rng)"
    ),
}

DYNA = {
    "assignments/hw9_extra/checks.py": """
from autograder.authoring import Homework, Rng, call
from shared.envs import Scripted

homework = Homework("extra", "Extra", total=100)


@homework.exercise("dyna_q", points=1, returns="q").random()
def five_steps(rng):
    script = rng.integers(3, size=6).tolist(), rng.normal(size=5).tolist(), "terminated"
    return call(Scripted(3, 2, [script]), rng.normal(size=(3, 2)), n_planning=2, rng=Rng(0))
""",
    "solutions/hw9_extra/extra.py": """
from shared import draw


def dyna_q(env, q, *, n_planning, rng):
    "Learn from each step, and then from remembered ones."
    (state, _), model, ended = env.reset(), {}, False
    while not ended:
        action = draw([0.5, 0.5], rng)
        after, reward, ended, _, _ = env.step(action)
        model[state, action] = reward, after
        seen = list(model)
        planned = [seen[draw([1 / len(seen)] * len(seen), rng)] for _ in range(n_planning)]
        for pair in [(state, action), *planned]:
            q[pair] += 0.5 * (model[pair][0] + q[model[pair][1]].max() - q[pair])
        state = after
    return q
""",
}


def release(folder, files, status=0):
    write(copy_course(folder), files)
    rlgrade("generate", "--homework", "hw9", cwd=folder)
    return rlgrade("release", "--homework", "hw9", cwd=folder, status=status)


def test_own_worlds_wrappers_plain_values_and_imports_work_from_both_zips(tmp_path):
    assert "from each zip, the solution scores in full" in release(tmp_path, EXTRA)
    names = zipfile.ZipFile(tmp_path / "dist/hw9_extra-handout.zip").namelist()
    assert not [name for name in names if "solutions" in name or "tools" in name]

    # Confined code gets the worlds, and not the checks that lie beside them.
    peek = "import sys\ndef row_sums(*a):\n    raise KeyError(vars(sys.modules[{!r}]).keys())"
    write(tmp_path, {"extra.py": peek.format("assignments.hw9_extra.checks")})
    output = rlgrade("grade", "extra.py", "--only", "row_sums", cwd=tmp_path)
    names = output.split("KeyError")[-1].split("])")[0]
    assert "Cellar" in names and "nested" not in names


@pytest.mark.parametrize(
    "file, old, new, message",
    [
        (
            "solutions/hw9_extra/mistakes.py",
            "from solutions.hw3_control.mistakes import STUCK",
            "STUCK = __import__('importlib').import_module('solutions.hw3_control.mistakes').STUCK",
            "hw9_extra-gradescope.zip, wrong code",
        ),
        (
            "assignments/hw9_extra/checks.py",
            "import numpy as np",
            "open(__file__.replace('checks.py', 'table.csv')).close()",
            "table.csv",
        ),
        (
            "assignments/hw9_extra/checks.py",
            "import numpy as np",
            "import solutions.hw9_extra.tools",
            "import solutions.hw9_extra.tools, which a handout must not hold",
        ),
    ],
    ids=["an import that cannot be seen", "a file left behind", "a leak"],
)
def test_a_zip_that_would_misgrade_is_not_written(file, old, new, message, tmp_path):
    files = EXTRA | {file: edited(EXTRA[file], old, new), "assignments/hw9_extra/table.csv": ""}
    assert message in release(tmp_path, files, status=2)
    assert not (tmp_path / "dist").exists()


def test_a_check_with_too_many_paths_is_refused_and_never_fails_right_code(tmp_path):
    output = release(tmp_path, DYNA, status=2)
    assert "five_steps has too many paths" in output and "at most 0" not in output
    for seed in range(5):
        grade = "grade", "solutions", "--homework", "hw9", "--seed", seed
        assert "100/100" in rlgrade(*grade, cwd=tmp_path)


def test_a_handout_carries_only_what_students_run(released):
    names = zipfile.ZipFile(released / "dist/hw2_prediction-handout.zip").namelist()
    staff = [name for name in names if re.search(r"/(staff|batch|live)/|server|confine", name)]
    assert staff == [] and "hw2_prediction/autograder/pipeline.py" in names


def test_the_project_depends_on_just_the_packages_that_the_zips_do():
    listed = re.search(r"(?ms)^dependencies = \[(.*?)^\]", (ROOT / "pyproject.toml").read_text())
    needed = packages.FOR_STUDENTS, packages.ON_SERVER, packages.IN_HANDOUT, packages.FOR_STAFF
    assert set(re.findall(r'(?m)^ +"([\w-]+)', listed[1])) == set().union(*needed)
