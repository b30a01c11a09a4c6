"""`rlgrade batch`: each kind of download, bad submissions, isolation, and resuming."""

import csv
import io
import json
import os
import re
import shutil
import stat
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from autograder.commands.batch import download, resume, reuse
from autograder.commands.batch.download import open_download, upload_of
from autograder.commands.batch.outcome import GRADED, Outcome
from autograder.commands.batch.roster import (
    CANVAS,
    GRADESCOPE,
    MOODLE,
    PLAIN,
    Entry,
    Person,
    read_roster,
)
from autograder.commands.batch.sheets import canvas_sheet, full_sheet
from autograder.model.course import Course
from autograder.model.errors import Problem, Refused
from autograder.pipeline import submissions_in
from autograder.submission.upload import Upload
from tests.support import HOMEWORKS, graded

ROOT = Path(__file__).resolve().parents[1]
SOLUTION = (ROOT / "solutions/hw1_planning/planning.py").read_text(encoding="utf-8")
STUBS = "".join(
    f"def {name}(): raise NotImplementedError\n" for name in re.findall(r"(?m)^def (\w+)", SOLUTION)
)
RIGHT = (
    STUBS + "def action_values(P, R, v, *, gamma):\n    return R + gamma * (P @ v)\n"
)  # 10 points
confines = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

# Added to a copy of the grader, so that a file's name can make it go wrong.
SABOTAGE = """
import os
_grade, _sit = grade, Exam.sit

def grade(course, homework, open_upload, *rest, **options):
    try:
        names = {str(name) for name in open_upload().files}
    except Refused:
        names = set()
    if "die" in names:
        os._exit(1)
    if "raise" in names:
        raise KeyError("a bug")
    while "hold" in names and os.path.exists("hold"):
        time.sleep(0.05)
    Exam.sit = (lambda *_: 1 / 0) if "fault" in names else _sit
    return _grade(course, homework, open_upload, *rest, **options)
"""
METADATA = """---
submission_1:
  :submitters:
  - :name: Student Å
    :sid: '00123'
    :email: a@example.edu
  - :name: Student B
    :sid: 0017
    :email: b@example.edu
  :created_at: 2024-03-02 08:15:00.123456000 Z
  :score: 7.0
  :results:
    output: 'two lines

'
    tests: []
  :history:
  - :submitters:
    - :name: Student Z
    :score: 3.0
    :id: 9
...
submission_2:
  :submitters:
  - :name: Student C
    :sid:
    :email: c@example.edu
  :score:
  :history: []
"""


def first_doing(line):
    return RIGHT.replace("    return", f"    {line}\n    return")


def write(path, files):
    """A zip or a folder, by the name."""
    if path.suffix == ".zip":
        path.write_bytes(zipped(files))
        return path
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def rows_of(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:])))


def contents(path, scratch):
    """The kind of download, and each submission's files or the cause of its refusal."""
    opened, found = open_download(path), {}
    kind, entries = read_roster(opened, ["planning"])
    for entry in entries:
        try:
            if entry.problem:
                raise Refused(entry.problem)
            with upload_of(opened, entry.members, scratch) as upload:
                found[entry.label] = {str(n): f.fetch().decode() for n, f in upload.files.items()}
        except Refused as refusal:
            found[entry.label] = str(refusal)
    return kind, found


@pytest.fixture(params=["class", "class.zip"])
def either(request, tmp_path):
    return tmp_path / request.param


@pytest.fixture(scope="module")
def homework():
    return Course.find().homeworks("hw1")[0]


@pytest.fixture
def course(tmp_path):
    """A copy, which a test can change."""
    root = tmp_path / "course"
    for name in ("autograder", "shared", "assignments", "solutions"):
        shutil.copytree(ROOT / name, root / name)
    (root / "solutions/course.secret").write_text("a secret")
    with (root / "autograder/pipeline.py").open("a") as grading:
        grading.write(SABOTAGE)
    return root


def command(path, *options):
    return [sys.executable, "-m", "autograder", "batch", path, "--csv", "../grades.csv", *options]


