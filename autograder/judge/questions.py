"""Judge the multiple-choice questions. Only an oracle with the solutions knows the answers."""

from autograder.model.homework import QUESTIONS, Homework
from autograder.model.results import FAIL, PASS, SERVER, CheckResult, ExerciseResult
from autograder.reference.oracle import Oracle


def judge_questions(homework: Homework, answers: dict[str, str], oracle: Oracle) -> ExerciseResult:
    result = ExerciseResult(QUESTIONS, [], started=bool(answers), hidden=True)
    for question in homework.questions:
        check = CheckResult(
            question.name, f"{question.name}: {question.text}", homework.worth(question)
        )
        given = _letter(answers.get(question.name, ""), question.options)
        said = f"You chose ({given})." if given else "Not answered."
        if not given and question.name in answers:
            said = f"{answers[question.name]!r} is not one of {', '.join(question.options)}."
        if not given:
            result.unanswered += f"{question.name}: {said}\n"
        if known := oracle.answer(question.name):
            right, explanation = known
            check.status = PASS if given == right else FAIL
            check.detail = (
                f"{said} The answer is ({right}): {question.options[right]}\n{explanation}"
            )
        else:
            check.status = SERVER
        result.checks.append(check)
    return result


def _letter(answer: str, options: dict[str, str]) -> str:
    """The option meant by "b", " B ", "(b)", "b." or the option's own text."""
    text = answer.strip(" ()[].'\"").lower()
    return next(
        (key for key, full in options.items() if text in (key, full.strip(".").lower())), ""
    )
