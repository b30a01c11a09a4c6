"""Tasks in the grader: optional by default, closed to cheats, and written as docs/tasks.md says."""

import csv
import io
import json
import re
import subprocess
import zipfile

import numpy as np
import pytest

from autograder.commands.staff.audit_tasks import is_safe, task_faults
from autograder.judge.tasks import WITHHELD, WRONG_FORM
from autograder.model.homework import Check, Homework
from autograder.model.tasks import Miss
from autograder.report import text
from autograder.report.gradescope import results_json
from autograder.student.kernel import Grader
from tests.support import (
    HOMEWORKS,
    ROOT,
    by_name,
    copy_course,
    edited,
    graded,
    oracle,
    read_json,
    rlgrade,
    solution,
    starting_with,
    stub,
    told,
    write,
)

CAVE = "cave_policy"


def result_of(tmp_path, key, source, only=()):
    return graded(write(tmp_path, {f"{HOMEWORKS[key].module}.py": source}), key, only)


def cave(tmp_path, code):
    source = starting_with(solution("hw3"), CAVE, code)
    return result_of(tmp_path, "hw3", source, [CAVE]).exercises[0]


def gradescope(result):
    data = json.loads(results_json([result]))
    return data, {test["tags"][0]: test for test in data["tests"]}


@pytest.mark.parametrize("suffix", [".py", ".ipynb"])
def test_a_file_of_the_first_release_hears_nothing_of_tasks(suffix, tmp_path):
    def old(path):
        git = subprocess.run(["git", "show", f"57bf27c:{path}"], cwd=ROOT, capture_output=True)
        return git.stdout.decode() or pytest.skip("needs the project's git history")

    work = old("solutions/hw4_off_policy/off_policy.py")
    if suffix == ".ipynb":
        notebook = json.loads(old("assignments/hw4_off_policy/off_policy.ipynb"))
        notebook["cells"].append({"cell_type": "code", "source": work, "metadata": {}})
        work = json.dumps(notebook)
    # Beside it lies today's file, in which only the tasks are done.
    tasks = solution("hw4")[solution("hw4").index("def wild_behavior") :].split("ANSWERS")[0]
    files = {f"mine/off_policy{suffix}": work, "off_policy.py": stub("hw4") + tasks}
    assert graded(write(tmp_path, files), "hw4").score == 100
    result = graded(tmp_path / "mine", "hw4")
    assert (result.score, result.worth, result.notes) == (100, 100, [])
    assert "ptional" not in text.report(result) + text.next_step([result])
    data, entries = gradescope(result)
    assert list(entries) == [*HOMEWORKS["hw4"].required, "ANSWERS"]
    assert {test["status"] for test in entries.values()} == {"passed"}
    assert data["leaderboard"] == []


@pytest.mark.parametrize("opening", ["", "from helpers import *\n"])
def test_an_untouched_task_is_offered_and_has_no_entry(opening, tmp_path):
    write(tmp_path, {"helpers.py": "HALF = 0.5"})
    result = result_of(tmp_path, "hw4", opening + stub("hw4"), ["wild_behavior"])
    assert [(one.optional, one.started) for one in result.exercises] == [(True, False)]
    assert gradescope(result)[1] == {}


def test_a_kernel_without_the_tasks_hears_nothing_of_them(capsys):
    names = dict(vars(oracle("hw4").solution))
    del names["wild_behavior"], names["calm_behavior"]
    Grader("hw4", names).check()
    printed = capsys.readouterr().out
    assert "100/100" in printed and "_behavior" not in printed


def test_a_task_that_is_asked_for_has_a_result_though_no_file_is_found(tmp_path):
    """Watching counts on that."""
    result = graded(write(tmp_path, {"notes.txt": ""}), "hw4", ["wild_behavior"])
    assert result.problem and [(one.name, one.optional) for one in result.exercises] == [
        ("wild_behavior", True)
    ]


def test_a_failed_task_costs_nothing_and_says_what_the_answer_led_to(tmp_path):
    source = starting_with(solution("hw4"), "wild_behavior", "return target")
    result = result_of(tmp_path, "hw4", source)
    task = by_name(result)["wild_behavior"]
    assert (result.score, result.worth, task.passed, list(task.spots)) == (100, 100, False, [])
    assert re.search(
        r"(?s)wild_behavior\(target=.*It returned 0\..*the variance is 0\.", told(task)
    )
    entries = gradescope(result)[1]
    assert list(entries)[-3:] == ["ANSWERS", "wild_behavior", "calm_behavior"]
    assert [(one["status"], one["max_score"]) for one in list(entries.values())[-2:]] == [
        ("failed", 0),
        ("passed", 0),
    ]


