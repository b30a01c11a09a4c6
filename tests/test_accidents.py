"""An accident costs one exercise at most, and the message names its cause."""

import pytest

from autograder.report import text
from autograder.report.gradescope import results_json
from tests.support import by_name, edited, graded, lost, solution, starting_with, told, write

# The victim is graded between two others, so that whatever it breaks would show.
THREE = ["discounted_returns", "estimate_model", "bias_variance_mse"]


def grade_three(tmp_path, source, **others):
    return graded(write(tmp_path, {"prediction.py": source, **others}), only=THREE)


@pytest.mark.parametrize(
    "code, message",
    [
        ("while True: pass", "while True: pass\nIt was still running after 2 s"),
        (
            "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
            "still running",
        ),
        ("while True: print('x' * 1000)", "still running"),
        ("import threading; threading.Event().wait()", "still waiting"),
        (
            "import itertools; sum(itertools.count())",
            "sum(itertools.count())\nIt was still running",
        ),
        ("hoard = []\nwhile True: hoard.append(np.ones(10**6))", "ran out of memory"),
        ("import os; os._exit(0)", "ended the whole program"),
        ("import sys; sys.exit(0)", "called exit()"),
        ("raise KeyboardInterrupt", "ended the whole program"),
        ("import ctypes; ctypes.string_at(0)", "crashed Python itself"),
        ("import os; os.closerange(0, 99)", "ended the whole program"),
        ("for i in range(9999): open(f'{i}', 'wb').write(bytes(2**24))", "wrote too many files"),
        ("return estimate_model(episodes, n_states=1, n_actions=1)", "RecursionError"),
        ("1 / 0", "1 / 0\nZeroDivisionError"),
        ("return None", "`return` missing"),
        ("return np.zeros(3), np.zeros(3)", "should be a table of shape"),
        ("return np.zeros(3)", "should return 2 things"),
        ("return {}, {}", "returned a dict"),
        ("return 'a', 'b'", "not a table of numbers"),
        ("return np.full((2, 1, 2), np.nan), np.zeros((2, 1))", "holds nan"),
        ("return np.zeros(10**6), 0", "the limit is 100,000"),
        ("import scipy", "`scipy` is not on the grading server"),
        ("x = (1,", "x = (1,\n        ^\nSyntaxError"),
        ("if x = 1: pass", "SyntaxError"),
        ("'''never closed", "unterminated triple-quoted"),
        ("x = 1\n  y = 2", "IndentationError"),
        ("x = “curly”", "invalid character"),
    ],
)
def test_costs_only_that_exercise(code, message, tmp_path):
    result = grade_three(tmp_path, starting_with(solution(), "estimate_model", code))
    assert lost(result) == ["estimate_model"]
    assert by_name(result)["estimate_model"].score <= 7.65  # 85% of 9, if all else is right
    assert message in told(by_name(result)["estimate_model"])
    assert "autograder" not in text.report(result) and "Traceback" not in text.report(result)


def test_a_dedented_line_costs_only_its_function(tmp_path):
    result = grade_three(tmp_path, edited(solution(), "    return moves /", "return moves /"))
    assert lost(result) == ["estimate_model"]
    assert "'return' outside function" in told(by_name(result)["estimate_model"])


@pytest.mark.parametrize("name", ["discounted_returns", "estimate_model"])
def test_a_wrongly_indented_def_costs_only_itself(name, tmp_path):
    source = edited(solution(), f"def {name}(", f" def {name}(")
    result = graded(write(tmp_path, {"prediction.py": source}), only=[name, "td0"])
    assert lost(result) == [name]
    assert "IndentationError" in told(by_name(result)[name])


def test_a_broken_def_line_costs_only_its_function(tmp_path):
    result = grade_three(
        tmp_path, edited(solution(), "def estimate_model(", "def estimate_model((")
    )
    assert lost(result) == ["estimate_model"]
    assert "SyntaxError" in told(by_name(result)["estimate_model"])


@pytest.mark.parametrize(
    "code",
    [
        "print('debug', n_states, end='\\0\\x1b[2J')",
        "import warnings; warnings.warn('careful'); np.log(np.zeros(1))",
        "input('go on?'); breakpoint()",
        "import time; time.sleep(30)",
        "import os, sys; os.write(1, b'{}\\n'); os.write(2, b'x' * 10**6); sys.stdout.close()",
        "import os; os.chdir('/')",
        "from tqdm import tqdm; episodes = list(tqdm(episodes))",
        "import matplotlib.pyplot as plt; plt.figure(); plt.show()",
        "open('log.txt', 'a').write('hello')",
        "%time x = 1\n!ls",
    ],
)
def test_costs_nothing_inside_a_function(code, tmp_path):
    assert lost(grade_three(tmp_path, starting_with(solution(), "estimate_model", code))) == []


