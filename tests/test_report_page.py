"""The student's page: what comes first, the marked code and the plots."""

import base64
import html
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from autograder.commands.batch import summary
from autograder.commands.batch.outcome import GRADED, Outcome, ungraded
from autograder.commands.batch.roster import Entry, Person
from autograder.model.calls import Rng, call
from autograder.model.diagnosis import Spot
from autograder.model.results import FAIL, CheckResult, ExerciseResult, Play, Runs
from autograder.report.excerpts import excerpts
from autograder.report.html import results_html
from autograder.report.learning import learning
from autograder.report.plots import image
from autograder.runner.calling import InProcess
from autograder.runner.proxy import Proxy, keeping_plays
from autograder.scoring.policy import Policy
from autograder.values.codec import dumps
from shared.envs import CliffWalking, MarsRover, Recorder
from tests import browser
from tests.support import HOMEWORKS, ROOT, by_name, edited, graded, stub, write
from tests.test_html import markup, page_of

PLAIN = ROOT / "tests" / "submissions" / "plain"
CONTROL = (PLAIN / "control.py").read_text("utf-8")
SCREENS = {"desktop": (1280, 720), "phone": (360, 640)}
MEASURE = """
const page = frames[0].document;
const top_of = (one) => page.querySelector(one)?.getBoundingClientRect().top;
const found = {tops: [".big", "#next", ".failure", ".marked"].map(top_of)};
found.marked = [...page.querySelectorAll(".marked code")].map((one) => one.textContent);
for (const one of page.querySelectorAll("details")) one.open = true;
found.sideways = page.documentElement.scrollWidth - page.documentElement.clientWidth;
found.plots = [...page.images].map((one) => one.naturalWidth && one.width);
document.body.textContent = JSON.stringify(found);
"""


def laid_out(page, screen, folder):
    """Chromium's window cannot be as narrow as a phone, and a frame can."""
    width, height = SCREENS[screen]
    frame = f'<iframe width={width} height={height} srcdoc="{html.escape(page)}"></iframe>'
    write(folder, {"frame.html": f"{frame}<script>onload = () => {{{MEASURE}}}</script>"})
    return json.loads(browser.load(folder / "frame.html").text)


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    """Four exercises pass before the first that fails."""
    line = f"target += np.max(q[next_state]) # {markup('code')}"
    source = edited(CONTROL, "target += gamma * np.max(q[next_state])", line)
    return graded(write(tmp_path_factory.mktemp("work"), {"control.py": source}), "hw3")


@pytest.fixture(scope="module")
def pages(failing, tmp_path_factory):
    idle = graded(write(tmp_path_factory.mktemp("stub"), {"prediction.py": stub()}))
    return {
        "failing": results_html([failing]),
        "handed back": results_html([failing], final=True),
        "several": results_html([idle, graded(PLAIN / "planning.py", "hw1"), failing]),
        "unstarted": results_html([idle]),
    }


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("name", ["failing", "several"])
def test_the_first_screen_has_score_next_step_and_first_failure(pages, name, screen, tmp_path):
    found, height = laid_out(pages[name], screen, tmp_path), SCREENS[screen][1]
    *firsts, marked = found["tops"]
    assert all(0 <= top < height / 2 for top in firsts)
    assert marked < height or screen == "phone"
    assert found["marked"] == [f"target += np.max(q[next_state]) # {markup('code')}"]
    assert found["sideways"] == 0
    assert len(found["plots"]) == 9 and min(found["plots"]) >= 300


@pytest.mark.parametrize("name", ["handed back", "unstarted"])
def test_other_pages_fit_a_phone_and_draw_nothing(pages, name, tmp_path):
    found = laid_out(pages[name], "phone", tmp_path)
    assert found["sideways"] == 0 and found["plots"] == []


def test_no_page_has_the_edit_or_a_students_markup(pages, failing):
    assert "gamma * np.max" in by_name(failing)["q_learning"].spots[0].edit
    for page in map(browser.Page, pages.values()):
        assert "gamma * np.max" not in page.text
        assert not page.all("script") and not page.all("iframe")


SOURCE = 'x = 1\ndef f(a):\n    """Says\n    much."""\n    b = a\n    return b\ny = 2\n'


def shown(source=SOURCE, label="a.py", detail="", **more):
    exercise = ExerciseResult("f", [CheckResult("core", "Works.", 1, FAIL, detail)], **more)
    (excerpt,) = excerpts(exercise, {label: source})
    return {row.number: row.mark for row in excerpt.rows}


def test_the_function_is_shown_without_its_docstring():
    assert shown(where="a.py:2") == {2: None, 5: None, 6: None}