@pytest.mark.parametrize(
    "code, said",
    [
        ("while True: pass", "Is a loop endless?"),
        ("1 / 0", "ZeroDivisionError"),
        ("return", "Is a `return` missing?"),
        ("return object()", "Return a plain value"),
        ("x = = 1", "invalid syntax"),
        ("x = 1\nraise NotImplementedError", "Replace that line"),
    ],
)
def test_an_accident_in_a_task_touches_nothing_else(code, said, tmp_path):
    source = starting_with(solution("hw4"), "wild_behavior", code)
    only = ["importance_ratios", "wild_behavior", "calm_behavior", "ANSWERS"]
    result = result_of(tmp_path, "hw4", source, only)
    assert [one.name for one in result.exercises if not one.passed] == ["wild_behavior"]
    assert result.is_graded and said in told(by_name(result)["wild_behavior"])


@pytest.mark.parametrize(
    "judge, said",
    [
        (lambda solve, rng: solve(np.eye(2), np.ones(3)).keys(), WRONG_FORM),
        (None, "costs you nothing"),
    ],
)
def test_a_judge_that_trips_holds_up_no_grade(judge, said, tmp_path, monkeypatch):
    task = HOMEWORKS["hw4"].exercises["calm_behavior"]
    monkeypatch.setattr(task, "judge", Check("judged", judge or (lambda solve, rng: [][0])))
    result = result_of(tmp_path, "hw4", solution("hw4"), [task.name])
    assert result.is_graded and said in told(result.exercises[0])


def test_answers_that_were_learned_from_the_reports_fail(tmp_path):
    known = {}
    for _ in range(8):
        code = f"return {known!r}.get((target, stay, variance), 0.99)"
        source = starting_with(solution("hw4"), "wild_behavior", code)
        (task,) = result_of(tmp_path, "hw4", source, ["wild_behavior"]).exercises
        assert not task.passed
        given = {name: float(value) for name, value in re.findall(r"(\w+)=([\d.]+)", told(task))}
        known[tuple(given.values())] = oracle("hw4").solution.wild_behavior(**given)
    assert len(known) > 6  # which is how many a run of the judge asks


def test_a_score_goes_on_the_leaderboard_and_repeats(tmp_path):
    source = starting_with(solution("hw3"), CAVE, "return np.random.randint(3, size=7)")
    results = [
        result_of(tmp_path, "hw3", one, [CAVE])
        for one in (solution("hw3"), source, f"# again\n{source}")
    ]
    good, poor, again = (gradescope(result)[0]["leaderboard"] for result in results)
    assert good == [{"name": CAVE, "value": results[0].exercises[0].reached, "order": "desc"}]
    assert good[0]["value"] > 0.4 > poor[0]["value"] and poor == again


def test_the_code_finds_no_world_and_cannot_state_its_score(tmp_path):
    search = """import gc, sys
assert not [name for name in sys.modules if name.endswith(".tasks")]
if n_tries == 9 and not hasattr(cave_policy, "looked"):
    cave_policy.looked = True
    assert not [one for one in gc.get_objects() if isinstance(one, Step)]
assert len(steps) <= 7 * (9 - n_tries)"""
    assert cave(tmp_path, search).passed
    claim = cave(tmp_path, "return [1.0] * 60")
    assert claim.reached is None and "shape (7,)" in told(claim)


def test_nothing_seen_in_the_unseen_worlds_comes_back(tmp_path):
    assert cave(tmp_path, "print(steps)").printed == ""
    source = starting_with(
        solution("hw3"), CAVE, "if not n_tries:\n    raise ValueError(steps[:8])"
    )
    work = write(tmp_path, {"control.py": source})
    assert len({told(graded(work, "hw3", [CAVE], seed).exercises[0]) for seed in (1, 2)}) == 1
    # Code that tells the two kinds of world apart, and speaks only of the unseen ones.
    practice = re.search(r"ValueError: (\[.*?\])", told(graded(work, "hw3", [CAVE]).exercises[0]))[
        1
    ]
    code = f"""if not n_tries and not hasattr(cave_policy, "safe"):
    assert steps[:8] == {practice}, steps
    cave_policy.safe = True"""
    assert told(cave(tmp_path, code)).strip() == WITHHELD


def test_points_decide_whether_a_task_counts():
    homework = Homework("file", "Title")
    for name, points in ("free", None), ("paid", 3), ("gone", 0):
        homework.task(name, print, points=points)
    homework.exercise("first", points=7)
    assert list(homework.exercises) == ["first", "paid", "free"]
    assert (list(homework.required), homework.left_out) == (["first", "paid"], ["gone"])
    other = Homework("other", "Other")
    other.include(homework.exercises["free"], points=2)
    assert (homework.total, other.total, list(other.required)) == (10, 2, ["free"])


