"""What a student is told when the code is wrong."""

import re

import numpy as np
import pytest

from tests.support import by_name, edited, graded, solution, starting_with, stub, told, write

FILES = {"hw2": "prediction.py", "hw3": "control.py"}


def result_for(tmp_path, key, name, source):
    return by_name(graded(write(tmp_path, {FILES[key]: source}), key, [name]))[name]


@pytest.mark.parametrize(
    "key, name, old, new, message",
    [
        (
            "hw2",
            "first_visit_mc",
            "def first_visit_mc(episodes: list[Episode], *, n_states",
            "def first_visit_mc(episodes, size",
            "signature has changed",
        ),
        ("hw2", "td0", "def td0(", "def TD0(", "no function called `td0`"),
        ("hw2", "estimate_model", "totals / counts", "(totals / counts).T", "transposed"),
        (
            "hw2",
            "first_visit_mc",
            "totals / np.maximum(counts, 1)",
            "(totals / np.maximum(counts, 1)).astype(int)",
            "holds integers",
        ),
        (
            "hw2",
            "incremental_mc",
            "step_size(counts[state])",
            "step_size",
            "step_size is a function",
        ),
        (
            "hw2",
            "incremental_mc",
            "step_size(counts[state])",
            "step_size(counts[state] - 1)",
            "it starts at 1",
        ),
        (
            "hw3",
            "mc_exploring_starts",
            "terminated, truncated, _info = env",
            "terminated, truncated = env",
            "step() returns five values",
        ),
        (
            "hw3",
            "mc_control",
            "state, _info = env.reset()",
            "state = env.reset()",
            "reset() returns a pair",
        ),
        (
            "hw3",
            "mc_exploring_starts",
            "reward, terminated, truncated, _info = env.step(action)",
            "reward, terminated, truncated, _info = env.step(action + 7)",
            "not a legal action",
        ),
        (
            "hw3",
            "mc_exploring_starts",
            "if terminated or truncated:",
            "if False:",
            "after the episode terminated",
        ),
        (
            "hw3",
            "mc_exploring_starts",
            "range(n_episodes)",
            "range(n_episodes - 1)",
            "had been played to the end",
        ),
        ("hw3", "mc_exploring_starts", 'options={"state": start}', "", "must choose where"),
        ("hw3", "double_q_learning", "q1[state] + q2[state]", "q1[state]", "allows only"),
    ],
)
def test_ordinary_slips_are_named(key, name, old, new, message, tmp_path):
    result = result_for(tmp_path, key, name, edited(solution(key), old, new))
    assert result.score < result.worth
    assert message in told(result)


def test_state_kept_between_calls(tmp_path):
    source = "import numpy as np\nCOUNTS = np.zeros(99)\n" + edited(
        solution(), "counts = np.zeros(len(v))", "counts = COUNTS"
    )
    assert result_for(tmp_path, "hw2", "incremental_mc", source).names == [
        "state kept between calls"
    ]


@pytest.mark.parametrize("name", ["epsilon_greedy", "mc_control"])
def test_reseeding_is_named_with_its_line(name, tmp_path):
    source = "SEED = 7\n" + starting_with(
        solution("hw3"), name, "rng = np.random.default_rng(SEED)"
    )
    line = source.split("\n").index("    rng = np.random.default_rng(SEED)") + 1
    result = result_for(tmp_path, "hw3", name, source)
    assert result.names == ["reseeds with a constant"] and result.lines == [line]
    assert result.score < result.worth


def test_seeding_from_the_given_rng_and_unwrapping_the_env_are_fine(tmp_path):
    code = (
        "rng = np.random.default_rng(rng.integers(2**62)); env = env.unwrapped; "
        "env.reset(seed=0); env.render(); env = __import__('copy').deepcopy(env); "
        "env.np_random.random(7)"
    )
    for name in ("mc_control", "afterstate_learning"):
        assert result_for(tmp_path, "hw3", name, starting_with(solution("hw3"), name, code)).passed