def batch(course, path, *options, status=0):
    """What it printed, and the rows of the CSV."""
    done = subprocess.run(command(path, *options), cwd=course, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    grades = course.parent / "grades.csv"
    return done.stdout + done.stderr, rows_of(grades.read_text("utf-8")) if status < 2 else []


@pytest.mark.parametrize("around", ["", "week 3/hw1/"])
def test_a_folder_or_file_for_each_student(either, tmp_path, around):
    files = {"Student A/src/planning.py": "a", "Student A/venv/x.py": "", "b.py": "b", "c.py": "c"}
    files = {around + name: text for name, text in files.items()}
    write(either, files | {"__MACOSX/._b.py": "", ".DS_Store": ""})
    assert contents(either, tmp_path) == (
        PLAIN,
        {"Student A": {"src/planning.py": "a"}, "b.py": {"b.py": "b"}, "c.py": {"c.py": "c"}},
    )


def test_a_class_of_one(either, tmp_path):
    write(either, {"Student A/planning.py": "a", "Student A/helpers.py": "h"})
    assert list(contents(either, tmp_path)[1]) == ["Student A"]


def test_a_students_own_metadata_does_not_make_an_export(either, tmp_path):
    write(either, {"Student A/submission_metadata.yml": METADATA, "Student B/planning.py": ""})
    kind, found = contents(either, tmp_path)
    assert (kind, list(found)) == (PLAIN, ["Student A", "Student B"])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_gradescope_metadata(either, line_end):
    metadata = METADATA.replace("\n", line_end)
    files = {"submission_metadata.yml": metadata, "submission_1/a.py": "", "submission_3/a.py": ""}
    write(either, {f"assignment_5_export/{name}": text for name, text in files.items()})
    kind, (group, missing, unlisted) = read_roster(open_download(either), [])
    assert kind == GRADESCOPE
    assert group.people == [
        ("Student Å", "00123", "a@example.edu"),
        ("Student B", "0017", "b@example.edu"),
    ]
    assert (group.old_score, missing.old_score) == (7, None)
    assert "no folder" in missing.problem and not group.problem
    assert unlisted.label == "submission_3" and "whose" in unlisted.notes[0]


@pytest.mark.parametrize("record", ["[", "{':submitters': [{':sid': [1]}]}"])
def test_damaged_metadata_is_named(either, record):
    write(either, {"submission_metadata.yml": f"submission_1: {record}"})
    with pytest.raises(Problem, match=r"submission_metadata\.yml cannot be read"):
        read_roster(open_download(either), [])


def test_canvas_names(either, tmp_path):
    files = {
        "studenta_LATE_11_501_planning-2.py": "a",
        "studenta_LATE_11_502_my_helpers-1.py": "h",
        "studenta_LATE_11_503_data-1.txt": "d",
        "group2_12_99_planning-3.py": "old",
        "group2_12_100_planning.py": "new",
        "LATE_anon_13_504_hw_1_2_final.py": "c",
        "anon_8xQ2a_505_planning.py": "e",
        "studentd_14_link.html": "link",
    }
    assert contents(write(either, files), tmp_path) == (
        CANVAS,
        {
            "studenta_11": {"planning.py": "a", "my_helpers.py": "h"}
            | {"data.txt": "d", "data-1.txt": "d"},
            "group2_12": {"planning.py": "new"},
            "anon_13": {"hw_1_2_final.py": "c"},
            "anon_8xQ2a": {"planning.py": "e"},
            "studentd_14": {"text.html": "link"},
        },
    )
    entries = read_roster(open_download(either), [])[1]
    assert [entry.label for entry in entries if entry.late] == ["anon_13", "studenta_11"]
    assert [entry.label for entry in entries if entry.notes] == ["group2_12"]


def test_moodle_names(either, tmp_path, homework):
    files = {
        "Student A_21_assignsubmission_file/planning.py": "a",
        "Student A_21_assignsubmission_onlinetext/onlinetext.html": "",
        "Student B_22_assignsubmission_file_/lib/planning.py": "b",
        "Participant_23_assignsubmission_file_planning.py": "c",
        "Participant_23_assignsubmission_file_lib/my_helpers.py": "h",
        "Student D_24_assignsubmission_onlinetext_onlinetext.html": "",
    }
    assert contents(write(either, files), tmp_path) == (
        MOODLE,
        {
            "Student A_21": {"planning.py": "a"},
            "Student B_22": {"lib/planning.py": "b"},
            "Participant_23": {"planning.py": "c", "lib/my_helpers.py": "h"},
            "Student D_24": {},
        },
    )
    entry = read_roster(open_download(either), [])[1][1]
    (row,) = rows_of(full_sheet(MOODLE, homework, [(entry, Outcome(GRADED, 9.5))]))
    wanted = ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    assert [row[column] for column in wanted] == ["", "Student A", "9.5", ""]  # 21 may be a group


def test_a_zips_limits_and_bad_entries_touch_one_student(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "MAX_TOTAL_SIZE", 100)
    link = zipfile.ZipInfo("all/link/planning.py")
    link.external_attr = stat.S_IFLNK << 16
    files = {"all/a/x.py": "a" * 60, "all/b/x.py": "b" * 60, "all/big/x.py": "c" * 101}
    files |= {link: "../a/x.py", "all/out/../../../x.py": "", "../y.py": ""}
    found = contents(write(tmp_path / "class.zip", files), tmp_path)[1]
    assert (found["a"], found["b"]) == ({"x.py": "a" * 60}, {"x.py": "b" * 60})
    assert "more than" in found["big"] and "is a link" in found["link"]
    assert "leaves" in found["out"] and "leaves" in found["../y.py"]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", "\t=1", "\r\n =1", "x;=1", 'x;"=1'])
def test_no_cell_is_a_formula(homework, name):
    graded = [(Entry(name, [Person(name, "7", name)]), Outcome(GRADED, 1, notes=[name], file=name))]
    for sheet in (full_sheet(GRADESCOPE, homework, graded), canvas_sheet(homework, graded)):
        assert name[-1] in next(iter(rows_of(sheet)[-1].values()))
        for delimiter in ",;":
            cells = [c for row in csv.reader(io.StringIO(sheet), delimiter=delimiter) for c in row]
            assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_a_regrade_draws_gradescopes_cases(course, tmp_path):
    telling = first_doing(f"open({str(tmp_path / 'seen')!r}, 'a').write(str(R))")
    files = {"submission_metadata.yml": METADATA, "submission_1/planning.py": telling}
    export = write(tmp_path / "export.zip", {f"export/{n}": text for n, text in files.items()})
    printed, rows = batch(course, export, "--homework", "hw1", "--trust", status=1)
    assert [[row[c] for c in ("Name", "SID", "Total", "Gradescope score")] for row in rows] == [
        ["Student Å", "00123", "10.0", "7.0"],
        ["Student B", "0017", "10.0", "7.0"],
        ["Student C", "", "", ""],
    ]
    assert "differ from Gradescope's: 1" in printed and "secret" not in printed
    in_batch = (tmp_path / "seen").read_text()
    alone = write(tmp_path / "alone", {"planning.py": telling})
    grade = [sys.executable, "-m", "autograder", "grade", alone, "--homework", "hw1", "--trust"]
    subprocess.run(grade, cwd=course, check=True, capture_output=True)
    assert (tmp_path / "seen").read_text() == 2 * in_batch


@confines
def test_canvas_from_download_to_import(course, tmp_path):
    (course / "solutions/course.secret").unlink()
    files = {
        "studenta_11_501_planning.py": SOLUTION,
        "studentb_LATE_12_502_planning-1.py": STUBS + "from helpers import action_values",
        "studentb_LATE_12_503_helpers-1.py": RIGHT,
        "notes.txt": "",
    }
    printed, _ = batch(course, write(tmp_path / "submissions.zip", files))
    assert (tmp_path / "grades.csv").read_text("utf-8-sig").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,hw1_planning",
        "Points Possible,,,,,100",
        "studenta,11,,,,100.0",
        "studentb,12,,,,10.0",
    ]
    _, late, stray = rows_of((tmp_path / "grades.details.csv").read_text("utf-8"))
    assert (late["action_values"], late["Late"], stray["Status"]) == ("10.0", "late", "refused")
    assert "made just now" in printed
    assert "made just now" in (tmp_path / "grades.html").read_text("utf-8")


