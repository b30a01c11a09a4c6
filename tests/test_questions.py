"""Each kind of question, however its answer is spelt."""

from types import SimpleNamespace

import pytest

from autograder.judge.questions import judge_questions
from autograder.model.homework import ALL_OPTIONS, NUMBER, WRITTEN, Question
from autograder.model.results import PASS

OPTIONS = {"a": "One.", "b": "Two.", "c": "Three."}
ANY, ALL = Question("q", "", OPTIONS, 2), Question("q", "", OPTIONS, 2, ALL_OPTIONS)
CLOSE = Question("q", "", {}, 2, NUMBER, 0.01)


def judged(question, right, given):
    homework = SimpleNamespace(questions=[question], worth=lambda one: one.points)
    oracle = SimpleNamespace(answer=lambda name: (right, "Because."))
    return judge_questions(homework, {"q": str(given)}, oracle)


@pytest.mark.parametrize(
    ("question", "right", "accepted", "refused"),
    [
        (ANY, ["a", "c"], ["a", "(C)", ["c"], "three"], ["b", ["a", "b"], "ac", ""]),
        (ALL, ["a", "c"], [["c", "a"], {"a", "c"}, "A and C", "ac"], ["a", "abc", "acd", []]),
        (CLOSE, 0.33, [0.32, 0.34, "1/3", "3.3e-1"], [0.3401, "nan", "inf", "1/0", "a", ""]),
        (CLOSE, 0, [0, "-0.005"], [1, ""]),
    ],
)
def test_answers(question, right, accepted, refused):
    passing = [
        one for one in accepted + refused if judged(question, right, one).checks[0].status == PASS
    ]
    assert passing == accepted


def test_a_written_answer_is_gathered_and_not_judged():
    result = judged(Question("q", "", {}, 2, WRITTEN), "Bias.", " It bootstraps. ")
    assert (result.answers, result.checks) == ({"q": "It bootstraps."}, [])
