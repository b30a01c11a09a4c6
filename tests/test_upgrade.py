"""A course that the first release made is brought up to this one, and loses nothing."""

import io
import re
import subprocess
import zipfile

import pytest

from autograder import __version__
from autograder.commands.staff import upgrade
from autograder.commands.staff.init import shipped
from tests.support import ROOT, read_json, rlgrade, write

FIRST_RELEASE = "57bf27c"


@pytest.fixture
def old(tmp_path):
    """A course as that release's `init` made it."""
    git = subprocess.run(
        ["git", "archive", "--format=zip", FIRST_RELEASE], cwd=ROOT, capture_output=True
    )
    if git.returncode:
        pytest.skip("needs the project's git history")
    zipfile.ZipFile(io.BytesIO(git.stdout)).extractall(tmp_path / "release")
    rlgrade("init", tmp_path / "course", cwd=tmp_path / "release")
    return write(tmp_path / "course", {"solutions/course.secret": "ours"})


def append(course, name, text):
    path = course / name
    write(course, {name: (path.read_text() if path.exists() else "") + text})


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def test_a_course_that_followed_the_old_guide_upgrades_and_verifies(old):
    guide = (old / "docs/authors.md").read_text()
    blocks = re.findall(r"(?s)```python\n# Add to (\S+)\n(.*?)```", guide)
    for name, code in blocks:
        append(old, name, f"\n\n{code}")
    rlgrade("generate", cwd=old)
    append(old, "Makefile", "# ours\n")
    append(old, "autograder/exam.py", "# ours\n")

    output = rlgrade("upgrade", old)
    for said in ("kept      Makefile", "kept      hw3_control", "replaced  autograder/exam.py"):
        assert said in output
    texts = {name: (old / name).read_text() for name, _ in blocks}
    assert all(code in texts[name].replace(", total=100", "") for name, code in blocks)
    assert (old / "solutions/course.secret").read_text() == "ours"
    assert (old / "Makefile").read_text().endswith("# ours\n")
    assert (old / "before-upgrade/1/autograder/exam.py").read_text().endswith("# ours\n")
    assert contents(old / "autograder") == contents(ROOT / "autograder")
    assert __version__ in rlgrade("--version", cwd=old)

    for homework, only in (("hw2", "td0"), ("hw3", "n_step_sarsa"), ("hw5", "mean_reward")):
        output = rlgrade("verify", "--homework", homework, "--only", only, "--seeds", "1", cwd=old)
        assert "pass  the solution scores 100" in output
    assert "none changed" in rlgrade("upgrade", old)


def test_an_interrupted_upgrade_is_finished_by_running_it_again(old, tmp_path, monkeypatch):
    append(old, "solutions/hw1_planning/mistakes.py", "# ours\n")
    append(old, "autograder/cli.py", "# ours\n")
    whole = write(tmp_path / "whole", contents(old))
    upgrade.Upgrade(whole).run()
    save, left = upgrade.save, [0]

    def interrupted(path, data):
        left[0] -= 1
        if left[0] < 0:
            raise KeyboardInterrupt
        save(path, data)

    monkeypatch.setattr(upgrade, "save", interrupted)
    for interruptions in range(200):
        left[0] = 7
        try:
            upgrade.Upgrade(old).run()
            break
        except KeyboardInterrupt:
            assert interruptions < 199
    assert interruptions > 10 and contents(old) == contents(whole)
    assert "pass  the" in _generated_and_verified(old, "hw1")


def _generated_and_verified(course, homework):
    rlgrade("generate", "--homework", homework, cwd=course)
    return rlgrade("verify", "--only", "belief_update", "--seeds", "1", cwd=course)


def test_a_deleted_homework_stays_deleted(old):
    for path in [path for path in old.glob("*/hw4_off_policy/*") if path.is_file()]:
        path.unlink()
    upgrade.Upgrade(old).run()
    assert not list(old.glob("*/hw4_off_policy/*.py"))


def test_what_cannot_be_upgraded_is_refused(tmp_path):
    assert "not a course" in rlgrade("upgrade", tmp_path, status=2)
    assert "from a newer copy" in rlgrade("upgrade", ROOT, status=2)
    rlgrade("init", tmp_path)
    assert read_json(tmp_path / ".rlgrade.json")["files"].keys() == shipped().keys()
    write(tmp_path, {".rlgrade.json": '{"version": "99.0", "files": {}}'})
    assert "newer than" in rlgrade("upgrade", tmp_path, status=2)
