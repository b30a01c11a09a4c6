"""`rlgrade figures`, and the bands that it draws."""

import json
from argparse import Namespace
from pathlib import Path

import numpy as np
import pytest

from autograder.cli import parser
from autograder.commands.staff import calibrate
from autograder.commands.staff.stubs import make_stub
from autograder.commands.student import figures as command
from autograder.model.course import Course
from autograder.model.errors import Problem
from autograder.model.figures import figures_of
from autograder.reference.bands import FOR_FIGURES, read_bands
from autograder.reference.live.oracle import LiveOracle
from autograder.report.figures import png
from autograder.report.lines import lines_of
from autograder.runner.calling import InProcess
from tests.support import copy_course, rlgrade

COURSE = Course.find()
PLAIN = COURSE.root / "tests" / "submissions" / "plain"
PNG = b"\x89PNG"


def homework(name):
    return COURSE.homeworks(name)[0]


def plain(name):
    names = {}
    exec((PLAIN / f"{homework(name).module}.py").read_text(encoding="utf-8"), names)
    return names


def draw(folder, module, source, *options):
    """Run the command on `source`, and return the names of the pictures."""
    (folder / f"{module}.py").write_text(source, encoding="utf-8")
    words = ["figures", str(folder / f"{module}.py"), "--out", str(folder / "out"), *options]
    assert command.main(parser().parse_args(words)) == 0
    pictures = sorted(folder.glob("out/*"))
    assert all(path.read_bytes().startswith(PNG) for path in pictures)
    return [path.stem for path in pictures]


def measured(name, figure, names, runs):
    lines = lines_of(homework(name), figures_of(homework(name))[figure])
    for line in lines:
        for number in range(runs):
            line.add_run(homework(name), InProcess(names), number)
    return lines


def share_inside(line):
    low, high = line.band(len(line.runs))
    rounding = 1e-3 * np.abs(line.centre)
    return np.mean((low - rounding <= line.mean) & (line.mean <= high + rounding))


def test_a_solution_gets_every_figure(tmp_path, capsys):
    source = (PLAIN / "planning.py").read_text(encoding="utf-8")
    assert draw(tmp_path, "planning", source) == ["sweeps", "tiger"]
    assert "No curve" not in capsys.readouterr().out


@pytest.mark.parametrize("name", COURSE.names())
def test_stubs_get_none(name, tmp_path, capsys):
    one = homework(name)
    assert draw(tmp_path, one.module, make_stub(one, LiveOracle(one).source).text()) == []
    out = capsys.readouterr().out
    assert out.count("skip ") == len(figures_of(one))
    assert out.count("No curve") == out.count("is not started") > 0


@pytest.mark.parametrize(
    "body, cause",
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("while True: pass", "Is a loop endless?"),
        ("import os; os._exit(0)", "ended the whole program"),
        ("return v[:2]", "wrong shape"),
        ("return v * 1e300", "too large"),
    ],
)
def test_a_broken_exercise_costs_only_its_curve(body, cause, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(homework("hw2"), "seconds_per_run", 0.5)
    monkeypatch.setattr(command, "cores", lambda: 1)  # the same worker goes on to the next curve
    source = (PLAIN / "prediction.py").read_text(encoding="utf-8")
    source += f"\ndef incremental_mc(episodes, v, **rest):\n    {body}\n"
    assert draw(tmp_path, "prediction", source, "--only", "driving_home") == ["driving_home"]
    (omission,) = [line for line in capsys.readouterr().out.splitlines() if "No curve" in line]
    assert "for 'Monte Carlo':" in omission and cause in omission


def test_an_unknown_figure_lists_the_known():
    arguments = Namespace(path=PLAIN, homework="hw3", only=["clif"], trust=False, out=Path())
    with pytest.raises(Problem, match="Choose from: windy, cliff"):
        command.main(arguments)


@pytest.mark.parametrize(
    "name, figure", [(name, one) for name in COURSE.names() for one in figures_of(homework(name))]
)
def test_every_figure_draws_with_all_its_curves_or_only_one(name, figure):
    lines = measured(name, figure, plain(name), runs=1)
    assert [line.skipped for line in lines] == [""] * len(lines)
    whole = png(lines, dpi=30)
    for line in lines[1:]:
        line.skipped = "not started"
    assert len(lines) == 1 or png(lines, dpi=30) != whole


def test_the_band_holds_right_code_and_not_its_sibling():
    names = plain("hw3")
    assert all(share_inside(line) > 0.8 for line in measured("hw3", "cliff", names, runs=10))
    sarsa = measured("hw3", "cliff", {"sarsa": names["q_learning"]}, runs=10)[0]
    assert share_inside(sarsa) < 0.5


def test_the_reference_shows_the_maximisation_bias_of_the_book():
    single, double = measured("hw3", "maximization_bias", {}, runs=0)
    assert single.centre.max() == pytest.approx(94, abs=3)
    assert double.centre.max() < 60 and double.centre[-1] < 10


def test_bands_go_stale_with_their_solution_and_only_those_are_made_again(tmp_path, monkeypatch):
    one = homework("hw1")
    oracle, committed = LiveOracle(one), read_bands(one, FOR_FIGURES)
    assert calibrate.stale(oracle) == []

    changed = tmp_path / "planning.py"
    changed.write_text(oracle.source + "\n\ndef belief_update(*args):\n    pass\n", "utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(oracle.solution, "__file__", str(changed))
        assert [band.name for band in calibrate.stale(LiveOracle(one))] == ["tiger"]

    course = copy_course(tmp_path / "course")
    file = course / "assignments" / one.name / FOR_FIGURES
    marked = committed["sweeps"] | {"curves": "as they were"}
    file.write_text(json.dumps({"sweeps": marked, "retired": {}}))
    assert "wrote" in rlgrade("generate", "--homework", "hw1", cwd=course)
    assert json.loads(file.read_text()) == {"sweeps": marked, "tiger": committed["tiger"]}
    assert "wrote" not in rlgrade("generate", "--homework", "hw1", cwd=course)
