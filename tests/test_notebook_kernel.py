"""The generated notebooks: in a real kernel, on a mock of Colab, and as submissions."""

import inspect
import json
import os
import random
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from traitlets.config import Config

from autograder.cli import parser
from autograder.commands.staff import pages
from autograder.commands.staff.notebooks import make_notebook
from autograder.commands.staff.packing import handout_zip, zipped
from autograder.commands.staff.stubs import make_stub
from autograder.commands.student.job import Job
from autograder.model.course import Course
from autograder.model.figures import figures_of
from autograder.model.seeds import generator
from autograder.reference.live.freeze import freeze
from autograder.reference.live.oracle import LiveOracle
from autograder.student.kernel import Grader

COURSE = Course.find()
PLAIN = COURSE.root / "tests" / "submissions" / "plain"


def oracle_of(name):
    return LiveOracle(COURSE.homeworks(name)[0])


def text_of(name):
    oracle = oracle_of(name)
    return make_notebook(oracle.homework, make_stub(oracle.homework, oracle.source))


def notebook_of(name, filled=False):
    notebook, oracle = nbformat.reads(text_of(name), 4), oracle_of(name)
    source = (PLAIN / f"{oracle.homework.module}.py").read_text(encoding="utf-8")
    for cell in notebook.cells if filled else ():
        if task := re.match(r'(?s)def (\w+).*?"""Task: ', cell.source):  # the sample has none
            cell.source = inspect.getsource(getattr(oracle.solution, task[1]))
        elif "raise NotImplementedError" in cell.source and cell.cell_type == "code":
            cell.source, source = source, ""  # all of it in the first stub's cell
        elif "\nANSWERS = {" in cell.source:
            cell.source = f"ANSWERS = {oracle.solution.ANSWERS}"
    return notebook


def execute(notebook, folder, sockets):
    """What it printed, and how many pictures it showed. An error in a cell raises."""
    local = {"transport": "ipc", "ip": str(sockets / "k")} if os.name == "posix" else {}
    config, resources = Config(KernelManager=local), {"metadata": {"path": str(folder)}}
    NotebookClient(notebook, config=config, resources=resources).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    pictures = [one.data["image/png"] for one in outputs if "image/png" in one.get("data", {})]
    assert all(picture.startswith("iVBOR") for picture in pictures)  # a PNG, in base 64
    return "".join(output.get("text", "") for output in outputs), len(pictures)


@pytest.mark.parametrize("name", COURSE.names())
def test_a_notebook_is_reproducible_tidy_and_complete(name):
    text, homework = text_of(name), oracle_of(name).homework
    assert text == text_of(name)
    lint = [sys.executable, "-m", "ruff", "check", "--stdin-filename", "x.ipynb"]
    subprocess.run(lint, input=text.encode(), cwd=COURSE.root, check=True)
    calls = {cell.source for cell in notebook_of(name).cells}
    assert {f'grader.check("{one}")' for one in homework.exercises} <= calls
    assert {f'grader.plot("{one}")' for one in figures_of(homework)} <= calls


def test_a_stub_follows_the_heading_that_names_it_and_a_figure_its_last_stub(monkeypatch):
    page = "# Title\n\n## Tiger: `belief_update`\n\n```\n## `value_iteration`\n```\n\n## Sources"
    monkeypatch.setattr(pages, "prose", lambda homework: page)
    heads = [cell.source.split("\n")[0].split("(")[0] for cell in notebook_of("hw1").cells]
    assert heads[4:11] == [
        "## Tiger: `belief_update`",
        "def belief_update",
        "grader.check",
        "### Experiment: Listening for the tiger",
        "grader.plot",
        "## Sources",
        "def action_values",
    ]


def test_an_unfilled_notebook_runs_to_its_end(tmp_path):
    homework = oracle_of("hw3").homework
    printed, pictures = execute(notebook_of("hw3"), homework.folder, tmp_path)
    assert printed.count("\n  not started") == len(homework.exercises)
    assert "No curve for 'Sarsa': sarsa is not started." in printed
    assert pictures == 0


