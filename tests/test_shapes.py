"""Classes, plain values and the rest of docs/shapes.md, in a course that follows it."""

import re
import sys
import zipfile

import numpy as np
import pytest

from autograder.commands.staff import verify
from autograder.model.homework import Homework
from autograder.values.results import Steps, plain, same, value_of
from tests.support import ROOT, copy_course, edited, read_json, rlgrade, run, write

SOLUTION = "solutions/hw10_shapes/shapes.py"


@pytest.fixture(scope="session")
def course(once):
    def build(folder):
        copy_course(folder)
        guide, files = (ROOT / "docs/shapes.md").read_text(), {}
        for name, code in re.findall(r"(?s)```python\n# Add to (\S+)\n(.*?)```", guide):
            files[name] = f"{files.get(name, '')}\n\n{code}".lstrip()
        write(folder, files)
        for homework in ("hw10", "hw11"):
            rlgrade("generate", "--homework", homework, cwd=folder)
            rlgrade("release", "--homework", homework, cwd=folder)
        zipfile.ZipFile(folder / "dist/hw10_shapes-handout.zip").extractall(folder / "dist")

    return once("shapes", build)


def test_the_stub_keeps_what_is_given_and_nothing_else(course):
    stub = (course / "assignments/hw10_shapes/shapes.py").read_text()
    assert "self.size, self.values = size, []" in stub and "GIVEN" not in stub
    assert "for value in self.values:\n            raise NotImplementedError" in stub
    assert "total += value" not in stub and "pop(" not in stub
    assert "not started  0/11" in rlgrade("grade", "--homework", "hw10", cwd=course)


@pytest.mark.parametrize("where", ["", "dist/hw10_shapes"], ids=["server", "handout"])
@pytest.mark.parametrize(
    "name, old, new, share, told",
    [
        ("oldest_first", ", reverse=True", "", 0.75, "expected [("),
        ("oldest_first", "person[1]", "person[0]", 0.75, "expected [("),
        ("oldest_first", "return sorted(", "sorted(", 0.85, "`return` missing"),
        ("Window", "> self.size", ">= self.size", 0.75, "it.mean()"),
        ("Window", "pop(0)", "pop(-1)", 0.75, "of mean"),
        ("total_feature", "total + feature", "total - feature", 0.75, "checks import scaled"),
        ("pick_many", "range(n_picks)", "range(1, n_picks)", 0.75, "Sampler("),
        ("square", "z * z", "z + z", 0.75, "expected"),
    ],
)
def test_a_bug_in_any_shape_is_located(course, where, name, old, new, share, told, tmp_path):
    right = (course / SOLUTION).read_text()
    source = edited(right, old, new)
    work, out = write(tmp_path / "w", {"shapes.py": source}), tmp_path / "out.json"
    output = rlgrade("grade", work, "--only", name, "--json", out, cwd=course / where)
    (test,) = read_json(out)["tests"]
    assert test["score"] == pytest.approx(share * test["max_score"]) and told in output
    lines = source.split("\n")
    changed = [n for n, line in enumerate(lines, 1) if line not in right.split("\n")]
    assert test["extra_data"]["lines"] == changed


@pytest.mark.parametrize(
    "name, code, most",
    [
        ("oldest_first", "def oldest_first(people): return people", 0),
        ("oldest_first", "def oldest_first(people): return []", 0),
        (
            "Window",
            "class Window(int):\n def add(s, x): pass\n def mean(s): return 0",
            0,
        ),
        ("deal", "def deal(cards, *, rng): return cards[1:] + cards[1:2]", 0.8),
        ("noise", "def noise(n, *, rng): return rng.uniform(size=n)", 0.8),
    ],
)
def test_wrong_code_of_any_shape_loses_points(course, name, code, most, tmp_path):
    work, out = write(tmp_path / "w", {"shapes.py": code}), tmp_path / "out.json"
    assert "FAIL" in rlgrade("grade", work, "--only", name, "--json", out, cwd=course)
    (test,) = read_json(out)["tests"]
    assert test["score"] <= most * test["max_score"]


