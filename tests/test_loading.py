"""What ran for the student runs for us: compared with real Python and a real kernel."""

import os
import random
import re
import sys

import nbformat
import pytest

from autograder.report import text
from tests.support import by_name, graded, lost, rlgrade, run, told, write
from tests.test_finding import notebook
from tests.test_notebook_kernel import execute

# Ways to set something up: the cells, the other files, and an expression that then gives N.
SETUPS = {
    "update": (["T = {}", "T.update(n=N)"], {}, "T['n']"),
    "method": (
        [
            "AGENTS = {}\nclass Agent:\n    n = N\n"
            "    def act(self): return action_values(0, 0, 0, gamma=0)",
            "AGENTS.update(q=Agent())",
        ],
        {},
        "AGENTS['q'].n",
    ),
    "global": (["def set_it():\n    global G\n    G = N", "set_it()"], {}, "G"),
    "exec": (["exec('E = N')"], {}, "E"),
    "argparse": (
        [
            "import argparse\np = argparse.ArgumentParser()\np.add_argument('--n', default=N)",
            "flags = p.parse_known_args()[0]",
        ],
        {},
        "flags.n",
    ),
    "main guard": (["if __name__ == '__main__':\n    M = N"], {}, "M"),
    "fallback": (["try:\n    import no_such\n    F = 7\nexcept ImportError:\n    F = N"], {}, "F"),
    "package": (
        ["import kit"],
        {
            "kit/__init__.py": "from .deep.one import K",
            "kit/deep/__init__.py": "",
            "kit/deep/one.py": "from ..base import B as K",
            "kit/base.py": "B = N",
        },
        "kit.K",
    ),
    "by location": (
        [
            "import importlib.util as u\nspec = u.spec_from_file_location('far', 'lib/far.py')",
            "far = u.module_from_spec(spec)\nspec.loader.exec_module(far)",
        ],
        {"lib/far.py": "def get(): return N"},
        "far.get()",
    ),
    "made-up name": (
        ["import importlib\nmade = importlib.import_module('ma' + 'de')"],
        {"made.py": "X = N"},
        "made.X",
    ),
    "path": (
        ["import sys\nsys.path.append('extra')\nfrom bits import BIT"],
        {"extra/bits.py": "BIT = N"},
        "BIT",
    ),
    "data": (
        ["import glob, os\nD = int(open(glob.glob(os.path.join('data', '*'))[0]).read())"],
        {"data/n.txt": "N"},
        "D",
    ),
    "dataclass": (
        ["import dataclasses as dc\n@dc.dataclass\nclass C:\n    n: int = N"],
        {},
        "C().n * (dc.fields(C)[0].type is int)",
    ),
    "text of a table": ([], {}, "N * ('...' not in str(np.arange(20)))"),
    "star": (["from more import *"], {"more.py": "S = N\nif __name__ == '__main__': S = 9"}, "S"),
}
MAGIC_SETUPS = {
    "run": (["%run tools.py"], {"tools.py": "_n = N\ndef tool(): return _n"}, "tool()"),
    "run -i": (["I = 0\n%run -i step"], {"step.py": "I += N"}, "I"),
    "run a notebook": (["%run other.ipynb"], {"other.ipynb": notebook("O = N")}, "O"),
    "writefile": (
        ["%%writefile w.py\nW = 0\n", "%%writefile -a w.py\nW += N", "import w"],
        {},
        "w.W",
    ),
    "written data": (["%%writefile n.cfg\nN"], {}, "int(open('n.cfg').read())"),
    "time": (["%%time\nA = N", "%time B = A\nA2 = %time B"], {}, "A2"),
    "capture": (["%%capture\nCAP = N"], {}, "CAP"),
    "timeit": (["TI = N", "%%timeit -n1 -r1\nTI = 5"], {}, "TI"),
    "env": (["%env MY_N=N\nimport os"], {}, "int(os.environ['MY_N'])"),
    "pylab": (["%pylab inline"], {}, "int(zeros(1).sum() + N)"),
}
ONE = "np.ones((1, 1, 1)), np.ones((1, 1)), np.ones(1), gamma=1"
PLOT = "import matplotlib.pyplot as plt\nfig, (a, b) = plt.subplots(1, 2)\nline, = a.plot([1, 2])"
AFTERWARDS = [
    f"print(action_values({ONE}))",
    f"for _ in range(300):\n    print(np.ones((9, 9)), action_values({ONE}))",
    f"{PLOT}\nfig.savefig('x.png')",
    "total = 0\nfor i in range(3_000_000):\n    total += i",
    "import doctest\ndoctest.testmod()",
]
MAGICS_AFTERWARDS = ["%matplotlib inline", "%timeit -n1 -r1 1", "!echo hi", "np.zeros?", "%whos"]
INSIDE = ["pass", "print(R)", "from tqdm import tqdm; list(tqdm(R))", "import warnings"]
MAGICS_INSIDE = ["display(R)", "from IPython.display import clear_output; clear_output()"]


