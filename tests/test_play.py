"""`rlgrade play`: what it records, what a handout knows, and the page in a browser."""

import base64
import hashlib
import html
import json
import re
import zipfile

import nbformat
import numpy as np
import pytest

from autograder.commands.staff.moments import with_moments
from autograder.commands.staff.packing import zipped
from autograder.judge.exam import Exam
from autograder.model.evidence import Evidence
from autograder.model.seeds import generator
from autograder.pipeline import submissions_in
from autograder.play.choosing import playable
from autograder.play.key import KeyWithMoments
from autograder.play.page import page
from autograder.play.record import Player, record
from autograder.play.scenes import Scenes
from autograder.reference.frozen import FrozenOracle
from autograder.reference.live.freeze import freeze
from autograder.runner.remote import RemoteRunner, Sandbox
from autograder.student.quiet import Rewinding
from autograder.submission.upload import Upload
from tests import browser
from tests.support import (
    HOMEWORKS,
    edited,
    oracle,
    rlgrade,
    samples_of,
    solution,
    starting_with,
    stub,
    write,
)
from tests.test_notebook_kernel import COURSE, execute

Q_LEARNING = """
import numpy as np

def choose(row, epsilon, rng):
    return rng.integers(len(row)) if rng.random() < epsilon else np.argmax(row)

def q_learning(env, q, *, n_episodes, gamma, alpha, epsilon, rng):
    table = {s: list(row) for s, row in enumerate(q)}
    for _ in range(n_episodes):
        (s, _), done = env.reset(), False
        while not done:
            a = choose(table[s], epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            table[s][a] += alpha * (r + gamma * max(table[s2]) * (not terminated) - table[s][a])
            s, done = s2, terminated or truncated
    env.reset()
    return list(table.values())
"""
PAST_THE_END = edited(Q_LEARNING, " * (not terminated)", "")
OWN_GENERATOR = Q_LEARNING.replace("rng.", "MINE.") + "MINE = np.random.default_rng(1)"
LEARNERS = ["hw1", "hw2", "hw3", "hw4", "hw5", "hw6"]


def names_of(source):
    exec(source, names := {})
    return names


def data_of(text):
    return json.loads(re.search(r'application/json">(.*?)</script>', text, re.S)[1])


def played(source, name, key="hw3", knows=None):
    """The page, for code that runs in this process."""
    knows, exercise = knows or oracle(key), HOMEWORKS[key].exercises[name]
    with Rewinding(names_of(source)) as runner:
        exam = Exam(HOMEWORKS[key], exercise, runner, knows, "")
        return page([(record(exam, Scenes(exercise, knows), None), None)], "Grade {name}.")


def runs_of(*arguments, **options):
    return data_of(played(*arguments, **options))[0]["runs"]


def said(frame):
    return {title: text for title, text, _ in frame["blocks"]}


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    """A handout's key for two learners that act. Known mistakes would only slow the freezing."""
    live, files = oracle("hw3"), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(live, "hints", lambda exercise: {})
        for name in ("sarsa", "q_learning"):
            files |= freeze(live, live.homework.exercises[name], generator(name))
    path = tmp_path_factory.mktemp("key") / "key.zip"
    path.write_bytes(with_moments(live, zipped({k: v.encode() for k, v in files.items()})))
    return KeyWithMoments(live.homework, path)


@pytest.fixture(params=["course", "handout"])
def knows(request):
    return oracle("hw3") if request.param == "course" else request.getfixturevalue("key")


def test_it_finds_the_learners_by_itself():
    found = {one.exercise.name for k in HOMEWORKS for one in playable(HOMEWORKS[k], oracle(k))}
    assert found >= {"value_iteration", "first_visit_mc", "batch_td", "double_q_learning"}
    assert found >= {"off_policy_mc_control", "ucb_bandit", "dyna_q", "tree_backup", "sarsa_lambda"}
    assert not found & {"epsilon_greedy", "estimate_model", "policy_iteration", "DynaModel"}


@pytest.mark.parametrize("homework", LEARNERS)
def test_right_code_of_any_style_has_no_wrong_update_even_when_one_is_looked_for(homework):
    live = oracle(homework)
    learners = playable(live.homework, live)
    for folder in samples_of(homework):
        submission = submissions_in(Upload(folder), live.homework)[0][0]
        with RemoteRunner(submission, Sandbox(COURSE.root)) as worker:
            for scenes in learners:
                exam = Exam(live.homework, scenes.exercise, worker, live, "")
                found = Player(exam, scenes).searches(Evidence(()))
                assert not any(found), (folder.name, exam.exercise.name)