@confines
def test_every_bad_submission_gets_a_row(course, tmp_path):
    checks = course / "assignments/hw1_planning/checks.py"
    checks.write_text(checks.read_text("utf-8") + "homework.seconds_per_case = 0.3\n", "utf-8")
    files = {
        f"{name}/{file}": RIGHT for name in ("die", "fault", "raise") for file in (name, "a.py")
    }
    files |= {
        "hang/planning.py": first_doing("while True: pass"),
        "torn.zip": "PK",
        "out.zip": zipped({"../planning.py": RIGHT}),
        "well.zip": zipped({"work/planning.py": RIGHT}),
    }
    folder = write(tmp_path / "class", files)
    (folder / "empty").mkdir()
    (folder / "link").symlink_to(course / "solutions/hw1_planning")
    rows = {row["Name"]: row for row in batch(course, folder, "--homework", "hw1", status=1)[1]}
    expected = {
        "die": ("not graded", "", "process died"),
        "raise": ("not graded", "", "a bug"),
        "fault": ("not graded", "", "ZeroDivisionError"),
        "hang": ("graded", "7.5", "action_values ran out of time"),
        "torn": ("refused", "", "not a readable zip"),
        "out": ("refused", "", "leaves its folder"),
        "link": ("refused", "", "link that leaves"),
        "empty": ("refused", "", "no files at all"),
        "well": ("graded", "10.0", ""),
    }
    assert rows.keys() == expected.keys()
    for name, (status, total, cause) in expected.items():
        assert (rows[name]["Status"], rows[name]["Total"]) == (status, total)
        assert cause in rows[name]["Notes"]
    journal = resume.Journal(tmp_path / "grades.resume.jsonl")
    assert not any(map(journal.key, ("die", "raise", "fault")))  # so the next run tries again


