"""A course folder: where it is, its homework, and its secret."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from pathlib import Path

from autograder.model.homework import Homework

PACKAGE = Path(__file__).resolve().parents[1]
TEMPLATES = PACKAGE / "templates"
KEY = "answer_key.zip"


class Problem(Exception):
    """Something that the person at the keyboard can put right. Shown without a traceback."""


class Course:
    """A folder with `assignments/` and `shared/`: a staff course, or a handout."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.assignments, self.solutions = self.root / "assignments", self.root / "solutions"
        # A handout has an answer key instead, whatever a student may call a folder of their own.
        self.has_solutions = self.solutions.is_dir() and not any(self.assignments.glob(f"*/{KEY}"))
        if sys.path[0] != str(self.root):
            sys.path.insert(0, str(self.root))

    @classmethod
    def find(cls, from_anywhere: bool = True) -> Course:
        """The course that this grader lies in or, for an installed grader, the one around here.

        In that order, because a course's files are run as code and an upload can look like one.
        """
        own, *around = (
            folder
            if (folder / "assignments").is_dir() and (folder / "shared/episodes.py").is_file()
            else None
            for folder in (PACKAGE.parent, Path.cwd(), *Path.cwd().parents)
        )
        here = next(filter(None, around), None)
        if own and here and own != here and not from_anywhere:
            raise Problem(
                f"This rlgrade belongs to the course in {own}. For the one in {here}, run "
                "`make setup` there and use its .venv/bin/rlgrade."
            )
        if root := own or here:
            return cls(root)
        raise Problem("This is not a course folder. Go to one, or make one: rlgrade init DIR")

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self.assignments.glob("*/checks.py"))

    def homeworks(self, wanted: str | None = None) -> list[Homework]:
        """Every homework, or the one called `wanted`: "hw2", "prediction" or "hw2_prediction"."""
        names = self.names()
        if wanted:
            key = Path(wanted).name.lower()
            names = [name for name in names if key in (name, *name.lower().split("_", 1))]
            if len(names) != 1:
                raise Problem(
                    f"No homework is called {wanted!r}. Choose from: {', '.join(self.names())}"
                )
        return [self._load(name) for name in names]

    def _load(self, name: str) -> Homework:
        homework: Homework = import_module(f"assignments.{name}.checks").homework
        homework.folder = self.assignments / name
        return homework

    @property
    def secret_file(self) -> Path:
        return self.solutions / "course.secret"

    def secret(self) -> str:
        """What makes this course's random cases its own. Made on first use; never committed."""
        if not self.has_solutions:
            return ""
        if not self.secret_file.exists():
            draft = self.secret_file.with_name(f"{os.getpid()}.course.secret")
            draft.touch(0o600)
            draft.write_text(os.urandom(32).hex(), encoding="utf-8")
            try:
                os.link(draft, self.secret_file)  # fails if another grader was first
            except FileExistsError:
                pass
            finally:
                draft.unlink()
        return self.secret_file.read_text(encoding="utf-8").strip()