def test_the_frames_are_the_updates_of_one_run():
    (run,) = runs_of(Q_LEARNING, "q_learning")
    q, steps = np.zeros((20, 4)), 0
    for frame in run["frames"][1:]:
        before = q.copy()
        for _, index, value in frame["changes"]:
            q.flat[index] = value
        if frame["step"]:
            state, action, after = frame["step"]
            reward = float(re.search(r"reward (\S+),", frame["happened"])[1])
            before[state, action] += 0.5 * (
                reward + 0.9 * before[after].max() - before[state, action]
            )
            assert np.allclose(q, before, atol=1e-5)
            steps += 1
    assert steps > 80 and q[[15, 10, 11, 12, 13, 14]].argmax(axis=1).tolist() == [0, 1, 1, 1, 1, 2]
    assert "q[15, up] = 0 + 0.5 * (-1 - 0)\n  = -0.5" in said(run["frames"][1])["Your code"]


def test_monte_carlo_is_only_asked_about_complete_episodes():
    (run,) = runs_of(solution("hw2"), "first_visit_mc", "hw2")
    changing = [frame for frame in run["frames"] if frame["changes"]]
    assert len(changing) == 12 and all(not one["step"] or one["step"][2] == 19 for one in changing)


def test_wrong_code_stops_on_the_grid_at_its_first_wrong_update(knows):
    wrong, whole = runs_of(PAST_THE_END, "q_learning", knows=knows)
    last = wrong["frames"][-1]
    assert wrong["grid"] and last["title"] == "Episode 1, step 6" and last["wrong"] == [[0, 58]]
    assert "is q[19, up]" in said(last)["Your code"]
    assert "target = -1, the reward alone" in said(last)["The right update"]
    assert not whole["wrong"] and len(whole["frames"]) > 100


def test_a_mistake_that_needs_exploring_is_shown_on_a_small_case(knows):
    greedy = edited(solution("hw3"), "q[next_state, next_action]", "q[next_state].max()")
    wrong, _ = runs_of(greedy, "sarsa", knows=knows)
    last = wrong["frames"][-1]
    state, action, after = last["step"]
    assert not wrong["grid"] and last["wrong"] == [
        [0, wrong["tables"][0]["shape"][1] * state + action]
    ]
    went_on = re.fullmatch(r"Your code went on to play action (\d)\.", said(last)[""])
    assert f"is q[{after}, {went_on[1]}]" in said(last)["The right update"]


def test_a_wrong_action_is_told_as_one(knows):
    wrong, _ = runs_of(edited(Q_LEARNING, "argmax", "argmin"), "q_learning", knows=knows)
    assert "the table at that moment allows only" in said(wrong["frames"][-1])["What is wrong"]


def test_a_fault_in_no_single_update_is_not_pinned_on_one(knows):
    rarely = edited(Q_LEARNING, "< epsilon", "< epsilon / 2")
    (play,) = data_of(played(rarely, "q_learning", knows=knows))
    assert play["verdict"].startswith("No single update") and not play["runs"][0]["wrong"]


def test_a_generator_that_outlives_the_call_is_wound_back():
    (run,) = runs_of(OWN_GENERATOR, "q_learning")
    assert all(len(frame["changes"]) == 1 for frame in run["frames"][1:20])


def test_runs_that_cannot_be_repeated_are_not_passed_off_as_one():
    source = "from random import SystemRandom\n" + Q_LEARNING.replace(
        "rng.random", "SystemRandom().random"
    )
    (run,) = runs_of(source, "q_learning")
    assert "each frame is a run of its own" in run["about"] and len(run["frames"]) == 31


@pytest.mark.parametrize(
    "result, words",
    [
        ("np.array(q).T", "transposed"),
        ("None", "return` missing"),
        ("q * np.nan", "nan"),
        ("1", "shape"),
    ],
)
def test_a_result_of_the_wrong_form_still_makes_a_page(result, words):
    source = edited(Q_LEARNING, "list(table.values())", result)
    assert words in str(runs_of(source, "q_learning")[0]["frames"][-1]["blocks"])


def test_a_function_that_is_missing_has_no_wrong_update():
    (play,) = data_of(played(Q_LEARNING, "sarsa"))
    assert not play["runs"] and "There is no function called `sarsa`" in play["verdict"]


def test_without_the_earlier_tables_no_update_is_called_the_first(key, monkeypatch):
    monkeypatch.setattr(KeyWithMoments, "_program", FrozenOracle._program)
    late = edited(Q_LEARNING, "+= alpha *", "+= alpha / (1 + (env.lengths[-1] > 1)) *")
    (play,) = data_of(played(late, "q_learning", knows=key))
    assert "on a small case, at or before episode" in play["verdict"]