def generated(seed, is_notebook):
    """Right code, if every set-up gives 1. In one program of three, one of them gives 2."""
    rng = random.Random(seed)
    setups = SETUPS | (MAGIC_SETUPS if is_notebook else {})
    # Programs take turns through the set-ups, so that a few of them try all.
    names = [list(setups)[(seed * 4 + i) % len(setups)] for i in range(4)]
    cells, files, factors = ["import numpy as np"], {}, []
    for name in rng.sample(names, 4):
        number = "2" if seed % 3 == 2 and name == names[seed % 4] else "1"

        def filled(text, number=number):
            return re.sub(r"(?<![A-Z_])N\b", number, text)

        own_cells, own_files, factor = setups[name]
        cells += map(filled, own_cells)
        files |= {path: filled(content) for path, content in own_files.items()}
        factors.append(filled(factor))
    function = (
        f"def action_values(P, R, v, *, gamma):\n"
        f"    {rng.choice(INSIDE + MAGICS_INSIDE * is_notebook)}\n"
        f"    return (R + gamma * P @ v) * {' * '.join(factors)}"
    )
    cells.insert(rng.randint(1, len(cells)), function)
    return cells + rng.sample(AFTERWARDS + MAGICS_AFTERWARDS * is_notebook, 2), files


@pytest.mark.parametrize("is_notebook", [False, True])
@pytest.mark.parametrize("seed", range(int(os.environ.get("PROGRAMS", 12))))
def test_the_grader_agrees_with_python_and_with_a_kernel(seed, is_notebook, tmp_path):
    cells, files = generated(seed, is_notebook)
    probe = f"print('It gives', int(action_values({ONE})[0, 0]))"
    home = write(tmp_path / "home", {**files, "planning.py": "\n".join([*cells, probe])})
    if is_notebook:
        printed, _ = execute(nbformat.reads(notebook(*cells, probe), 4), home, tmp_path)
        files["planning.ipynb"] = notebook(*cells)
    else:
        printed = run(sys.executable, "planning.py", cwd=home, MPLBACKEND="Agg")
        files["planning.py"] = "\n".join(cells)
    (result,) = graded(write(tmp_path / "up", files), "hw1", ["action_values"]).exercises
    assert ("It gives 2" in printed) == (seed % 3 != 2) == result.passed, told(result)


HEAD = "import numpy as np"
RIGHT = "def action_values(P, R, v, *, gamma):\n    return R + gamma * np.dot(P, v) * max(1, 0)"
STUB = "def action_values(P, R, v, *, gamma):\n    raise NotImplementedError"
SLOW = "for i in range(10**9):\n    pass"


def result_of(folder, *cells, **files):
    write(folder, {"planning.ipynb": notebook(*cells), **files})
    return graded(folder, "hw1", ["action_values"])


@pytest.mark.parametrize(
    "cell, note",
    [
        (STUB, "replaces your `action_values`"),
        (f"action_values = action_values({ONE})", "replaces your `action_values`"),
        ("for action_values in range(3): pass", "replaces your `action_values`"),
        ("del action_values", "replaces your `action_values`"),
        ("from planning import *", "replaces your `action_values`"),
        ("max = 3", "replaces your `max`"),
        ("np = 0.5", "replaces your `np`"),
        (SLOW, "ran too long"),
        ("while True:\n    try:\n        while True: pass\n    except: pass", "ran too long"),
        ("import sys; sys.exit()", "went on with the next statement"),
        ("import os; os._exit(0)", "ended the program"),
        ("1 / 0", "ZeroDivisionError"),
        ("!ls", "Shell commands are not run"),
        ("%%bash\nls", "`%bash` is not run"),
        ("import importlib; importlib.import_module('pytest')", "`pytest` is not on the grading"),
    ],
)
def test_what_is_stopped_skipped_or_put_back_costs_nothing_and_is_noted(cell, note, tmp_path):
    result = result_of(tmp_path, HEAD, RIGHT, cell, **{"planning.py": STUB})
    assert lost(result) == [] and len(result.notes) == 1
    assert note in result.notes[0] and "cell 3, line" in result.notes[0]


