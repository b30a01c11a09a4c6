"""Rules that pick an option without understanding it must do about as well as chance."""

import re
from math import comb

import pytest

from autograder.commands.staff.pages import prose
from tests.support import HOMEWORKS, oracle

HEDGES = {"can", "may", "might", "usually", "often", "some", "about", "though", "unless"}
ABSOLUTES = {"always", "never", "only", "all", "every", "nothing", "no", "must", "exactly"}


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def rank(option, options):
    return sum(len(other) > len(option) for other in options)


def likeness(option, options):
    mine = words(option)
    return sum(len(mine & words(other)) / len(mine | words(other)) for other in options)


# Each rule scores an option, given the question's text and all its options. The highest is picked.
RULES = {
    "longest": lambda option, text, options: len(option),
    "second longest": lambda option, text, options: rank(option, options) == 1,
    "third longest": lambda option, text, options: rank(option, options) == 2,
    "most words": lambda option, text, options: len(option.split()),
    "most clauses": lambda option, text, options: len(re.findall("[,;]", option)),
    "hedges": lambda option, text, options: len(words(option) & HEDGES),
    "absolutes": lambda option, text, options: len(words(option) & ABSOLUTES),
    "echoes the question": lambda option, text, options: len(words(option) & words(text)),
    "most like the others": lambda option, text, options: likeness(option, options),
    **{
        f"always {letter}": lambda option, text, options, at=at: options.index(option) == at
        for at, letter in enumerate("abcd")
    },
}


def graded():
    for key, homework in HOMEWORKS.items():
        for one in homework.questions:
            if len(one.options) == 4:
                right = one.options[oracle(key).answer(one.name)[0]]
                yield one.text, list(one.options.values()), right


def practice(homework):
    """Each question, with its options and what each of them says when it is clicked."""
    fold = r"<details><summary>\(.\) (.*?)</summary> <blockquote>(.*?)</blockquote></details>"
    for text, folds in re.findall(r"(?s)\*\*Practice.\*\*(.*?)\n\n(.*?)\n\n", prose(homework)):
        yield text, dict(re.findall(fold, " ".join(folds.split())))


def for_practice():
    for homework in HOMEWORKS.values():
        for text, said in practice(homework):
            if len(said) == 4:
                yield text, list(said), next(one for one in said if said[one].startswith("Right"))


def hits(rule, sign, questions):
    """How many a guesser gets right on average, breaking ties at random."""
    total = 0
    for text, options, right in questions:
        scores = [sign * rule(option, text, options) for option in options]
        total += (scores[options.index(right)] == max(scores)) / scores.count(max(scores))
    return total


def by_luck(n):
    """The score that blind guessing exceeds one time in ten at most."""
    chances = [comb(n, k) * 0.25**k * 0.75 ** (n - k) for k in range(n + 1)]
    return next(k for k in range(n + 1) if sum(chances[k + 1 :]) <= 0.1)


@pytest.mark.parametrize("homework", HOMEWORKS.values(), ids=HOMEWORKS)
def test_each_practice_option_says_why_and_one_is_right(homework):
    questions = list(practice(homework))
    assert len(questions) >= 3
    for text, said in questions:
        verdicts, reasons = zip(*(one.split(". ", 1) for one in said.values()), strict=True)
        assert sorted(verdicts) == ["No"] * (len(said) - 1) + ["Right"], text
        assert all(len(reason.split()) > 3 for reason in reasons), text


@pytest.mark.parametrize(
    ("source", "part"),
    [
        (graded, slice(20)),
        (graded, slice(20, None)),
        (graded, slice(None)),
        (for_practice, slice(None)),
    ],
)
def test_no_rule_or_its_opposite_beats_luck(source, part):
    questions = list(source())[part]
    assert len(questions) >= 20
    scores = {
        (name, sign): hits(rule, sign, questions)
        for name, rule in RULES.items()
        for sign in (1, -1)
    }
    assert {rule: n for rule, n in scores.items() if n > by_luck(len(questions))} == {}
