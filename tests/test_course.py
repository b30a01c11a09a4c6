"""The checks are fair to correct code and catch the catalogued mistakes, live and in a handout."""

import doctest
from math import comb

import numpy as np
import pytest

from autograder.commands.staff import release, verify
from autograder.commands.staff.audit import audit, examine
from autograder.commands.staff.packing import zipped
from autograder.judge import convergence
from autograder.judge.counts import worst
from autograder.judge.exact import is_right
from autograder.model.calls import Reply, call
from autograder.model.cases import Case
from autograder.model.counts import RISK, Count, count, repeats
from autograder.model.course import KEY
from autograder.model.evidence import Trial
from autograder.model.homework import CONVERGENCE
from autograder.pipeline import submissions_in
from autograder.reference.bands import FOR_CHECKS, read_bands
from autograder.reference.frozen import FrozenOracle
from autograder.runner.calling import InProcess
from autograder.runner.room import loaded_here
from autograder.submission.upload import Upload
from tests.support import (
    COURSE,
    EXERCISES,
    HOMEWORKS,
    ROOT,
    by_name,
    graded,
    lost,
    oracle,
    samples_of,
    solution,
    stub,
    write,
)


@pytest.mark.parametrize("key", HOMEWORKS)
def test_generated_files_are_current_and_the_budget_holds(key):
    assert verify.not_ready(COURSE, oracle(key)) == []
    assert verify.risk(HOMEWORKS[key]) < 1e-6
    assert (
        sum(one.points for one in (*HOMEWORKS[key].exercises.values(), *HOMEWORKS[key].questions))
        == 100
    )


@pytest.mark.parametrize("key", HOMEWORKS)
def test_solution_scores_100_and_stub_is_not_started(key, tmp_path):
    assert graded(ROOT / "solutions", key).score == 100
    result = graded(write(tmp_path, {f"{HOMEWORKS[key].module}.py": stub(key)}), key)
    assert (result.score, result.worth, result.notes) == (0, 100, [])
    assert not any(exercise.started for exercise in result.exercises)


@pytest.mark.parametrize("key", HOMEWORKS)
def test_every_doctest_of_a_stub_runs_with_the_stubs_own_imports(key):
    names = {}
    exec(stub(key), names)
    for name in HOMEWORKS[key].exercises:
        working = names | {name: getattr(oracle(key).solution, name)}
        test = doctest.DocTestParser().get_doctest(names[name].__doc__, working, name, None, 0)
        failed, tried = doctest.DocTestRunner().run(test)
        assert tried and not failed


@pytest.mark.parametrize(
    "key, sample",
    [(key, one) for key in HOMEWORKS for one in samples_of(key)],
    ids=lambda one: getattr(one, "name", one),
)
def test_sample_submissions_lose_nothing(sample, key):
    assert lost(graded(sample, key)) == ["ANSWERS"]


@pytest.mark.parametrize("key, name", EXERCISES)
def test_every_mistake_is_caught_and_named(key, name):
    found = audit(ROOT, key, name, range(1))
    assert found.faults == []
    assert found.caught == found.named == found.tried
    assert len(set(oracle(key).hints(HOMEWORKS[key].exercises[name]).values())) >= 4


@pytest.mark.filterwarnings("ignore::UserWarning")  # a sample warns on purpose
@pytest.mark.parametrize("key, name", EXERCISES)
def test_the_answer_key_is_as_fair_and_as_strict(key, name, tmp_path):
    contents, found = release.frozen(ROOT, key, name)
    assert found.faults == [] and found.named >= 0.9 * found.tried
    homework = HOMEWORKS[key]
    frozen = FrozenOracle(homework, write(tmp_path, {KEY: zipped(contents)}) / KEY)
    for sample in samples_of(key):
        work = submissions_in(Upload(sample), homework)[0][0]
        with loaded_here(work.plan(), work.files) as names:
            result = examine(frozen, homework, homework.exercises[name], InProcess(names), 0, True)
        assert [check.name for check in result.checks if check.status in ("FAIL", "later")] == []


