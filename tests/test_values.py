"""Arguments arrive as they were sent, and results are compared strictly."""

import json

import numpy as np
import pytest
from gymnasium.wrappers import TimeLimit

from autograder.authoring import Rng, call
from autograder.model.errors import Problem
from autograder.runner.calling import execute
from autograder.values import codec
from autograder.values.adapter import copy, literal
from autograder.values.tables import agree
from shared import Step, constant
from shared.envs import CliffWalking, Recorder

STEP = Step(0, 1, 2.0, 3, True)
VALUES = [
    STEP,
    [STEP],
    [[STEP], [STEP, STEP]],
    [STEP, 3],
    [[1, 2], [3]],
    (1,),
    (1, [2, ("three", None)]),
    {(0, 1): 0.5, 2: [True]},
    {"Array": 1},
    {3},
    np.float32(1.5),
    np.zeros((0, 3)),
    np.array([1, 2], np.int8),
    np.array([[-np.inf, np.inf]]),
    constant(0.5),
]


@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_a_value_is_the_same_when_sent_and_when_copied(value):
    for again in (codec.loads(codec.dumps(value)), copy(value)):
        assert type(again) is type(value) and repr(again) == repr(value)


@pytest.mark.parametrize("value", [one for one in VALUES if getattr(one, "size", 1)], ids=repr)
def test_a_literal_makes_the_value(value):
    assert repr(eval(literal(value), {"np": np, "Step": Step, "constant": constant})) == repr(value)


def test_code_cannot_change_the_arguments_of_a_case():
    def spoil(table, *, rows, rng):
        table["a"].append(1)
        rows[0][0][0] = 9
        return 0

    made = call({"a": []}, rows=([np.zeros(1)],), rng=Rng(0))
    assert not execute(spoil, 1, made).fault
    assert repr(made) == repr(call({"a": []}, rows=([np.zeros(1)],), rng=Rng(0)))


def test_a_wrapper_goes_with_its_world():
    env = codec.loads(codec.dumps(Recorder(TimeLimit(CliffWalking(), 2))))
    env.reset()
    assert [env.step(0)[3] for _ in range(2)] == [False, True]
    assert literal(env) == "TimeLimit(CliffWalking(), max_episode_steps=2)"


@pytest.mark.parametrize(
    "value", [json, lambda: 1, TimeLimit(Recorder(CliffWalking()), 2)], ids=range(3)
)
def test_what_cannot_be_sent_is_refused_by_name(value):
    with pytest.raises(Problem, match=r"module|function|Recorder"):
        codec.dumps([value])


@pytest.mark.parametrize("right", [np.inf, -np.inf, np.nan, 1.0])
@pytest.mark.parametrize("got", [np.inf, -np.inf, np.nan, 1.0])
def test_infinities_and_nan_match_only_themselves(got, right):
    assert agree([np.array([got])], [np.array([right])], 1e-5, 0) == (repr(got) == repr(right))
