"""What the terminal says, given a result."""

from autograder.model.results import FAIL, PASS, WAIT, CheckResult, ExerciseResult, HomeworkResult
from autograder.report import text
from autograder.report.gradescope import results_json
from autograder.report.html import results_html
from tests.browser import Page


def exercise(name, *statuses, worth=5, **more):
    checks = [
        CheckResult(f"check{n}", f"Claim {n} of {name}.", worth, one, "Why." * (one == FAIL))
        for n, one in enumerate(statuses or [WAIT])
    ]
    score = worth * statuses.count(PASS)
    return ExerciseResult(name, checks, started=bool(statuses), score=score, **more)


def task(name, *statuses, **more):
    return exercise(name, *statuses, worth=0, optional=True, **more)


def homework(*exercises, name="hw", **more):
    return HomeworkResult(name, "Title", "work.py", exercises=list(exercises), **more)


def test_unstarted_tasks_share_a_line_and_leave_the_homework_finished():
    result = homework(exercise("td0", PASS), task("route"), task("race"))
    for shown in (text.report(result), Page(results_html([result])).text):
        assert "Optional, for no points: route, race" in shown
        assert "not started" not in shown.lower() and "0/0" not in shown
    assert "route" not in text.brief(result, [])
    assert text.next_step([result]).splitlines() == [
        "Everything here passes. Next: make submit",
        "Optional: write route, then run: make grade ONLY=route",
    ]


def test_a_task_shows_its_verdict_and_score_but_no_points():
    failing = task("route", FAIL, basis="75% for one bug.")
    result = homework(exercise("td0", PASS), failing, task("race", PASS, reached=-17.25))
    for shown in (" ".join(text.report(result).split()), Page(results_html([result])).text):
        assert "FAIL route optional" in shown and "Why." in shown
        assert "pass race reached -17.25, optional" in shown
        assert "0/0" not in shown and "75%" not in shown


def test_a_task_is_suggested_only_when_all_else_passes():
    failing = task("route", FAIL)
    assert "route" not in text.next_step([homework(failing, exercise("td0"))])
    done = text.next_step([homework(task("race"), failing, exercise("td0", PASS))])
    assert done.startswith("Everything with points passes.") and "Optional: fix route" in done


def test_a_task_graded_alone_has_no_total():
    result = homework(task("route", FAIL), whole=False)
    assert "Total" not in text.report(result)
    assert text.next_step([result]).startswith("Next: fix route")


def test_checks_that_wait_share_a_sentence():
    result = homework(exercise("td0", FAIL, *[WAIT] * 10, PASS))
    for shown in (text.report(result), Page(results_html([result])).text, results_json([result])):
        assert shown.count("10 more checks wait until this is fixed.") == 1
        assert [n for n in range(12) if f"Claim {n} " in shown] == [0, 11]


def test_among_several_homeworks_an_untouched_one_gets_a_line():
    idle = [homework(exercise("sarsa"), task("race"), name=name) for name in ("hw3", "hw4")]
    lines = text.reports([homework(exercise("td0", FAIL)), *idle]).splitlines()
    assert [line.split() for line in lines[:2]] == [
        ["todo", name, "not", "started", "0/5"] for name in ("hw3", "hw4")
    ]
    assert "sarsa" not in str(lines) and "td0" in str(lines)
    assert "sarsa" in text.reports(idle[:1])


def test_an_untouched_homework_keeps_its_note_or_problem():
    noted = homework(exercise("td0"), notes=["A cell was not read."])
    refused = homework(exercise("sarsa"), name="hw3", problem="The file is empty.")
    shown = text.reports([noted, refused])
    assert "A cell was not read." in shown and "The file is empty." in shown