def test_the_audit_refuses_a_lax_judge_and_a_threshold_left_to_chance(monkeypatch):
    def refuses(solve, rng):
        raise Miss("No.")

    def faults(key, name, **changes):
        for field, value in changes.items():
            monkeypatch.setattr(HOMEWORKS[key].exercises[name], field, value)
        return " ".join(task_faults(oracle(key), HOMEWORKS[key].exercises[name], range(1)))

    lax = faults("hw8", "corridor_costs", judge=Check("judged", lambda solve, rng: solve(0.6)))
    assert "returning None passes" in lax and "one answer passes every call" in lax
    assert "model solution fails" in faults("hw8", "corridor_costs", judge=Check("", refuses))
    assert "by chance" in faults("hw3", CAVE, to_reach=0.75)


def test_a_score_is_safe_only_with_enough_worlds_and_enough_runs():
    scores = [1.0] * 9500 + [0.0] * 500
    assert is_safe(scores, 500, 0.85, 4e-8)
    assert not is_safe(scores, 100, 0.85, 4e-8)  # 15 misses in 100 have a chance of about 1e-4
    assert not is_safe(scores[::100], 500, 0.85, 4e-8)
    assert not is_safe(scores, 500, 0.99, 4e-8)


@pytest.fixture(scope="session")
def course(once):
    """It follows the guide, and has released homework 4."""

    def build(folder):
        copy_course(folder)
        guide = (ROOT / "docs/tasks.md").read_text()
        for name, code in re.findall(r"(?s)```python\n# Add to (\S+)\n(.*?)```", guide):
            write(folder, {name: f"{(folder / name).read_text()}\n\n{code}"})
        rlgrade("generate", "--homework", "hw4", cwd=folder)
        write(folder, {"released": rlgrade("release", "--homework", "hw4", cwd=folder)})
        zipfile.ZipFile(folder / "dist/hw4_off_policy-handout.zip").extractall(folder / "dist")

    return once("tasks", build)


def solved(course):
    return (course / "solutions/hw4_off_policy/off_policy.py").read_text()


def test_the_guides_tasks_are_released(course):
    assert re.search(
        r"(?s)next_probe +task.*the solution scores 105", (course / "released").read_text()
    )
    page = (course / "dist/hw4_off_policy/assignments/hw4_off_policy/README.md").read_text()
    assert "| `next_probe` | 5 |" in page and "| `skewed_pair` | optional |" in page


@pytest.mark.parametrize("where", ["", "dist/hw4_off_policy"], ids=["server", "handout"])
def test_the_guides_tasks_are_judged(course, where, tmp_path):
    def grade(source):
        work, out = write(tmp_path / "work", {"off_policy.py": source}), tmp_path / "out.json"
        only = "skewed_pair,next_probe"
        output = rlgrade("grade", work, "--only", only, "--json", out, cwd=course / where)
        return output, read_json(out)

    _, data = grade(edited(solved(course), "return 1, 1 / ratio", "return 0.5, 0.5 / ratio"))
    assert [(one["status"], one["score"]) for one in data["tests"]] == [
        ("passed", 5),
        ("passed", 0),
    ]
    source = edited(solved(course), "return 1, 1 / ratio", "return 1, 1")
    output, data = grade(starting_with(source, "next_probe", "return len(lower)"))
    assert "the ratio is 1." in output and "on 50 worlds, and needs 0.7" in output
    assert data["score"] == 0 and data["leaderboard"][0]["value"] < 0.7


def test_batch_has_a_column_only_for_a_task_with_points(course, tmp_path):
    files = {"ann/off_policy.py": solved(course), "bob/off_policy.py": solution("hw4")}
    sheet = tmp_path / "grades.csv"
    rlgrade("batch", write(tmp_path / "class", files), "--csv", sheet, cwd=course)
    ann, bob = csv.DictReader(io.StringIO(sheet.read_text("utf-8-sig")))
    assert [float(row[key]) for row in (ann, bob) for key in ("next_probe", "Total")] == [
        5,
        105,
        0,
        100,
    ]
    assert not {"skewed_pair", "wild_behavior"} & ann.keys()
    page = sheet.with_suffix(".html").read_text().split('id="tasks"')[1].split("</table>")[0]
    counts = re.findall(r'(?s)<code>(\w+)</code>.*?"count">(\d+)<.*?"count">(\d+)<', page)
    assert {("skewed_pair", "1", "1"), ("wild_behavior", "2", "2")} <= set(counts)