def test_a_set_up_is_run_however_many_slow_experiments_come_first(tmp_path):
    uses = RIGHT.replace("max(1, 0)", "T['n']")
    result = result_of(tmp_path, HEAD, "T = {}", *[SLOW] * 8, "T.update(n=1)", uses)
    assert lost(result) == [] and "and 5 more: It ran too long" in result.notes[0]


def test_an_experiments_large_table_does_not_fill_the_memory(tmp_path):
    uses = RIGHT.replace("max(1, 0)", "np.zeros(30_000_000).ndim")
    assert lost(result_of(tmp_path, HEAD, uses, "big = np.zeros(40_000_000)")) == []


def test_an_import_that_the_server_lacks_does_not_take_the_next_with_it(tmp_path):
    imports = f"try:\n    import pandas\n    {HEAD}\nexcept ImportError:\n    !pip install pandas"
    assert lost(result_of(tmp_path, imports, RIGHT)) == []


@pytest.mark.parametrize(
    "code",
    [
        "from tqdm.notebook import tqdm, trange; list(tqdm(R)), list(trange(2))",
        "import tqdm; list(tqdm.tqdm_notebook(R)); import tqdm.auto; tqdm.auto.tqdm(R).close()",
        "import pdb; pdb.set_trace()",
        "import seaborn as sns; sns.heatmap(R)",
        "from matplotlib import pyplot as plt; n, bins, _ = plt.hist(v); plt.savefig('no/x.png')",
        "import matplotlib.pyplot as plt; [a.plot(v) for a in plt.subplots(2, 3)[1].flat]",
        "from shared.plots import draw_path; draw_path(None, None, [])",
        "from IPython import get_ipython, display; display.display(get_ipython())",
        """assert f"{"a"}{{}}{'-'.join(["b", "\\n"])!r:>3}" == "a{}'b-\\\\n'" """,
    ],
)
def test_showing_things_inside_an_exercise_costs_nothing(code, tmp_path):
    result = result_of(tmp_path, HEAD, RIGHT.replace("\n", f"\n    {code}\n"))
    assert lost(result) == [] and result.notes == [], text.report(result)


def test_not_written_as_an_exclamation_mark_is_a_syntax_error(tmp_path):
    result = result_of(tmp_path, HEAD, RIGHT.replace("\n", "\n    alive = !gamma\n"))
    assert "SyntaxError" in told(by_name(result)["action_values"])


def test_the_main_file_may_be_a_module_of_a_package(tmp_path):
    main = f"{HEAD}\nfrom ..common import ONE\n" + RIGHT.replace("max(1, 0)", "ONE")
    files = {
        "v1.2/hw/planning.py": main,
        "v1.2/common.py": "from .x import *",
        "v1.2/x.py": "ONE=1",
    }
    assert lost(graded(write(tmp_path, files), "hw1", ["action_values"])) == []


def test_a_data_file_is_found_whatever_its_letter_case(tmp_path):
    uses = RIGHT.replace("max(1, 0)", "int(open('Data/One.TXT').read())")
    assert lost(result_of(tmp_path, HEAD, uses, **{"data/one.txt": "1"})) == []


@pytest.mark.parametrize("cell", ["from tools import ahead", "%run tools.py"])
def test_a_bug_in_a_helper_file_is_located(cell, tmp_path):
    main = "def action_values(P, R, v, *, gamma):\n    return R + gamma * ahead(P, v)"
    tools = "def ahead(P, v):\n    total = P @ v\n    return total + v[0]"
    (result,) = result_of(tmp_path, cell, main, **{"tools.py": tools}).exercises
    assert result.repaired and result.spots[0].place.endswith("tools.py:3")


def test_an_experiment_cannot_spoil_the_students_files_where_there_are_no_walls(tmp_path):
    saved = str(write(tmp_path, {"results.csv": "hours of work"}) / "results.csv")
    code = f"{HEAD}\n{RIGHT}\nopen({saved!r}, 'w')\nimport os\nos.remove({saved!r})"
    work = write(tmp_path / "work", {"planning.py": code})
    output = rlgrade("grade", work, "--trust", "--only", "action_values")
    assert (tmp_path / "results.csv").read_text() == "hours of work"
    assert "10/10" in output and "cannot change" in " ".join(output.split())