TABLE = """
import numpy as np
def first_visit_mc(episodes, *, n_states, gamma):
    return [1, gamma**2, gamma**3, 0, 0, 0, 0] if n_states == 7 else np.arange(1, n_states + 1) / 6
def batch_td(episodes, v, *, gamma, alpha, n_passes):
    return [0.75, 0.75] if len(v) == 2 else v
"""


def test_answers_from_a_table_and_true_values_earn_nothing(tmp_path):
    result = graded(write(tmp_path, {"prediction.py": TABLE}), only=["first_visit_mc", "batch_td"])
    assert [(one.started, one.score) for one in result.exercises] == [(True, 0), (True, 0)]


@pytest.mark.parametrize(
    "name, other",
    [("sarsa", "q_learning"), ("q_learning", "sarsa"), ("expected_sarsa", "q_learning")],
)
def test_another_algorithm_earns_no_convergence_points(name, other, tmp_path):
    text = f"{solution('hw3')}\n{name} = {other}\n"
    result = by_name(graded(write(tmp_path, {"control.py": text}), "hw3", [name]))[name]
    kinds = {check.name: check.kind for check in HOMEWORKS["hw3"].exercises[name].checks}
    assert {check.status for check in result.checks if kinds[check.name] == CONVERGENCE} == {"wait"}
    assert result.score == pytest.approx(0.2 * result.worth) and result.names[0].startswith("is ")


def test_the_bands_alone_tell_the_lectures_algorithms_apart():
    bands = read_bands(HOMEWORKS["hw3"], FOR_CHECKS) | read_bands(HOMEWORKS["hw2"], FOR_CHECKS)
    assert bands["sarsa.safe_path"]["high"] < -14 < bands["q_learning.optimal_path"]["low"]
    assert bands["q_learning.optimal_path"]["high"] == pytest.approx(-13, abs=0.05)
    assert bands["double_q_learning.no_bias"]["high"] < bands["q_learning.maximization_bias"]["low"]
    assert bands["every_visit_mc.biased"]["high"] < bands["first_visit_mc.unbiased"]["low"] < 4


def test_the_convergence_rule_has_the_stated_risk():
    assert convergence.risk() == pytest.approx(4.7e-9, rel=0.02)


@pytest.mark.parametrize("tries, chance", [(400, 0.6), (900, 1 / 9), (1, 0.5), (80, 1 / 3)])
def test_a_count_fails_correct_code_less_often_than_stated(tries, chance):
    refused = [hits for hits in range(tries + 1) if worst([Count("", hits, tries, chance)])]
    assert (
        sum(comb(tries, hits) * chance**hits * (1 - chance) ** (tries - hits) for hits in refused)
        <= RISK
    )
    assert tries == 1 or tries in refused


def test_counts_see_a_wrong_rate_and_a_repeated_stretch():
    draws = np.random.default_rng().random(4000)
    assert not worst([count("", draws < 0.55, 0.55), repeats("", draws < 0.5, 0.5)])
    assert worst([count("", draws < 0.7, 0.55)])
    assert worst([repeats("", np.tile(draws[:300] < 0.5, 2), 0.5)])


def test_too_many_paths_is_no_verdict_either_way():
    exercise = HOMEWORKS["hw1"].exercises["generalized_policy_iteration"]
    P, R = np.ones((1, 2, 1)), np.array([[1.0, 1.000019]])
    case = Case(call(P, R, gamma=0.99, n_rounds=120, n_sweeps=1))
    worse, best = R[0] * (1 - 0.99**120) / (1 - 0.99)
    verdicts = [
        is_right(exercise, oracle("hw1"), Trial(exercise.core, case, Reply([np.array([value])])))
        for value in (best, worse, 0.0)
    ]
    assert verdicts == [True, None, None]