def test_a_filled_notebook_passes_and_plots_from_a_handout_on_colab(tmp_path):
    oracle = oracle_of("hw1")
    key = {
        path: text.encode()
        for name, exercise in oracle.homework.exercises.items()
        for path, text in freeze(oracle, exercise, generator(name)).items()
    }
    (tmp_path / "upload").write_bytes(handout_zip(COURSE, oracle, zipped(key)))
    (tmp_path / "content").mkdir()
    mock = f"""
import importlib.util, pathlib, subprocess, sys, types
uploads = [{{"handout (1).zip": pathlib.Path({str(tmp_path / "upload")!r}).read_bytes()}}]
sys.modules["google.colab"] = types.SimpleNamespace(files=types.SimpleNamespace(upload=uploads.pop))
find = importlib.util.find_spec
importlib.util.find_spec = lambda name, *rest: None if name == "tqdm" else find(name, *rest)
run = subprocess.run
subprocess.run = lambda words, **rest: print(*words[2:]) if "pip" in words else run(words, **rest)
"""
    notebook = notebook_of("hw1", filled=True)
    again = notebook.cells[1].source  # a second upload would find the mock empty
    notebook.cells.insert(0, nbformat.v4.new_code_cell(mock))
    notebook.cells.append(nbformat.v4.new_code_cell(again))
    printed, pictures = execute(notebook, tmp_path / "content", tmp_path)
    assert "pip install --quiet tqdm\n" in printed
    assert "Only Gradescope grades" in printed  # so it was the handout's grader, with its key
    assert printed.count("\npass  ") == len(oracle.homework.exercises)
    assert pictures == 2


@pytest.mark.parametrize("filled, score", [(False, 0), (True, 100)])
def test_the_grader_skips_the_notebooks_own_cells(filled, score, tmp_path):
    path = tmp_path / "x.ipynb"
    path.write_text(json.dumps(notebook_of("hw4", filled)), encoding="utf-8")
    (result,) = Job(COURSE, parser().parse_args(["grade", str(path)])).grade()
    assert (result.score, result.notes, result.problem) == (score, [], "")


def test_a_check_sees_the_latest_definition_and_leaves_the_kernel_as_it_was(capsys):
    def epsilon_greedy(values, *, epsilon, rng):
        print(np.zeros(100))
        return np.argmin(values)

    names = {}
    grader = Grader("hw3", names)
    before = np.random.get_state()[1].tolist(), random.getstate(), np.get_printoptions()
    grader.check("epsilon_greedy")
    assert "defines `epsilon_greedy` has not been run" in capsys.readouterr().out
    names["epsilon_greedy"] = epsilon_greedy
    grader.check(epsilon_greedy)
    out = capsys.readouterr().out
    assert "FAIL" in out and "It printed:" in out and len(out) < 5000
    grader.plot("windy")
    assert before == (np.random.get_state()[1].tolist(), random.getstate(), np.get_printoptions())


def test_a_notebook_is_shown_the_line_and_charges_a_bug_once(tmp_path):
    source = oracle_of("hw2").source
    cells = [
        f"import sys; sys.path.insert(0, {str(COURSE.root)!r})\n"
        "from autograder.student.kernel import Grader\ngrader = Grader('hw2', globals())",
        source,
        "def discounted_returns(rewards, *, gamma):\n    g, out = 0, []\n"
        "    for r in rewards[::-1]:\n        g = r - gamma * g\n        out.append(g)\n"
        "    return out[::-1]",
        "grader.check('discounted_returns')\ngrader.check('batch_mc')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    printed, _ = execute(notebook, tmp_path, tmp_path)
    assert "cell [3], line 4" in printed and "4 | g = r - gamma * g" in printed
    assert "discounted_returns  4.5/6" in printed and "batch_mc  8/8" in printed
