"""When `rlgrade figures` says that a curve has left its band."""

import numpy as np
import pytest

from autograder.report.lines import departures
from tests.support import edited
from tests.test_figures import PLAIN, draw, measured, plain


@pytest.mark.parametrize("factor, remarks", [("gamma", 0), ("0.9", 1)])
def test_the_command_names_the_curve_and_its_exercise(factor, remarks, tmp_path, capsys):
    source = (PLAIN / "prediction.py").read_text("utf-8")
    source += "\nright = td0\ndef td0(episodes, v, *, gamma, step_size):\n    return right()\n"
    call = f"right(episodes, v, gamma={factor}, step_size=step_size)"
    draw(tmp_path, "prediction", edited(source, "right()", call), "--only", "driving_home")
    out = capsys.readouterr().out
    assert out.count("Far outside the band") == remarks
    assert out.count("band: 'TD(0)'.\n       See whether the checks of td0 pass.") == remarks


def test_right_code_gets_no_remark_and_its_sibling_does():
    names = plain("hw3")
    assert departures(measured("hw3", "cliff", names, runs=6)) == []
    swapped = measured("hw3", "cliff", {"sarsa": names["q_learning"]}, runs=12)
    assert departures(swapped)[0] == "Far outside the band: 'Sarsa'."


@pytest.mark.parametrize(
    "widths, points, strays", [(1.5, 20, False), (50, 3, False), (2.5, 4, True), (-2.5, 20, True)]
)
def test_a_curve_must_be_far_out_and_for_long(widths, points, strays):
    line = measured("hw3", "cliff", {}, runs=0)[0]
    width = line.band(1)[1] - line.centre
    line.runs[0] = line.centre + widths * width * (np.arange(20) < points), None
    assert line.strays == strays


def test_a_figure_that_right_code_can_leave_says_why():
    lines = measured("hw5", "dyna_maze", {}, runs=0)[:1]
    lines[0].runs[0] = np.full_like(lines[0].centre, 3000), None
    assert "breaks ties" in departures(lines)[1]
