"""The course's policy: lateness, limits, overrides, and mistakes in its file."""

import json
from itertools import permutations

import pytest

from autograder.model.errors import Problem
from autograder.model.results import PASS, CheckResult, ExerciseResult, HomeworkResult
from autograder.report.gradescope import results_json
from autograder.report.rules import Rules
from autograder.scoring.adjust import Handing, adjust, time_of
from autograder.scoring.policy import Policy, read_policy
from tests.support import HOMEWORKS, write

LATE = """
late_percent_per_day = 10
grace_minutes = 15
[hw2]
due = 2027-02-01T12:00:00-08:00
extensions = { "B@example.edu" = 2027-02-03T12:00:00-08:00 }
[hw3]
late_percent_per_day = 50
"""


@pytest.fixture
def policy_of(tmp_path):
    write(tmp_path, {f"assignments/{one.name}/checks.py": "" for one in HOMEWORKS.values()})
    return lambda text: read_policy(write(tmp_path, {"policy.toml": text}), HOMEWORKS["hw2"])


def test_nothing_is_adjusted_by_default():
    late = Handing(
        ["a"], time_of("2030-01-01T00:00:00Z"), time_of("2027-01-01T00:00:00Z"), None, 99
    )
    assert adjust(Policy(), late, {"td0": 8}) == ({"td0": 8}, 8, [])


@pytest.mark.parametrize(
    ("student", "time", "total", "said"),
    [
        ("a", "02-01T20:00:00", 80, ""),
        ("a", "02-01T20:15:00", 80, "the grace period"),
        ("a", "02-01T20:15:01", 72, "10% is taken off"),
        ("a", "02-02T20:00:01", 64, "2 day(s) late"),
        ("a", "03-01T00:00:00", 0, "100% is taken off"),
        ("b", "02-03T20:00:00", 80, "your extension to 2027-02-03"),
        ("b", "02-04T00:00:00", 72, "due 2027-02-03"),
    ],
)
def test_lateness(policy_of, student, time, total, said):
    handing = Handing([f"{student}@example.edu"], time_of(f"2027-{time}.123456789Z"))
    adjusted = adjust(policy_of(LATE), handing, {"td0": 80})
    assert adjusted.total == total and said in "".join(adjusted.reasons)
    assert bool(adjusted.reasons) == bool(said)


def test_the_order_of_adjustments(policy_of):
    overrides = """overrides = [
        { student = "7", exercise = "td0", score = 10, reason = "A fair reading." },
        { student = "7", add = 1, reason = "Found a typo." },
        { student = "8", score = 0, reason = "Not this student's." },
    ]"""
    policy = policy_of("keep_higher_score = true" + LATE.replace("[hw2]", f"[hw2]\n{overrides}"))
    handing, scores = Handing(["7"], time_of("2027-02-02T00:00:00Z")), {"td0": 2, "returns": 40}
    adjusted = adjust(policy, handing, scores)
    assert (
        adjusted.total == 50 * 0.9 + 1 and "td0 is set to 10: A fair reading." in adjusted.reasons
    )
    assert adjust(policy, handing._replace(earlier_score=60), scores).total == 61


def test_the_file_as_windows_saves_it(policy_of):
    assert policy_of(("\ufeff" + LATE.replace("\n", "\r\n")).encode()) == policy_of(LATE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("grace_minute = 5", "Is it `grace_minutes`"),
        ("[hw22]\ngrace_minutes = 5", "neither a homework nor a setting"),
        ("due = 2027-02-01T12:00:00", "with its offset"),
        ("grace_minutes = -1", "from 0 up"),
        ("extensions = 3", "`extensions` must be"),
        ("overrides = 3", "an override needs"),
        ("extra_credit = ['td9']", "a list of exercises"),
        ("overrides = [{student = 'a', score = 3}]", "`reason`"),
        ("due = ", "cannot be used"),
    ],
)
def test_a_mistake_in_the_file_is_named(policy_of, text, cause):
    with pytest.raises(Problem, match=cause):
        policy_of(text)


def on_gradescope(policy, metadata, fault=""):
    exercise = ExerciseResult("td0", [CheckResult("core", "Adds.", 5, PASS)], score=5)
    exercise.grader_fault = fault
    result, rules = HomeworkResult("hw2", "", exercises=[exercise]), Rules(policy, metadata)
    written = rules.over_the_limit() or results_json([result], lambda one: rules.apply(result, one))
    return json.loads(written)


def test_neither_our_fault_nor_a_refusal_uses_up_a_submission():
    policy, earlier, said = Policy(most_submissions=2, window_hours=3), [], []
    for clock, fault in [
        ("1:00", ""),
        ("1:30", "bug"),
        ("2:00", ""),
        ("3:00", ""),
        ("3:59", ""),
        ("4:00", ""),
    ]:
        time = f"2027-02-01T0{clock}:00.000-08:00"
        data = on_gradescope(policy, {"created_at": time, "previous_submissions": earlier}, fault)
        earlier = [{"submission_time": time, "results": data}] + [
            one | {"results": {}} for one in earlier
        ]
        said.append(data["output"])
    assert ["This submission was not graded" in one for one in said] == [0, 0, 0, 1, 1, 0]
    assert "does not count" in said[1] and "after 2027-02-01 04:00" in said[3] == said[4]


def test_gradescopes_own_dates_and_extra_credit():
    def dated(day):
        return {"assignment": {"due_date": f"2027-02-0{day}T12:00:00.000000-08:00"}}

    policy = Policy(late_percent_per_day=10, extra_credit=["td0"])
    metadata = dated(2) | {"created_at": "2027-02-02T13:00:00.000000-08:00"}
    late = on_gradescope(policy, metadata | {"users": [dated(2)]})
    assert (late["score"], late["tests"][0]["max_score"]) == (4.5, 0)
    assert on_gradescope(policy, metadata | {"users": [dated(2), dated(3)]})["score"] == 5
    policy.due = time_of("2027-02-01T12:00:00-08:00")  # as `batch` would have it
    assert on_gradescope(policy, metadata | {"users": [dated(2)]})["score"] == 4


@pytest.mark.parametrize(
    "first, last", list(permutations(["hw2", "prediction", "hw2_prediction"], 2))
)
def test_of_two_tables_for_one_homework_the_later_one_counts(policy_of, first, last):
    policy = policy_of(f"[{first}]\ngrace_minutes = 1\n[{last}]\ngrace_minutes = 2")
    assert policy.grace_minutes == 2
