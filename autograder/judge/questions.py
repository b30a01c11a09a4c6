"""Judge the questions. Only an oracle with the solutions knows the answers."""

import re
from contextlib import suppress
from fractions import Fraction
from typing import Any

from autograder.model.homework import ALL_OPTIONS, NUMBER, QUESTIONS, WRITTEN, Homework, Question
from autograder.model.results import FAIL, PASS, SERVER, CheckResult, ExerciseResult
from autograder.reference.oracle import Oracle


def judge_questions(homework: Homework, answers: dict[str, str], oracle: Oracle) -> ExerciseResult:
    result = ExerciseResult(QUESTIONS, [], started=bool(answers), hidden=True)
    for question in homework.questions:
        name, text = question.name, answers.get(question.name, "")
        result.answers[name] = given = understood(question, text)
        if given:
            said = f"You {'chose' if question.options else 'gave'} {_shown(question, given)}."
        elif not text.strip():
            said = "Not answered."
        elif question.kind == NUMBER:
            said = f"{text[:100]!r} is not a number."
        else:
            said = f"{text[:100]!r} is not one of {', '.join(question.options)}."
        if not given:
            result.unanswered += f"{name}: {said}\n"
        if question.kind == WRITTEN:
            continue
        check = CheckResult(name, f"{name}: {question.text}", homework.worth(question), SERVER)
        if known := oracle.answer(name):
            right = right_answers(question, known[0])
            check.status = PASS if given and _is_right(question, given, right) else FAIL
            words = " or ".join(_shown(question, one) for one in right)
            option = f": {question.options[right[0]]}" if right[0] in question.options else "."
            check.detail = f"{said} The answer is {words}{option}\n{known[1]}"
        result.checks.append(check)
    return result


def right_answers(question: Question, answer: Any) -> list[str]:
    """The solution's answer as a student might give it. An empty one is not valid."""
    several = isinstance(answer, list | tuple | set) and question.kind != ALL_OPTIONS
    return [understood(question, str(one)) for one in (sorted(answer) if several else [answer])]


def understood(question: Question, text: str) -> str:
    """The answer in one spelling, or empty if it is none."""
    if question.kind == WRITTEN:
        return text.strip()
    if question.kind == NUMBER:
        with suppress(ValueError, ZeroDivisionError, OverflowError):
            return repr(float(Fraction(text) if "/" in text else text))
        return ""
    # "b", " B ", "(b)", "b.", ["b"] or the option's own text.
    text = text.strip(" ()[]{}.,'\"").lower()
    for key, full in question.options.items():
        if text in (key, full.strip(".").lower()):
            return key
    letters = set("".join(re.findall(r"\w+", text.replace(" and ", " "))))
    several = question.kind == ALL_OPTIONS and letters <= question.options.keys()
    return ", ".join(sorted(letters)) if several else ""


def _is_right(question: Question, given: str, right: list[str]) -> bool:
    if question.kind != NUMBER:
        return given in right
    # A little more than the tolerance, or rounding would decide an answer at its very edge.
    allowed = question.tolerance * (1 + 1e-9) + 1e-12
    return any(abs(float(given) - float(one)) <= allowed for one in right)


def _shown(question: Question, answer: str) -> str:
    return f"{float(answer):g}" if question.kind == NUMBER else f"({answer[:100]})"