def test_a_homework_sets_its_own_memory(course, tmp_path):
    code = "import numpy as np\ndef square(z):\n    np.zeros(500 * 2**20, 'u1')\n    return z * z"
    write(
        tmp_path,
        {"shapes.py": code, "planning.py": code.replace("square(z", "belief_update(*z, **k")},
    )
    assert " 1/1" in rlgrade("grade", tmp_path, "--only", "square", cwd=course)
    assert "out of memory" in rlgrade("grade", tmp_path, "--only", "belief_update", cwd=course)


def test_included_exercises_bring_their_lesson_mistakes_and_figures(course, tmp_path):
    folder = course / "assignments/hw11_review"
    for name in ("README.md", "review.ipynb"):
        text = (folder / name).read_text()
        assert "## TD(0)" in text and "Sweeping with the best action" in text
        assert "Replaying a batch" not in text and text.count("## Sources") == 1
    assert (
        'grader.plot(\\"walk_values\\")' in text
        and "| total | 25 |" in (folder / "README.md").read_text()
    )
    source = (course / "solutions/hw11_review/review.py").read_text()
    write(tmp_path, {"review.py": edited(source, "gamma * future", "future")})
    assert "discount dropped" in rlgrade("grade", tmp_path, "--homework", "hw11", cwd=course)


CHECKS = """from autograder.authoring import Homework, call, expect
homework = Homework("own", "Own")
twice = homework.exercise("twice", points=1)
@twice.random()
def doubles(rng):
    return call(int(rng.integers(9)))
"""
TWICE = 'def twice(x):\n    "Double it."\n    return 2 * x\n'


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("points=1", "point=1", "checks.py:3"),
        ("random()", "random", "needs its parentheses"),
        ("random()", "by_hand()", "needs more than `by_hand`"),
        ("homework = ", "homework = hw = 3 #", "checks.py:3"),
        ("return call(", "return (", "return or yield call(...)"),
        ("call(int", "call(lambda: int", "Define it with `def`"),
        ("rng.integers", "rng.randint", "checks.py:6"),
        ("def doubles(rng):", "def doubles(rng)", "checks.py:5"),
        ("@twice.random()\n", "", "has no check"),
        ("def twice(", "def double(", "needs a function or class twice"),
        ('    "Double it."\n', "", "with a docstring"),
        ("2 * x", "2 * y", "NameError"),
        ("    return 2", "    # BEGIN GIVEN\n    return 2", "needs its `# END GIVEN`"),
    ],
)
def test_an_authors_mistake_gets_a_message_and_no_traceback(old, new, message, tmp_path):
    files = {"assignments/hw9_own/checks.py": CHECKS, "solutions/hw9_own/own.py": TWICE}
    write(copy_course(tmp_path), {name: text.replace(old, new) for name, text in files.items()})
    commands = "; ".join(
        f"{sys.executable} -m autograder {one} --homework hw9" for one in ("generate", "release")
    )
    output = run("sh", "-c", commands, cwd=tmp_path, status=2)
    assert message in output and "Traceback" not in output


def test_the_budget_is_shared_out_among_any_number_of_checks():
    homework = Homework("many", "Many")
    for number in range(300):
        exercise = homework.exercise(f"e{number}", points=1)
        exercise.counts()(lambda f, rng: ())
        exercise.converges("x")(test_the_budget_is_shared_out_among_any_number_of_checks)
    assert 5e-7 < verify.risk(homework) < 1e-6


@pytest.mark.parametrize(
    "got, right, verdict",
    [
        ([("a", 1)], [("a", 1)], True),
        ([["a", 1]], [("a", 1)], False),
        ({(0, 1): 0.3, "x": None}, {"x": None, (0, 1): 0.1 + 0.2}, True),
        (10**20 + 1, 10**20, False),
        (np.True_, True, True),
        ("1", 1, False),
        (None, 0, False),
        ({3, 1}, {1, 3}, True),
        (np.array([[1, 2]]), [(1, 2)], True),
        ([[1], [1, 2]], [[1], [1, 3]], False),
        (float("nan"), 1.0, False),
        (Steps([object(), (1, 2)]), Steps([None, [1, 2]]), True),
        (Steps([1, None]), Steps([None, 0]), False),
    ],
)
def test_plain_values_compare_as_python_does(got, right, verdict):
    assert same(value_of(plain(got)), value_of(plain(right)), 1e-5) is verdict
