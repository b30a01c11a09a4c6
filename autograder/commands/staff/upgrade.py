"""`rlgrade upgrade DIR`: bring a course up to this copy of rlgrade.

Each file is written whole, whatever the course changed is copied away before it is touched, and
the manifest comes last. So an upgrade that was interrupted can simply be run again.
"""

from __future__ import annotations

import ast
import json
import re
import shutil
import subprocess
import sys
from argparse import Namespace
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

from autograder import __version__
from autograder.commands.staff.init import MANIFEST, digest, files_under, shipped, write_manifest
from autograder.model.commands import MAKE, RLGRADE
from autograder.model.course import PACKAGE
from autograder.model.errors import Problem
from autograder.model.saving import back_up, save

FIRST_RELEASE = Path(__file__).with_name("manifest-0.1.0.json")  # its courses have no manifest
BACKUPS = "before-upgrade"
CONTENT = ("assignments", "solutions")
# What a course's own Python files had in 0.1.0, and what takes its place.
MIGRATIONS = {
    rb"autograder\.(oracle\.mistake|figures\.declare|figures\.lines)\b": b"autograder.authoring",
    rb'(gamma=[^"\n]+\))\\n        #"': rb'\1\\n        improves"',  # a form that held a comment
}


def _homework_of(name: str) -> str:
    parts = name.split("/")
    return parts[1] if parts[0] in CONTENT and len(parts) > 2 else ""


class Upgrade:
    def __init__(self, folder: Path) -> None:
        self.folder, self.new = folder, shipped()
        manifest = folder / MANIFEST if (folder / MANIFEST).exists() else FIRST_RELEASE
        before = json.loads(manifest.read_bytes())
        self.version: str = before["version"]
        self.old: dict[str, str] = before["files"]
        self.changed = {name for name in {*self.old, *self.new} if self._is_changed(name)}
        self.done: Counter[str] = Counter()

    def _is_changed(self, name: str) -> bool:
        """Did the course edit, write or delete this file?"""
        path = self.folder / name
        if not path.is_file():
            return name in self.old and name in self.new
        new = digest(self.new[name]) if name in self.new else None
        return digest(path) not in (self.old.get(name), new)

    def held_homeworks(self) -> set[str]:
        """A homework's files work only together, so it is replaced whole or not at all."""
        common = [
            name
            for name in self.changed
            if name.startswith((*CONTENT, "shared")) and name.endswith(".py")
            if not _homework_of(name) and self._differs(name)
        ]
        held = set(map(_homework_of, self.new if common else self.changed)) - {""}
        present = {path.parent.name for path in self.folder.glob("assignments/*/checks.py")}
        ours = set(map(_homework_of, self.new)) - {""}
        # A new homework of ours may build on those that are held, or share a number with theirs.
        taken = {name.split("_")[0] for name in present - ours}
        added = ours - present - set(map(_homework_of, self.old))
        return held | {name for name in added if held & ours or name.split("_")[0] in taken}

    def _differs(self, name: str) -> bool:
        """Does this release change the file?"""
        return name in self.new and digest(self.new[name]) != self.old.get(name)

    def run(self) -> None:
        held = self.held_homeworks()
        for name in sorted({*self.old, *self.new}):
            if name.startswith(f"{PACKAGE.name}/"):  # the grader works only as a whole
                if name in self.changed and (self.folder / name).exists():
                    print(f"replaced  {name}, which you had changed. Yours: {self._back_up(name)}")
                self._take(name)
            elif _homework_of(name) in held:
                continue
            elif name not in self.changed:
                self._take(name)
            elif self._differs(name) and (self.folder / name).exists():
                print(f"kept      {name}, which you changed. Compare it with {self.new[name]}")
        for homework in sorted(held):
            if (self.folder / "assignments" / homework).exists():
                print(f"kept      {homework}, since you changed it or a file that it rests on")
            elif homework not in map(_homework_of, self.old):
                print(f"left out  the new {homework}, which may not suit your changes")
        self._migrate()
        write_manifest(self.folder)

    def _take(self, name: str) -> None:
        path = self.folder / name
        if name not in self.new:
            if path.exists():
                path.unlink()
                self.done["removed"] += 1
            folder = path.parent
            if folder.exists() and all(one.name == "__pycache__" for one in folder.iterdir()):
                shutil.rmtree(folder)
        elif not path.exists() or digest(path) != digest(self.new[name]):
            self.done["replaced" if path.exists() else "added"] += 1
            save(path, self.new[name].read_bytes())

    def _back_up(self, name: str) -> Path:
        places = (self.folder / BACKUPS / str(number) / name for number in count(1))
        return back_up(self.folder / name, places)

    def _migrate(self) -> None:
        for path in [path for part in CONTENT for path in files_under(self.folder / part)]:
            if path.suffix == ".py":
                new = old = path.read_bytes()
                for pattern, replacement in MIGRATIONS.items():
                    new = re.sub(pattern, replacement, new)
                name = path.relative_to(self.folder).as_posix()
                is_ours = name in self.new and digest(path) == digest(self.new[name])
                if self.version == "0.1.0" and path.name == "checks.py" and not is_ours:
                    new = _with_total(new)
                if new != old:
                    print(f"adapted   {name} to this release. As it was: {self._back_up(name)}")
                    save(path, new)


def _with_total(checks: bytes) -> bytes:
    """In 0.1.0, points were scaled to 100 unless a homework gave another total."""
    with suppress(SyntaxError):  # which `generate` will report
        for node in ast.walk(ast.parse(checks)):
            match node:
                case ast.Call(
                    ast.Name("Homework") | ast.Attribute(attr="Homework"), args, keywords
                ):
                    if "total" not in [one.arg for one in keywords]:
                        last, lines = [*args, *keywords][-1], checks.splitlines(True)
                        above = b"".join(lines[: last.end_lineno - 1])  # type: ignore[attr-defined]
                        at = len(above) + last.end_col_offset  # type: ignore[attr-defined]
                        return checks[:at] + b", total=100" + checks[at:]
    return checks


def _numbers(version: str) -> list[int]:
    return list(map(int, version.split(".")))


def main(arguments: Namespace) -> int:
    folder: Path = arguments.folder.expanduser()
    if not all((folder / part).is_dir() for part in (*CONTENT, PACKAGE.name)):
        raise Problem(f"{folder} is not a course with its solutions, so nothing was changed.")
    if folder.resolve() == PACKAGE.parent:
        raise Problem("This rlgrade is that course's own. Run the upgrade from a newer copy.")
    upgrade = Upgrade(folder)
    if _numbers(upgrade.version) > _numbers(__version__):
        raise Problem(f"{folder} has rlgrade {upgrade.version}, which is newer than {__version__}.")
    upgrade.run()
    done = ", ".join(f"{number} {what}" for what, number in sorted(upgrade.done.items()))
    print(f"From {upgrade.version} to {__version__}. Files: {done or 'none changed'}.", flush=True)
    if subprocess.run([sys.executable, "-m", "autograder", "generate"], cwd=folder).returncode:
        print("The upgrade is made. Put right what is said above, then run: rlgrade generate")
        return 1
    print(f"Read {folder / 'CHANGELOG.md'}. Then, there: {MAKE} setup; {RLGRADE} release")
    return 0
