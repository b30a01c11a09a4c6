"""A known mistake finds its place in a solution however that is laid out."""

import ast
import functools
import re

import pytest

from autograder.authoring import FIRST, call
from autograder.model.calls import TIMEOUT
from autograder.reference.live.oracle import LiveOracle
from autograder.reference.live.program import Program
from tests.support import HOMEWORKS, copy_course, edited, oracle, rlgrade, solution, write


def programs(live):
    return {
        (name, form): ast.dump(ast.parse(live.program(exercise, form).source))
        for name, exercise in live.homework.exercises.items()
        for form in live.hints(exercise)
    }


@pytest.mark.parametrize("key", HOMEWORKS)
def test_comments_and_blank_lines_change_no_mistake(key):
    live = LiveOracle(HOMEWORKS[key])
    live.source = re.sub(r"(?m)^( +[a-z].*[^\"])$", r"\1  # it's (so\n\n# more", solution(key))
    assert live.source.count("# more") > 50 and programs(live) == programs(oracle(key))


@pytest.mark.parametrize(
    "body",
    [
        "x = g(a, 'k') + b",
        'x=g( a,"k" )+b',
        "x = (\n        g(\n            a,  # why\n            'k',\n        )\n        + b\n    )",
        "x = (g(a, 'k')) + \\\n (b)",
    ],
)
def test_wrapping_quotes_and_spare_marks_make_no_difference(body):
    program = Program("f", f"def f(a, b):\n    {body}\n    return x", [{"g": lambda a, k: a}])
    wrong = program.edited({'x = g(a, "k") + b\n    return': "x = a - b\n    return"})
    assert wrong.run("f", 1, call(5, 3)).parts[0] == 2
    assert program.edited({"x = g(a, 'k') - b": ""}) is None


def test_decorators_survive_and_every_loop_has_a_guard():
    source = (
        "@functools.cache\ndef twice(x):\n    return 2 * x\n\n"
        "def f(x):\n    while True:  # until done\n        if x: return twice.__wrapped__(x)"
    )
    program = Program("f", source, [{"functools": functools}])
    assert program.edited({FIRST: "x += 1"}).run("f", 1, call(1)).parts[0] == 4
    assert program.run("f", 1, call(0)).fault.kind == TIMEOUT


@pytest.mark.parametrize(
    "file, old, new, message",
    [
        (
            "planning.py",
            "    change = np.abs(new_v - v)",
            "    change = np.abs(v - new_v)",
            "no longer",
        ),
        (
            "mistakes.py",
            '{"- gamma * moves"',
            '{"gama": ""}, {"- gamma * moves"',
            "matches no solution",
        ),
        ("mistakes.py", '"belief_update": [', '"belief": [', "Choose from: belief_update"),
    ],
)
def test_a_lost_form_or_an_unknown_key_is_an_error(file, old, new, message, tmp_path):
    folder = copy_course(tmp_path) / "solutions/hw1_planning"
    write(folder, {file: edited((folder / file).read_text(), old, new)})
    assert message in rlgrade("generate", "--homework", "hw1", cwd=tmp_path, status=2)
    assert message in rlgrade("verify", "--homework", "hw1", cwd=tmp_path, status=1)
