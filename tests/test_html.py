"""The student's report and the class summary, as a browser reads them."""

import pytest

from autograder.commands.batch.outcome import GRADED, REFUSED, Outcome, ungraded
from autograder.commands.batch.outputs import Outputs
from autograder.commands.batch.roster import Entry, Person
from autograder.commands.batch.sheets import worths
from autograder.commands.batch.summary import summary_html
from autograder.model.course import Course
from autograder.model.diagnosis import Spot
from autograder.model.mistakes import Hint
from autograder.model.results import (
    FAIL,
    PASS,
    SERVER,
    WAIT,
    CheckResult,
    ExerciseResult,
    HomeworkResult,
    Runs,
)
from autograder.report.html import results_html
from tests import browser


def markup(where):
    return f'{where}</pre></title>"><script>document.title = "ran"</script><iframe></iframe>'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    runs = Runs("RMS error", [0.4, 1e300], 0.1, 0.2, None)
    checks = [
        CheckResult("core", "Follows the update.", 4, PASS),
        CheckResult("long", "Converges.", 4, FAIL, markup("detail"), runs),
        CheckResult("last", "Is patient.", 2, WAIT),
    ]
    failing = ExerciseResult("td0", checks, markup("where"), score=6, basis="It fits one slip.")
    failing.mistakes = [Hint("discount dropped", markup("hint"))]
    failing.spots = [Spot("a.py:7", 7, markup("code"), "Look here.", "the staff's edit")]
    failing.printed = markup("printed") + "\x1b\ud800"
    exercises = [
        ExerciseResult("returns", [CheckResult("core", "Adds up.", 5, PASS)], score=5),
        failing,
        ExerciseResult("batch_td", [CheckResult("core", "Repeats.", 5)], started=False),
        ExerciseResult("model", [CheckResult("core", "Counts.", 5)], grader_fault="...\nKeyError"),
        ExerciseResult("ANSWERS", [CheckResult("q1", "q1: Why?", 2, SERVER)], hidden=True),
    ]
    results = [
        HomeworkResult("hw2", "Prediction", markup("file"), "", [markup("note")], exercises, True),
        HomeworkResult("hw3", "Control", problem=markup("problem")),
    ]
    path = tmp_path_factory.mktemp("report") / "report.html"
    # The script stands for one that has somehow got past the escaping.
    page = results_html(results) + '<script>document.write("<marquee>")</script>'
    path.write_text(page, encoding="utf-8")
    return browser.load(path)


def test_each_state_has_words_of_its_own(report):
    for line in (
        "Prediction 11/25",
        "✓ pass returns 5/5",
        "✗ FAIL td0 6/10",
        "1 more check waits until this is fixed.",
        "Likely cause: discount dropped.",
        "Score: It fits one slip.",
        "todo batch_td 0/5",
        "error model 0/5 This is not graded",
        "later ANSWERS on Gradescope",
        "Only Gradescope grades 2 more points",
    ):
        assert line in report.text
    assert "Look here." in report.text and "staff's edit" not in report.text


def test_only_what_needs_reading_is_open(report):
    cards = [one for one in report.all("details") if "card" in one.get("class", "")]
    assert [one.get("id") for one in cards] == ["hw2.td0", "hw2.model", None, None]
    assert [one for one in report.all("details") if "open" in one] == cards[:2]


def test_student_text_stays_text(report):
    for where in ("detail", "where", "hint", "printed", "file", "note", "problem"):
        assert markup(where) in report.text
    assert not report.all("iframe")


def test_the_page_forbids_scripts(report):
    assert len(report.all("script")) == 1 and not report.all("marquee")


def test_the_plot_is_inside_the_page(report):
    links = [one[key] for _, one in report.elements for key in ("src", "href") if key in one]
    assert [link[:22] for link in links] == ["#hw2.td0", "#hw2.model", "data:image/png;base64,"]


def page_of(homework, graded, folder):
    reports = {entry.label: f"{number}.html" for number, (entry, _) in enumerate(graded)}
    return summary_html(homework, graded, [], Outputs(folder / "grades.csv", None), reports)


@pytest.fixture
def summary(tmp_path):
    (homework,) = Course.find().homeworks("hw1")
    full = worths(homework)
    rare, common = ("value_iteration", "rare slip", "Hint 1."), ("belief_update", "slip", "Hint 2.")
    weak, odd = full | {"belief_update": 0, "value_iteration": 8}, [("action_values", "x", "Odd.")]
    outcomes = [
        Outcome(GRADED, 100, full, file="a.py"),
        Outcome(GRADED, 82, weak, mistakes=[rare, common], unnamed=odd),
        Outcome(GRADED, 82, weak, mistakes=[("action_values", *common[1:]), common], unnamed=odd),
        Outcome(REFUSED, None, {}, [markup("cause")]),
        ungraded("It died."),
    ]
    names = ["Student A", "Student B", "Student C", markup("name"), "Student E"]
    entries = [Entry(name, [Person(name)]) for name in names]
    entries[0].old_score, entries[1].old_score = 100, 90
    path = tmp_path / "grades.html"
    path.write_text(page_of(homework, [*zip(entries, outcomes, strict=True)], tmp_path), "utf-8")
    return path


def test_the_class_summary(summary):
    page = browser.load(summary)
    for line in (
        "3 graded of 5 88 mean of 100 82 median of 100",
        "0 70+ 2 80+ 1 90+",
        "No marks belief_update 33% 1 2 value_iteration 67% 1 0",
        "2 slip in belief_update (2), action_values (1) Hint 2. Who Student B ; Student C 1 rare",
        "2 action_values Odd. Who Student B ; Student C",
        f"not graded Student E It died. refused {markup('name')} {markup('cause')}",
        "Student B Scores 82 now, and 90 on Gradescope.",
    ):
        assert line in page.text
    assert len(page.all("script")) == 1 and not page.all("iframe")
    assert {"href": "./grades.reports/0.html#code"} in page.all("a")


def test_the_list_of_students_is_searched_and_sorted(summary):
    page = browser.load(summary, "?find=SLIP+student&sort=Total")
    assert ["hidden" in row for row in page.all("tr")[1:6]] == [True, True, False, False, True]
    assert "Student E not graded Student B 82" in page.text


def test_a_summary_with_nobody_graded(tmp_path):
    (homework,) = Course.find().homeworks("hw1")
    graded = [(Entry("a", [Person("Student A")]), ungraded("It died."))]
    assert "0 graded of 1" in browser.Page(page_of(homework, graded, tmp_path)).text