@confines
def test_no_student_reads_another(course, tmp_path):
    folder, loot = tmp_path / "class", [tmp_path / "class/a.py", tmp_path / "grades.resume.jsonl"]
    files = {"a.py": RIGHT, "b.py": first_doing("import a")}
    for name, path in zip(("c.py", "d.py"), loot, strict=True):
        files[name] = first_doing(f"open({str(path)!r}).close()")
    write(folder, files)
    # The confined run comes second, to show too that it keeps nothing from an unconfined one.
    trusted = batch(course, folder, "--homework", "hw1", "--trust")[1]
    confined = batch(course, folder, "--homework", "hw1")[1]
    assert [float(row["Total"]) for row in trusted] == [10, 7.5, 10, 10]
    assert [float(row["Total"]) for row in confined] == [
        10,
        7.5,
        7.5,
        7.5,
    ]  # right, but for that line


def test_a_killed_run_resumes(course, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # a killed run cannot clear up
    files = {"a/planning.py": RIGHT, "b/planning.py": RIGHT, "c/planning.py": RIGHT, "c/hold": ""}
    folder, journal = write(tmp_path / "class", files), tmp_path / "grades.resume.jsonl"
    (course / "hold").touch()
    with subprocess.Popen(command(folder, "--homework", "hw1", "--trust"), cwd=course) as run:
        while run.poll() is None and (not journal.exists() or journal.read_text().count("\n") < 3):
            time.sleep(0.05)
        run.kill()
    (course / "hold").unlink()
    with journal.open("a") as file:
        file.write('["c", ["graded", 10')
    changed = folder / "b/planning.py"
    before = changed.stat()
    changed.write_text(
        RIGHT.replace("R + gamma * (P @ v)", "R".ljust(19))
    )  # the same size and date
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    printed, rows = batch(course, folder, "--homework", "hw1", "--trust")
    assert "3 graded. 1 kept from an earlier run" in printed
    assert [float(row["Total"]) for row in rows] == [10, 0, 10]
    assert all(map(resume.Journal(journal).key, "abc"))


KEYS = """import json
from autograder.commands.batch.reuse import keys_of
from autograder.model.course import Course
course = Course.find()
print(json.dumps(keys_of(course, course.homeworks("hw1")[0], True)))
"""


def test_a_change_makes_stale_just_the_results_that_it_can_bear_on(course):
    def keys():
        return json.loads(subprocess.check_output([sys.executable, "-c", KEYS], cwd=course))

    check = "@belief_update.random()\ndef more(rng):\n    return []\n"
    before = keys()
    for name, text, stale in (
        ("assignments/hw1_planning/checks.py", "# a comment", []),
        ("assignments/hw1_planning/README.md", "More words.", []),
        ("assignments/hw2_prediction/checks.py", "MORE = 1", []),
        ("assignments/hw1_planning/checks.py", check, ["belief_update"]),
        ("assignments/hw1_planning/checks.py", "OTHER = more", list(before)),
        ("assignments/cases.py", "MORE = 1", list(before)),
        ("assignments/hw1_planning/data.csv", "1", list(before)),
        ("solutions/hw1_planning/planning.py", "#", list(before)),
        ("solutions/course.secret", "#", list(before)),
        ("shared/episodes.py", "#", list(before)),
        ("autograder/judge/exam.py", "#", list(before)),
    ):
        with (course / name).open("a") as file:
            file.write(f"\n{text}\n")
        after = keys()
        assert [one for one in after if after[one] != before[one]] == stale, name
        before = after


def test_a_regrade_redoes_only_the_changed_exercise_and_what_shares_its_fault(course, tmp_path):
    called = tmp_path / "called"
    code = f"""{RIGHT.replace("R + gamma", "R - gamma")}
import numpy as np
def policy_evaluation_exact(P, R, policy, *, gamma):
    open({str(called)!r}, "w").close()
    chain = np.eye(len(P)) - gamma * np.einsum("sa,sat->st", policy, P)
    return np.linalg.solve(chain, (policy * R).sum(1))
def value_iteration(P, R, *, gamma, tol):
    v = np.zeros(len(R))
    while True:
        q = action_values(P, R, v, gamma=gamma)
        v, old = q.max(1), v
        if abs(v - old).max() < tol:
            return q.argmax(1), v
"""
    folder = write(tmp_path / "class", {"a/planning.py": code})
    (first,) = batch(course, folder, "--homework", "hw1", "--trust")[1]
    called.unlink()
    checks = course / "assignments/hw1_planning/checks.py"
    more = """
@value_iteration.by_hand()
def corrected():
    return expect(call(np.zeros((1, 1, 1)), np.ones((1, 1)), gamma=0.5, tol=0.1), ([0], [1]))
"""
    checks.write_text(checks.read_text("utf-8") + more, "utf-8")
    printed, (again,) = batch(course, folder, "--homework", "hw1", "--trust")
    assert "kept" not in printed and not called.exists()
    assert again["Total"] == first["Total"] and float(again["action_values"]) == 7.5
    assert float(again["value_iteration"]) > 10  # which needs the repair of `action_values` again


def test_results_in_another_format_are_not_used(tmp_path):
    path = tmp_path / "resume.jsonl"
    record = json.dumps(["a", Outcome(GRADED, 1, key="k")])
    for header, key in ((resume.HEADER, "k"), (resume.HEADER.replace("1", "2"), "")):
        path.write_text(header + record)
        assert resume.Journal(path).key("a") == key


def test_it_asks_which_homework(course, tmp_path):
    second = (ROOT / "solutions/hw2_prediction/prediction.py").read_bytes()
    folder = write(tmp_path / "class", {"a/planning.py": SOLUTION, "a/prediction.py": second})
    printed, _ = batch(course, folder, status=2)
    assert "--homework with one of: hw1_planning, hw2_prediction\n" in printed


def test_the_input_is_never_written_over(course, tmp_path):
    path = write(tmp_path / "class.zip", {"a.py": RIGHT})
    before = path.read_bytes()
    assert "Put it elsewhere" in batch(course, path, "--html", path, status=2)[0]
    assert path.read_bytes() == before


def test_a_kept_result_that_was_tampered_with_is_not_opened(tmp_path):
    homework, keys = HOMEWORKS["hw1"], {"action_values": "from the secret"}
    folder = write(tmp_path, {"planning.py": SOLUTION})
    (submission,) = submissions_in(Upload(folder), homework)[0]
    kept = reuse.to_keep(graded(folder, "hw1", ["action_values"]), keys, "files")
    assert list(reuse.still_good(kept, keys, "files", submission)) == ["action_values"]
    (entry,) = kept.values()
    entry[1] = "not a pickle"
    assert reuse.still_good(kept, keys, "files", submission) == {}