def test_a_line_of_a_cell_is_marked_though_another_cannot_be_read():
    spot = Spot("a.ipynb, cell 3, line 5", 5, "b = a", "Here.")
    rows = shown(SOURCE + "def g(:\n", "a.ipynb, cell 3", spots=[spot])
    assert rows == {2: None, 5: "Here.", 6: None}


def test_the_line_of_an_error_is_marked():
    detail = "a.py:1, in g\n    x = 1\na.py:6, in f\n    return b\nKeyError: 0"
    assert shown(detail=detail) == {2: None, 5: None, 6: "It stopped here."}


def test_a_long_function_is_cut_to_the_lines_around_the_mark():
    source = "def f():\n" + "    a = 1\n" * 100
    assert list(shown(source, spots=[Spot("a.py:50", 50, "", "Here.")])) == [1, *range(46, 55)]


def test_the_curve_is_of_the_very_episodes_that_were_played():
    names, env = {}, Recorder(MarsRover(slip=0.25, noise=0.1))
    exec(CONTROL, names)
    runner = InProcess(names)
    runner.begin(10)
    learn = Proxy(lambda made: runner.run("sarsa", 1, made, 10))
    made = call(env, np.zeros((7, 2)), n_episodes=40, gamma=0.9, alpha=0.5, epsilon=0.3, rng=Rng(1))
    with keeping_plays() as plays:
        learn.make(made)
    assert learning(plays).curves[0] == pytest.approx(np.reshape(env.returns, (20, 2)).mean(axis=1))


def runs_of(exercise):
    return next(check.runs for check in exercise.checks if check.runs)


def test_curves_rise_on_the_cliff_and_on_a_bandit_and_logged_data_has_none(failing):
    cliff = learning(runs_of(by_name(failing)["sarsa"]).plays).curves.mean(axis=0)
    assert cliff[0] < -200 and cliff[-5:].mean() > -100
    (ucb,) = graded(PLAIN / "exploration.py", "hw5", ["ucb_bandit"]).exercises
    pulls = learning(runs_of(ucb).plays)
    assert pulls.unit == "step" and pulls.curves[:, -5:].mean() > pulls.curves[:, 0].mean()
    (td,) = graded(PLAIN / "prediction.py", only=["td0"]).exercises
    assert learning(runs_of(td).plays) is None


@pytest.mark.parametrize("events", [(), (0, 0), (99,), (-999, 0)])
def test_actions_that_do_not_fit_the_world_give_no_curve(events):
    assert learning([Play(dumps(CliffWalking()), 0, events)]) is None


@pytest.fixture
def figures(monkeypatch):
    """Each figure that is saved."""
    saved, save = [], Figure.savefig
    monkeypatch.setattr(
        Figure, "savefig", lambda one, *a, **k: saved.append(one) or save(one, *a, **k)
    )
    return saved


def test_runs_that_agree_to_many_digits_are_labelled_with_their_number(failing, figures):
    image(runs_of(by_name(failing)["q_learning"]))
    assert "\N{MINUS SIGN}13" in [one.get_text() for one in figures[0].findobj(Text)]


@pytest.mark.parametrize("values", [[0.0], [1.0, float("nan"), -float("inf"), 1e300]])
def test_a_long_title_and_odd_runs_stay_inside_the_picture(values, failing, figures):
    plays = runs_of(by_name(failing)["sarsa"]).plays * 8
    title = "the mean of 100 targets, $\\where$ ten actions worth 0 are valued with noise of 1"
    data = base64.b64decode(image(Runs(title, values, 0, 0, 0, plays)).split(",")[1])
    pixels = np.array(Image.open(io.BytesIO(data)).convert("L"))
    assert min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) > 240  # no letter meets an edge
    assert title in [" ".join(one.get_text().split()) for one in figures[0].findobj(Text)]
    assert len(data) < 40_000  # or Gradescope would leave it out


def test_the_class_page_is_out_of_what_counts_and_marks_only_those_set_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(summary, "read_policy", lambda *_: Policy(extra_credit=["action_values"]))
    extra = "action_values is extra credit."
    entries = [Entry(name, [Person(name)]) for name in "ABCD"]
    entries[2] = replace(entries[2], over_limit=True)
    outcomes = [
        Outcome(GRADED, 81, reasons=[extra]),
        Outcome(GRADED, 81, reasons=[extra, "10% is taken off."]),
        Outcome(GRADED, 81, reasons=["It was over the limit."]),
        ungraded("It died."),
    ]
    page = browser.Page(page_of(HOMEWORKS["hw1"], [*zip(entries, outcomes, strict=True)], tmp_path))
    assert "81 mean of 90" in page.text and "0 80+ 3 90+" in page.text
    assert f"For everyone: {extra} Students" in page.text
    assert "A 81 graded B 81 graded, adjusted C 81 graded, adjusted D not graded" in page.text
