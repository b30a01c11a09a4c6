"""Pictures and marks, in a course that follows docs/pages.md."""

import base64
import json
import re
import sys
import zipfile

import pytest

from autograder.commands.staff import pages, pictures
from tests.support import HOMEWORKS, ROOT, copy_course, edited, rlgrade, run, write

HW3 = "assignments/hw3_control"
STALE = """
from autograder.commands.staff.generate import outdated, staff_course
print(*(path.name for path in outdated(staff_course("hw3")[1][0])[0]))
"""
REVIEW = """
from assignments.hw1_planning.checks import belief_update
from assignments.hw2_prediction.checks import discounted_returns
from assignments.hw4_off_policy.checks import importance_ratios
from autograder.authoring import Homework

homework = Homework("review", "Review")
for exercise in (belief_update, discounted_returns, importance_ratios):
    homework.include(exercise)
"""


@pytest.fixture
def course(tmp_path):
    return copy_course(tmp_path)


def change(course, name, old, new):
    write(course, {name: edited((course / name).read_text(), old, new)})


def stale(course):
    return run(sys.executable, "-c", STALE, cwd=course).split()


def generate(course, status=0):
    return rlgrade("generate", "--homework", "hw3", cwd=course, status=status)


def inside(notebook):
    """The pictures that a notebook carries. It may link to no others."""
    cells = [one for one in json.loads(notebook)["cells"] if one["cell_type"] == "markdown"]
    links = re.findall(r"!\[.*?\]\((.*?)\)", "".join(s for one in cells for s in one["source"]))
    assert all(link.startswith("data:image/png;base64,") for link in links)
    return [base64.b64decode(link.partition(",")[2]) for link in links]


def test_the_guide_works(course):
    guide = (ROOT / "docs/pages.md").read_text()
    code = "\n\n".join(re.findall(r"(?s)```python\n(.*?)```", guide))
    text = "\n".join(re.findall(r"(?s)```markdown\n(.*?)```", guide))
    write(course, {f"{HW3}/page.py": (course / HW3 / "page.py").read_text() + code})
    change(course, f"{HW3}/README.md", "## Errata", f"{text}\n## Errata")
    assert stale(course) == ["short_walk.png", "page.json"]
    generate(course)
    assert stale(course) == []
    notebook = (course / HW3 / "control.ipynb").read_text()
    assert "grid has 48 cells. With `n_episodes=60, gamma=1.0, alpha=0.02, eps" in notebook
    assert re.search(r"in about [1-9]\d% of its episodes", notebook) and "<!--" not in notebook
    assert (course / HW3 / "pictures/short_walk.png").read_bytes() in inside(notebook)


def test_a_number_that_disagrees_fails_verify_and_is_put_right(course):
    page = (course / HW3 / "README.md").read_text()
    write(course, {f"{HW3}/README.md": re.sub(r"\d+(?=%<!--)", "55", page, count=1)})
    said = rlgrade("verify", "--homework", "hw3", cwd=course, status=1)
    assert "README.md is stale" in " ".join(said.split())
    generate(course)
    assert (course / HW3 / "README.md").read_text() == page


def test_what_rests_on_changed_code_is_stale(course):
    change(course, "solutions/hw3_control/control.py", "def sarsa(", "# Only a remark.\ndef sarsa(")
    assert not {"page.json", "cliff.png"} & set(stale(course))
    change(course, f"{HW3}/checks.py", "n_episodes=60", "n_episodes=50")
    assert stale(course) == ["page.json"]
    change(course, "shared/envs/grids.py", "(0, 0, 0, 1, 1, 1, 2,", "(0, 0, 1, 1, 1, 1, 2,")
    assert "windy.png" in stale(course) and "rover.png" not in stale(course)


def test_a_picture_from_another_matplotlib_is_not_stale(course):
    (course / HW3 / "pictures/cliff.png").unlink()
    assert stale(course) == ["cliff.png"]
    # Other bytes from the same course code, as another version would give.
    change(course, "autograder/commands/staff/pictures.py", "COLOURS = 100,", "COLOURS = 90,")
    generate(course)
    change(course, "autograder/commands/staff/pictures.py", "COLOURS = 90,", "COLOURS = 100,")
    drawn = (course / HW3 / "pictures/cliff.png").read_bytes()
    assert drawn != (ROOT / HW3 / "pictures/cliff.png").read_bytes()
    assert stale(course) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("It is 3<!--= nothing -->.", "name 'nothing' is not defined"),
        ("It is 3 <!--= LATE -->.", "must stand right before the mark"),
        ("It is 3<!--= safe.settings -->.", "could not convert"),
        ("![A map.](pictures/map.png)", "pictures/map.png, which does not exist"),
    ],
)
def test_an_authors_slip_gets_a_message(course, text, said):
    change(course, f"{HW3}/README.md", "## Errata", f"{text}\n\n## Errata")
    output = " ".join(generate(course, status=2).split())
    assert said in output and "Traceback" not in output


def test_a_dropped_section_hides_its_marks_and_picture(course):
    before = (course / HW3 / "README.md").read_text()
    change(course, f"{HW3}/checks.py", 'learning", points=10', 'learning", points=0')
    generate(course)
    seen = re.sub(r"(?s)<!--.*?-->", "", (course / HW3 / "README.md").read_text())
    assert "afterstates.png" not in seen and "End of what" not in seen and "cliff.png" in seen
    picture = (course / HW3 / "pictures/afterstates.png").read_bytes()
    assert picture not in inside((course / HW3 / "control.ipynb").read_text())
    change(course, f"{HW3}/checks.py", 'learning", points=0', 'learning", points=10')
    generate(course)
    assert (course / HW3 / "README.md").read_text() == before


def test_a_handout_has_the_pictures_of_included_exercises(course):
    write(course, {"assignments/hw9_review/checks.py": REVIEW})
    rlgrade("generate", "--homework", "hw9", cwd=course)
    rlgrade("release", "--homework", "hw9", cwd=course)
    zipfile.ZipFile(course / "dist/hw9_review-handout.zip").extractall(course / "dist")
    folder = course / "dist/hw9_review/assignments/hw9_review"
    page = (folder / "README.md").read_text()
    shown = [(folder / link).resolve() for link in pictures.LINK.findall(page)]
    assert [path.stem for path in shown] == ["tiger", "rover", "rover_episode", "two_steps"]
    assert set(folder.parent.resolve().rglob("*.png")) == set(shown)
    assert inside((folder / "review.ipynb").read_text()) == [path.read_bytes() for path in shown]
    assert "<!--" not in page and page.count("## Errata") == 1 and "**Practice.**" in page
    assert not list(folder.parent.rglob("page.*"))


@pytest.mark.parametrize("homework", HOMEWORKS.values(), ids=HOMEWORKS)
def test_every_page_has_small_pictures_pseudocode_and_errata_only_at_its_end(homework):
    sections = pages.lesson(homework)
    shown = pictures.shown_in(homework, "\n".join(sections))
    assert shown and set(shown) == set(homework.folder.glob("pictures/*.png"))
    assert all(path.stat().st_size < 20_000 for path in shown)
    taught = "\n".join(one for one in sections if not one.startswith(pages.LAST))
    assert "```text" in taught and not re.search("slides?|lecture", taught)
