"""The numbers on the pages that no mark keeps current: worked examples, and code to copy."""

import math
import re
from contextlib import suppress
from importlib import import_module
from unittest.mock import Mock, patch

import numpy as np
import pytest

from autograder.commands.staff import pages, quoting
from autograder.model.homework import BY_HAND
from shared import Step, constant
from shared.envs import Tiger
from tests.support import HOMEWORKS, oracle
from tests.test_guessing import practice

NUMBER = r"-?\d+(?:\.\d+)?"
LATEX = {
    r"\\cdot": "*",
    r"\^": "**",
    r"\\ln (\d+)": r"log(\1)",
    r"\\sqrt\{(.*?)\}": r"sqrt(\1)",
    r"(?<=[\d)])\s*(?=[(sl])": "*",
}


def text_of(key):
    return " ".join(" ".join(pages.lesson(HOMEWORKS[key])).split())


def page_of(key):
    return import_module(f"assignments.{HOMEWORKS[key].name}.page")


def agrees(value, written):
    """To as many decimals as are written. A whole number must be all but exact."""
    decimals = len(written.partition(".")[2]) or 4
    return abs(value - float(written)) <= 0.5001 * 10**-decimals


def value_of(latex):
    for pattern, python in LATEX.items():
        latex = re.sub(pattern, python, latex)
    if re.fullmatch(r"([\d\s.+*/()-]|log|sqrt)+", latex):
        return eval(latex, vars(math).copy())


@pytest.mark.parametrize("key", HOMEWORKS)
def test_every_page_is_current_and_every_estimate_has_a_mark(key):
    assert quoting.stale(oracle(key)) == []
    page = " ".join(pages.prose(HOMEWORKS[key]).split())
    assert not re.findall(r"about -?[\d,.]*\d%?(?![\d,.%]*<!--=)", page)


@pytest.mark.parametrize("key", HOMEWORKS)
def test_the_arithmetic_holds(key):
    sums = 0
    for formula in re.findall(r"\$+(.+?)\$+", text_of(key)):
        *sides, result = (side.strip() for side in formula.split("="))
        for side in sides if re.fullmatch(NUMBER, result) else ():
            if (value := value_of(side)) is not None:
                assert agrees(value, result), formula
                sums += 1
    assert sums >= 4


@pytest.mark.parametrize("key", HOMEWORKS)
def test_worked_examples_give_the_solutions_results(key):
    """Pages work out the first of these discounts that a check has."""
    homework, live = HOMEWORKS[key], oracle(key)
    for name, exercise in homework.exercises.items():
        section = " ".join(one for one in pages.lesson(homework) if name in pages.named_in(one))
        written = re.findall(NUMBER, section.partition("**By hand.**")[2].split("**Practice")[0])
        for check in (one for one in exercise.checks if one.kind == BY_HAND):
            calls = [one.call for one in live.cases(exercise, check, np.random.default_rng(0))]
            gammas = [call.kwargs.get("gamma") for call in calls]
            gamma = next((one for one in (0.9, 1, None) if one in gammas), gammas[0])
            for call in (one for one in calls if one.kwargs.get("gamma") == gamma):
                parts = live.program(exercise).run(name, exercise.n_parts, call).parts
                if exercise.plain:
                    results = map(float, re.findall(NUMBER, str(parts[0])))
                else:
                    results = np.concatenate([np.ravel(part) for part in parts])
                for result in filter(None, results):
                    assert any(agrees(result, one) for one in written), (name, result)


class Seen(Exception):
    pass


@pytest.mark.parametrize(
    ("key", "name", "runs"),
    [("hw3", "sarsa", "late_sarsa"), ("hw7", "semi_gradient_sarsa", "climb")],
)
def test_code_to_copy_has_the_settings_that_were_measured(key, name, runs):
    code = re.search(r"(?s)```python\n(.*?)```", pages.prose(HOMEWORKS[key]))[1]
    learn = Mock(side_effect=Seen)
    with suppress(Seen):
        exec(code, vars(oracle(key).solution) | {name: learn})
    (env, table, *_), settings = learn.call_args
    typed = ", ".join(f"{key}={value}" for key, value in settings.items() if key != "rng")
    world = f"{runs}.env.unwrapped.__class__.__name__"
    assert quoting.filled(oracle(key), f"``<!--= {runs}.settings -->").startswith(f"`{typed}`")
    assert type(env.unwrapped).__name__ in quoting.filled(oracle(key), f"``<!--= {world} -->")
    assert not table.any()