def test_a_handout_plays_from_its_key(released, tmp_path):
    zipfile.ZipFile(released / "dist/hw2_prediction-handout.zip").extractall(tmp_path)
    handout = tmp_path / "hw2_prediction"
    assert "Write first_visit_mc first" in rlgrade("play", cwd=handout)
    wrong = edited(
        solution(), "0.0 if step.terminated else v[step.next_state]", "v[step.next_state]"
    )
    write(handout, {"assignments/hw2_prediction/prediction.py": wrong})
    out = rlgrade("play", cwd=handout)
    assert "td0: It goes wrong on the grid" in out and "batch_mc: It passes" in out
    assert "batch_td: It goes wrong on the grid, first at n_passes = 1." in out
    shown = browser.load(handout / "play.html")
    assert [one for one in shown.all("polygon") if one.get("class") == "wrong"]


def test_the_command_confines_the_code_and_survives_it(tmp_path):
    peek = f"open({str(HOMEWORKS['hw3'].solution_file)!r}); env.reset()\n    return list"
    hang = "def sarsa(*args, **kwargs):\n    while True: pass\n"
    write(tmp_path, {"control.py": edited(Q_LEARNING, "env.reset()\n    return list", peek) + hang})
    out = rlgrade("play", tmp_path, "--only", "sarsa,q_learning", "--out", tmp_path / "a.html")
    assert "sarsa: It cannot be played. It was still running" in out
    assert "PermissionError" in (tmp_path / "a.html").read_text("utf-8")


def test_a_learner_is_not_blamed_for_the_exercise_that_it_calls(tmp_path):
    wrong = starting_with(solution(), "discounted_returns", "gamma = 1.0")
    write(tmp_path, {"prediction.py": wrong})
    out = rlgrade("play", tmp_path, "--only", "first_visit_mc", "--out", tmp_path / "a.html")
    assert "It calls your discounted_returns, which fails its own checks" in out
    assert "grade ONLY=discounted_returns" in (tmp_path / "a.html").read_text("utf-8")


def test_bad_input_gets_a_message(tmp_path):
    write(tmp_path, {"control.py": stub("hw3")})
    assert "Choose from: sarsa" in rlgrade("play", tmp_path, "--only", "sarssa", status=2)
    assert "nothing to play" in rlgrade("play", tmp_path, "--only", "epsilon_greedy", status=2)
    assert "is a folder" in rlgrade("play", tmp_path, "--out", tmp_path, status=2)


def in_browser(text, tmp_path, steps):
    """What `note` was given, as these lines of script used the page."""
    script = f"""const notes = [], note = (id) => notes.push($(id).innerText);
    {steps.replace("END", "document.body.dataset.notes = JSON.stringify(notes)")}"""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    text = text.replace("script-src", f"script-src 'sha256-{digest}'")
    write(tmp_path, {"a.html": text.replace("</body>", f"<script>{script}</script></body>")})
    return json.loads(browser.load(tmp_path / "a.html").all("body")[0]["data-notes"])


def test_the_controls_work_in_a_browser(tmp_path):
    steps = """let tick; window.setInterval = (then) => (tick = then, 1);
    note("update"); $("back").click(); note("update");
    $("slider").value = 1; $("slider").dispatchEvent(new Event("input")); note("update");
    $("step").click(); note("update");
    $("play").click(); note("play"); for (let n = 0; n < 4; n++) tick();
    note("update"); note("play");
    $("runs").lastChild.click(); note("update"); END"""
    notes = in_browser(played(PAST_THE_END, "q_learning"), tmp_path, steps)
    step = "Episode 1, step {}".format
    heads = [step(6), step(5), step(1), step(2), "Pause", step(6), "Play", "Before learning"]
    assert [one.split("\n")[0] for one in notes] == heads and "The right update" in notes[0]


def test_what_the_code_says_stays_text(tmp_path):
    markup = "</script><img src=x><!--"
    source = edited(Q_LEARNING, "return list(table.values())", f"raise ValueError({markup!r})")
    text = played(source, "q_learning")
    assert markup in in_browser(text, tmp_path, 'note("update"); END')[0]
    assert "<img" not in text and not re.search(r"(src|href)=\"", text)


def test_a_notebook_shows_the_page(tmp_path):
    cells = [
        f"import sys; sys.path.insert(0, {str(COURSE.root)!r})\n"
        "from autograder.student.kernel import Grader\ngrader = Grader('hw3', globals())",
        "grader.play()\ngrader.play('sarsa')\ngrader.play('sarssa')",
        PAST_THE_END,
        "grader.play('q_learning')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    printed, _ = execute(notebook, tmp_path, tmp_path)
    assert re.search(r"nothing to play.*`sarsa` has not been run.*mean 'sarsa'", printed, re.S)
    (output,) = notebook.cells[-1].outputs
    (play,) = data_of(html.unescape(output.data["text/html"]))
    assert play["verdict"] == "It goes wrong on the grid, first at episode 1, step 6."
