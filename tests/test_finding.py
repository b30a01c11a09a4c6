"""Files as people really save and upload them."""

import io
import json
import tarfile
import zipfile

import nbformat
import pytest

from autograder.submission import files
from tests.support import (
    ROOT,
    by_name,
    edited,
    graded,
    lost,
    rlgrade,
    solution,
    starting_with,
    stub,
    told,
    write,
)

ONE = ["discounted_returns"]
WORK = solution()
OTHER_WORK = edited(WORK, "g = 0.0", "g = 0")
FAULTY = edited(WORK, "g = 0.0", "g = 1.0")


def zipped(entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(entries):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, text in entries.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return data.getvalue()


def notebook(*cells):
    return nbformat.writes(
        nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    )


REPOSITORY = {
    "repo/.git/prediction.py": OTHER_WORK,
    "repo/env/pyvenv.cfg": "",
    "repo/env/lib/prediction.py": OTHER_WORK,
    "__MACOSX/repo/._prediction.py": b"\0\5\x16",
    "repo/.ipynb_checkpoints/prediction-checkpoint.ipynb": notebook(OTHER_WORK),
    "repo/assignments/hw2_prediction/prediction.py": stub(),
    "repo/assignments/hw2_prediction/prediction.ipynb": notebook(stub()),
    "repo/assignments/hw2_prediction/checks.py": (
        ROOT / "assignments/hw2_prediction/checks.py"
    ).read_text(),
    "repo/conftest.py": "raise SystemExit",
    "repo/mine/numpy.py": "raise SystemExit",
    "repo/mine/shared.py": "raise SystemExit",
    "repo/mine/try_it.py": "from hw import td0\ntd0()",
    "repo/mine/hw.py": WORK,
}


@pytest.mark.parametrize(
    "upload, found",
    [
        ({"prediction (1).py": WORK}, "prediction (1).py"),
        ({"a/b/PREDICTION.PY": WORK}, "PREDICTION.PY"),
        ({"my homework é.py": WORK}, "my homework é.py"),
        ({"prediction.py.txt": WORK}, "prediction.py.txt"),
        ({"prediction.py": b"\xef\xbb\xbf" + WORK.replace("\n", "\r\n").encode()}, "prediction.py"),
        ({"prediction.py": "# caf\xe9\n".encode("cp1252") + WORK.encode()}, "prediction.py"),
        (
            {"work.zip": zipped({"inner.zip": zipped({"x\\prediction.py": WORK})})},
            "x/prediction.py",
        ),
        ({"work.tar.gz": tarred({"./hw/prediction.py": WORK})}, "hw/prediction.py"),
        ({"hw2_test.py": WORK}, "hw2_test.py"),
        ({"test_prediction.py": WORK, "prediction.py": stub()}, "test_prediction.py"),
        ({"prediction.py": FAULTY, "old/Copy of hw.ipynb": notebook(WORK)}, "Copy of hw.ipynb"),
        ({"prediction.py": WORK, "prediction (1).py": FAULTY}, "/prediction.py"),
        ({"prediction.py": FAULTY, "prediction (1).py": WORK}, "prediction (1).py"),
        ({"hw.ipynb": notebook(f"%%writefile prediction.py\n{WORK}", "!make grade")}, "hw.ipynb"),
        (REPOSITORY, "repo/mine/hw.py"),
        ({"all.zip": zipped(REPOSITORY)}, "repo/mine/hw.py"),
        ({"prediction.py": stub(), "prediction.ipynb": notebook(WORK)}, "prediction.ipynb"),
        ({"prediction.py": WORK, "prediction.ipynb": notebook(stub())}, "prediction.py"),
        ({"prediction.py": WORK, "prediction.ipynb": notebook(WORK)}, "prediction.py"),
        ({"prediction.py": WORK, "prediction.ipynb": "{broken"}, "prediction.py"),
        (
            {
                "prediction.py": WORK,
                "prediction_old.py": OTHER_WORK,
                "old/prediction.py": OTHER_WORK,
            },
            "/prediction.py",
        ),
        (
            {"prediction.py": "def td0(): return 1", "prediction.ipynb": notebook(WORK)},
            "prediction.ipynb",
        ),
        (
            {
                "prediction.py": "from shared.envs import *\n" + stub(),
                "prediction.ipynb": notebook(WORK),
            },
            "prediction.ipynb",
        ),
        ({"prediction.py": "from impl import *", "impl.py": WORK}, ".py"),
    ],
)
def test_the_work_is_found(upload, found, tmp_path):
    result = graded(write(tmp_path, upload), only=ONE)
    assert lost(result) == [] and result.file.endswith(found)


def test_another_homeworks_helper_is_not_this_homework(tmp_path):
    upload = {
        "prediction.py": stub(),
        "off_policy.py": solution("hw4") + "\ndef discounted_returns(r): return r",
    }
    assert graded(write(tmp_path, upload), only=ONE).file.endswith("prediction.py")


@pytest.mark.parametrize(
    "upload, cause",
    [
        ({}, "no files at all"),
        ({f"{n}/prediction.py": "def td0(): 1 / 0" for n in range(21)}, "More than 20 files"),
        ({"essay.pdf": "x"}, "found essay.pdf"),
        ({"prediction.ipynb": '{\n<<<<<<< HEAD\n"cells": []}'}, "merge conflict"),
        ({"work.tar.gz": "not a tar"}, "not a readable tar"),
        ({"work.tgz": tarred({"../prediction.py": WORK})}, "leaves its folder"),
        ({"work.tar.gz": tarred({"prediction.py": WORK})[:-2000]}, "not a readable tar"),
        ({"prediction.py": WORK.encode("utf-16")}, "Save it again as UTF-8"),
        ({"prediction.ipynb": ""}, "not a readable notebook"),
        ({"prediction.ipynb": "[]"}, "not a readable notebook"),
        ({"prediction.ipynb": '{"nbformat": 5, "cells": []}'}, "not a readable notebook"),
        ({"prediction.ipynb": "[" + "[]," * 10**6}, "too much in its outputs"),
        ({"prediction.py": WORK + "#" * 2**20}, "more than 1 MB of code"),
        ({"work.zip": "not a zip"}, "not a readable zip"),
        ({"work.zip": zipped({"../prediction.py": WORK})}, "leaves its folder"),
        ({"work.zip": zipped({"/prediction.py": WORK})}, "leaves its folder"),
        ({"work.zip": zipped({f"{n}.txt": "" for n in range(5001)})}, "more than 5,000 files"),
    ],
)
def test_what_cannot_be_graded_says_why(upload, cause, tmp_path):
    result = graded(write(tmp_path, upload))
    assert cause in result.problem
    assert (result.score, result.worth) == (0, 100)


@pytest.mark.parametrize("size, cause", [(81, "limit for one file"), (501, "more than 500 MB")])
def test_size_limits(size, cause, tmp_path):
    with open(tmp_path / "prediction.ipynb", "wb") as file:
        file.truncate(size * files.MB)
    assert cause in graded(tmp_path).problem


def test_a_link_out_of_the_folder_is_refused(tmp_path):
    (tmp_path / "prediction.py").symlink_to(ROOT / "solutions/hw2_prediction/prediction.py")
    assert "link that leaves" in graded(tmp_path).problem


def test_a_file_that_staff_name_alone_gets_none_of_its_neighbours(tmp_path):
    main = """
import os
def discounted_returns(*a, **k):
    found = [name for name in ("grades.csv", "hw2-gradescope.zip") if os.path.exists(name)]
    try:
        import classmate
        found.append(classmate)
    except ImportError:
        pass
    raise ValueError(f"found {found}")
"""
    others = {"grades.csv": "1", "hw2-gradescope.zip": zipped({"a": ""}), "classmate.py": WORK}
    write(tmp_path, {"a.py": main, **others})
    assert "found []" in rlgrade("grade", tmp_path / "a.py", "--only", ONE[0])


HEAD, FUNCTION = (
    "import numpy as np",
    WORK[WORK.index("def discounted_returns") : WORK.index("def visits")],
)
WRONG = "def discounted_returns(rewards, *, gamma):\n    return rewards"


@pytest.mark.parametrize(
    "cells",
    [
        ["%matplotlib inline\n%pip install gym\n!rm -rf was_run\n" + HEAD, FUNCTION],
        [HEAD, "\n%%time\n" + FUNCTION],
        [HEAD, "%%bash\necho 'not python' > was_run", FUNCTION, "%%html\n<b>"],
        [HEAD, WRONG, "1 / 0", "await something()", "def broken(:", FUNCTION, FUNCTION],
        [FUNCTION, HEAD, "plt.plot(discounted_returns([1.0] * 10**9, gamma=1))"],
        [HEAD, "  " + FUNCTION.replace("\n", "\n  ")],
        [HEAD, "if __name__ == '__main__':\n  " + FUNCTION.replace("\n", "\n  ")],
        [f"%%writefile tools.py\n{HEAD}\n{FUNCTION}", "from tools import discounted_returns"],
        [
            HEAD,
            "x = (7\n% 4)\ns = '''\n%d\n!x'''\n%ls\nassert (x, s) == (3, '\\n%d\\n!x')\ndel x",
            FUNCTION,
        ],
    ],
)
def test_a_notebook_grades_like_the_file(cells, tmp_path):
    assert lost(graded(write(tmp_path, {"prediction.ipynb": notebook(*cells)}), only=ONE)) == []


V3 = {
    "nbformat": 3,
    "nbformat_minor": 0,
    "metadata": {},
    "worksheets": [
        {
            "cells": [
                {
                    "cell_type": "code",
                    "input": WORK,
                    "outputs": [],
                    "language": "python",
                    "metadata": {},
                }
            ]
        }
    ],
}
COLAB = {
    "nbformat": 4,
    "nbformat_minor": 0,
    "metadata": {},
    "cells": [
        {"cell_type": "code", "source": None, "metadata": {}},
        {
            "cell_type": "code",
            "metadata": {"id": "x"},
            "source": WORK.splitlines(True),
            "outputs": [
                {"output_type": "display_data", "data": {"image/png": "A" * 30 * files.MB}}
            ],
        },
    ],
}


@pytest.mark.parametrize("content", [V3, COLAB], ids=["v3", "colab with 30 MB of plots"])
def test_other_notebook_formats(content, tmp_path):
    assert (
        lost(
            graded(write(tmp_path, {"Copy of hw.ipynb": "\ufeff" + json.dumps(content)}), only=ONE)
        )
        == []
    )


def test_a_notebook_exported_as_a_script(tmp_path):
    script = (
        f"{HEAD}\nget_ipython().system('ls')\n"
        f"get_ipython().run_cell_magic('time', '', {FUNCTION!r})\n"
    )
    assert lost(graded(write(tmp_path, {"prediction.py": script}), only=ONE)) == []


def test_the_last_definition_wins_and_errors_name_the_cell(tmp_path):
    crashing = starting_with(FUNCTION, "discounted_returns", "[][0]")
    result = graded(
        write(tmp_path, {"prediction.ipynb": notebook(HEAD, FUNCTION, crashing)}), only=ONE
    )
    line = crashing.split("\n").index("    [][0]") + 1
    assert f"prediction.ipynb, cell 3, line {line}, in" in told(by_name(result)[ONE[0]])


@pytest.mark.parametrize("right_one", ["prediction.py", "prediction (1).py"])
def test_the_hidden_questions_never_decide_between_files(right_one, tmp_path):
    wrong = WORK.split("ANSWERS")[0] + "ANSWERS" + WORK.split("ANSWERS")[1].replace('"b"', '"a"')
    upload = {"prediction.py": wrong, "prediction (1).py": wrong, right_one: WORK}
    result = graded(write(tmp_path, upload), only=ONE)
    assert result.file.endswith("/prediction.py") and "prediction (1).py" in result.notes[0]


def test_a_notebook_of_printed_lines_is_read_up_to_the_stated_limit(tmp_path):
    cell = COLAB["cells"][1] | {
        "outputs": [{"output_type": "stream", "text": ["1,2\n"] * 4_000_000}]
    }
    text = json.dumps(COLAB | {"cells": [cell]}, indent=1)
    assert 40 * files.MB < len(text) < files.MAX_FILE_SIZE
    assert lost(graded(write(tmp_path, {"prediction.ipynb": text}), only=ONE)) == []


def test_a_cell_that_colab_commented_out_is_said_to_be_that(tmp_path):
    text = "# %%time\n# " + FUNCTION.replace("\n", "\n# ")
    (note,) = graded(write(tmp_path, {"hw.py": text}), only=ONE).notes
    assert "`discounted_returns` is commented out" in note and ".ipynb" in note