def test_settings_that_a_check_keeps_to_itself():
    rng = np.random.default_rng(0)
    examples = import_module("assignments.hw2_prediction.examples")
    with patch.object(examples, "rollouts") as rollouts:
        examples.random_drives(rng, 1)
    assert rollouts.call_args.args[0].slip == 1 / 4 and "slips one time in four" in text_of("hw2")
    lengths = Mock(wraps=rng)
    assert {step.reward for step in examples.loops(lengths, 1)[0]} == {1}
    assert lengths.geometric.call_args.args[0] == 1 / 4
    assert "pays 1 a step and ends with chance 1/4" in text_of("hw2")

    checks = page_of("hw6").checks
    with (
        patch.object(checks, "walks", return_value=[[]]) as walks,
        patch.object(checks, "toward", return_value=np.zeros(19)) as toward,
    ):
        checks.walk_by_returns(Mock(), rng)
    count, steps = walks.call_args.args[1], walks.call_args.kwargs["max_steps"]
    alpha = toward.call_args.kwargs["alpha"]
    assert rf"{count} walks of at most {steps} steps, and with $\alpha = {alpha}$" in text_of("hw6")


def test_the_corridors_formula():
    formula = re.search(r"values the start at \$(.*?)\$", text_of("hw8"))[1]
    for p in (0.1, 0.5, 0.8):
        assert value_of(formula.replace("p", f"({p})")) == pytest.approx(page_of("hw8").worth(p))


def visit(reward, action=0, state=0, after=0, ends=True):
    return Step(state, action, reward, after, ends)


HALF = {"gamma": 0.5}
STAY_OR_GO = np.array([[[1.0], [0.0]]]), np.array([[1.0, 2.0]])
AHEAD = [[visit(1.0, after=1, ends=False)]]
# The words of a practice question, and its case put to the solution `s`.
PRACTICE = {
    "Its row of `P`": lambda s: s.action_values(
        np.tile([0.5, 0.3], (2, 1, 1)), np.ones((2, 1)), np.array([10.0, 20]), **HALF
    )[0, 0],
    "at which γ": lambda s: next(
        gamma
        for gamma in (0, 0.25, 0.5)
        if s.policy_evaluation_exact(*STAY_OR_GO, np.eye(2)[:1], gamma=gamma)[0] == 2
    ),
    "those two sounds": lambda s: s.belief_update(
        np.array([0.9698, 0.0302]), *Tiger().pomdp(), action=0, observation=1
    )[0].round(2),
    "pays 2, 0 and 4": lambda s: s.discounted_returns([2, 0, 4], **HALF)[0],
    "returns 6, 4 and 2": lambda s: s.every_visit_mc(
        [[visit(2, ends=False), visit(2, ends=False), visit(2)], [visit(8)]], n_states=1, gamma=1
    )[0],
    "worth 2 to a state": lambda s: s.td0(
        AHEAD, np.array([2.0, 10]), **HALF, step_size=constant(0.5)
    )[0],
    "the log goes on": lambda s: s.off_policy_expected_sarsa(
        AHEAD, np.array([[0.0, 0], [2, 6]]), gamma=1, alpha=1, target_epsilon=0.5
    )[0, 0],
    "weight 4": lambda s: s.ordinary_importance_sampling(
        [[visit(3)], [visit(5, 1)]], np.array([[1.0, 0]]), np.array([[0.25, 0.75]]), gamma=1
    )[0],
    "weight 1": lambda s: s.weighted_importance_sampling(
        [[visit(8)], [visit(4, 1)]],
        np.array([[0.25, 0.75, 0]]),
        np.array([[0.25, 0.25, 0.5]]),
        gamma=1,
    )[0],
    "only two steps": lambda s: s.n_step_td(
        [[visit(4, 0, 0, 1, False), visit(2, 0, 1, 2, False)]],
        np.array([0.0, 0, 8]),
        **HALF,
        alpha=1,
        n=3,
    )[0],
    "two steps before": lambda s: s.td_lambda(
        [[visit(0, 0, 0, 1, False), visit(0, 0, 1, 2, False), visit(1, 0, 2)]],
        np.zeros(3),
        gamma=0.8,
        alpha=1,
        lam=0.5,
    )[0],
    "`tilings=8`": lambda s: s.TileCoder(np.zeros(2), np.ones(2), tilings=8, tiles=4).n_features(),
    "(1, 6, 3)": lambda s: s.double_dqn_targets(
        [visit(0, ends=False)],
        lambda _: np.array([1, 6, 3]),
        lambda _: np.array([7, 2, 5]),
        gamma=1,
    )[0],
    "1000 + ln 4": lambda s: s.softmax_policy(1000 + np.log([[1], [4]]), np.ones(1))[1],
}


@pytest.mark.parametrize("words", PRACTICE)
def test_a_practice_answer_is_the_solutions(words):
    ((key, said),) = [
        (key, said)
        for key, homework in HOMEWORKS.items()
        for text, said in practice(homework)
        if words in " ".join(text.split())
    ]
    result = PRACTICE[words](oracle(key).solution)
    assert [said[one][:5] for one in said if agrees(result, one)] == ["Right"]