@pytest.mark.parametrize(
    "key, name, old, new, steps",
    [
        ("hw2", "td0", "0.0 if step.terminated else ", "", 1),
        (
            "hw2",
            "first_visit_mc",
            "in visits(episode, gamma):",
            "in visits(episode, gamma)[::-1]:",
            3,
        ),
        ("hw3", "sarsa", "q[next_state, next_action]", "q[next_state].max()", 3),
        ("hw3", "afterstate_learning", "future = max(", "future = min(", 2),
    ],
)
def test_the_call_shown_is_small_and_gives_the_value_shown(key, name, old, new, steps, tmp_path):
    source = edited(solution(key), old, new)
    result = result_for(tmp_path, key, name, source)
    shown = next(check.detail for check in result.checks if check.detail)
    call, index, expected, got = re.search(
        r"(?s)(.*?)\n\n.*?[qv](\[[\d, ]*\])  (?:was \S+ )?expected (\S+), got (\S+)", shown
    ).groups()
    names = {}
    exec(stub(key), names)  # what a student's file imports
    wrong = {}
    exec(source, wrong)
    assert eval(call + index, names | {name: wrong[name]}) == pytest.approx(
        float(got), rel=1e-3, abs=1e-6
    )
    assert not np.isclose(float(expected), float(got), rtol=1e-6)
    assert 1 <= len(re.findall(r"(?m)^step \d", shown)) <= steps


def test_a_narrow_slip_keeps_most_and_an_unknown_bug_gets_no_guess(tmp_path):
    slip = result_for(
        tmp_path, "hw2", "batch_td", edited(solution(), "0.0 if step.terminated else ", "")
    )
    assert slip.names == ["bootstraps past termination"]
    assert 0.75 * slip.worth <= slip.score < slip.worth
    odd = result_for(
        tmp_path, "hw2", "batch_td", starting_with(solution(), "batch_td", "alpha *= 1.01")
    )
    assert not odd.passed and not odd.names


def test_a_file_gets_the_same_report_however_it_is_saved(tmp_path):
    source = starting_with(solution(), "discounted_returns", "gamma /= 2")
    first, again, commented = (
        told(result_for(tmp_path, "hw2", "discounted_returns", text))
        for text in (source, "\ufeff" + source.replace("\n", "\r\n"), source + "# a comment")
    )
    assert first == again == commented and "gamma /= 2" in first


@pytest.mark.parametrize(
    "given, score",
    [('"b"', 2), ('" (B) "', 2), ('"a"', 0), ("None", 0), ('"abcd"', 0), ("['a', 'b']", 0)],
)
def test_answers(given, score, tmp_path):
    source = edited(stub(), '"unbiased": None', f'"unbiased": {given}')
    assert result_for(tmp_path, "hw2", "ANSWERS", source).score == score


def test_code_under_a_leftover_raise_is_told_to_replace_it(tmp_path):
    result = result_for(
        tmp_path, "hw2", "td0", starting_with(solution(), "td0", "raise NotImplementedError")
    )
    assert result.started and "Replace that line" in told(result)


def test_an_unquoted_answer_is_pointed_out(tmp_path):
    source = edited(solution(), '"unbiased": "b"', '"unbiased": b')
    result = graded(write(tmp_path, {"prediction.py": source}), only=["ANSWERS"])
    assert "NameError" in result.notes[0] and "prediction.py:" in result.notes[0]


def test_only_the_prints_of_the_call_shown_are_shown(tmp_path):
    source = starting_with(solution(), "discounted_returns", "print(rewards); gamma /= 2")
    result = result_for(tmp_path, "hw2", "discounted_returns", source)
    assert result.printed.count("\n") == 1 and result.printed.strip() in told(result)


def test_harmless_reseeding_is_noted_and_costs_nothing(tmp_path):
    source = starting_with(solution("hw3"), "epsilon_greedy", "np.random.seed(0)")
    result = graded(write(tmp_path, {"control.py": source}), "hw3", ["epsilon_greedy"])
    assert result.score == result.worth and "with a constant" in result.notes[0]


def test_a_slip_earns_credit_only_if_the_rest_is_seen_to_work(tmp_path):
    source = starting_with(solution("hw3"), "mc_control", "n_episodes += 1")
    result = result_for(tmp_path, "hw3", "mc_control", source)
    assert (result.names, result.score) == (["wrong number of episodes"], 7.5)
    only_plays = """
def mc_control(env, q, *, n_episodes, gamma, epsilon, rng):
    for _ in range(n_episodes + 1):
        env.reset()
        while not any(env.step(0)[2:4]):
            pass
    return q
"""
    assert result_for(tmp_path, "hw3", "mc_control", only_plays).score <= 1