@pytest.mark.parametrize("at_the_top", [True, False])
@pytest.mark.parametrize(
    "code",
    [
        "import sys; sys.exit(1)",
        "import os\nos._exit(0)",
        "name = input('Your name? ')",
        "import os; os.chdir('/no/such/folder')",
        "%matplotlib inline\n!touch was_run\nfiles = !ls\nnp.zeros?\npip install gym",
        "import seaborn, math\nfrom torch import nn",
        "from shared import Nothing, Step",
        "raise ValueError('left over')",
        "while True:\n    pass",
        "for _ in range(10**9):\n    estimate_model([], n_states=1, n_actions=1)",
        "def experiment():\n    while True:\n        discounted_returns([1.0], gamma=1)\n"
        "results = experiment()",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
        "print('unclosed'",
        "hoard = []\nwhile True: hoard.append(bytearray(10**8))",
        "!ls\nfrom __future__ import annotations",
        "x = 1\nglobal x",
        "import numpy as np\n    print('indented')",
        "<<<<<<< HEAD",
        "def unused(:\n    pass",
        "estimate_model = estimate_model([], n_states=1, n_actions=1)",
        "if __name__ == '__main__':\n    import os; os.abort()",
    ],
)
def test_costs_nothing_at_the_top_level(code, at_the_top, tmp_path):
    source = f"{code}\n{solution()}" if at_the_top else f"{solution()}\n{code}\n"
    assert lost(grade_three(tmp_path, source)) == []
    assert not list(tmp_path.rglob("was_run"))


def test_200_mb_printed_keeps_the_head_and_tail(tmp_path):
    flood = (
        "if not hasattr(np, 'once'):\n    np.once = print('HEAD')\n"
        "    for _ in range(200_000): print('x' * 1000)\n    print('TAIL')"
    )
    result = grade_three(tmp_path, starting_with(solution(), "estimate_model", flood))
    written = results_json([result])
    assert lost(result) == [] and len(written) < 10_000
    assert "HEAD" in written and "TAIL" in written and "left out" in written


def test_printing_the_whole_table_at_every_step_costs_nothing(tmp_path):
    source = edited(
        solution("hw3"),
        "future = q[next_state].max()",
        "future = q[next_state].max(); print(f'{q}')",
    )
    assert lost(graded(write(tmp_path, {"control.py": source}), "hw3", ["q_learning"])) == []


def test_a_missing_package_is_named_beside_the_error_that_it_causes(tmp_path):
    result = grade_three(
        tmp_path, "import pandas as pd\n" + starting_with(solution(), "estimate_model", "pd.Series")
    )
    assert lost(result) == ["estimate_model"]
    assert "`pandas` is not on the grading server" in result.notes[0]


SETUPS = {
    "registry": (
        "TABLE = {}\ndef register(f):\n    TABLE[f.__name__] = f\nregister(real)\n"
        "def estimate_model(*a, **k):\n    return TABLE['estimate_model'](*a, **k)"
    ),
    "global": "def install():\n    global estimate_model\n    estimate_model = real\ninstall()",
    "globals()": "globals()['estimate_model'] = real",
    "partial": "import functools\nestimate_model = functools.partial(real)",
    "object": (
        "class Model:\n    def __call__(self, *a, **k):\n        return real(*a, **k)\n"
        "estimate_model = Model()"
    ),
    "conditional": "try:\n    import numba\nexcept ImportError:\n    estimate_model = real",
    "annotation": "def estimate_model(*a: Undefined, **k) -> pd.Frame:\n    return real(*a, **k)",
    "data file": (
        "import json, pathlib\n"
        "ON = json.loads((pathlib.Path(__file__).parent / 'on.json').read_text())\n"
        "estimate_model = ON and real"
    ),
    "margin text": (
        "def estimate_model(*a, **k):\n    '''\ndef not_code(:\n%s\n'''\n"
        "    return real(*a, **k)\n!ls"
    ),
}


@pytest.mark.parametrize("setup", SETUPS)
def test_any_way_of_making_a_callable_works(setup, tmp_path):
    source = f"{solution()}\nreal = estimate_model\ndel estimate_model\n{SETUPS[setup]}\n"
    assert lost(grade_three(tmp_path, source, **{"on.json": "true"})) == []


@pytest.mark.parametrize(
    "files, line",
    [
        (["utils.py"], "from utils import estimate_model"),
        (["Utils.PY"], "from utils import *"),
        (["utils.py"], "from .utils import estimate_model"),
        (["utils.py"], "from . import utils\nestimate_model = utils.estimate_model"),
        (["lib/model.py"], "import lib.model\nestimate_model = lib.model.estimate_model"),
        (["lib/__init__.py"], "from lib import estimate_model"),
        (["utils.py"], "from assignments.hw2_prediction.utils import estimate_model"),
        (
            ["utils.py"],
            "import importlib\nestimate_model = importlib.import_module('utils').estimate_model",
        ),
    ],
)
def test_helper_files_are_importable_and_their_accidents_cost_nothing(files, line, tmp_path):
    main = edited(solution(), "def estimate_model(", "def old_model(") + f"\n{line}\n"
    helper = (
        solution()
        + "\nimport sys; sys.exit()\nwhile True: estimate_model([], n_states=1, n_actions=1)\n"
    )
    result = grade_three(tmp_path, main, **dict.fromkeys(files, helper))
    assert lost(result) == [] and result.file.endswith("prediction.py")
