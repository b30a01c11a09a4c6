"""A course folder: where it is, its homework, and its secret."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection
from difflib import get_close_matches
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

from autograder.model.commands import MAKE, RLGRADE
from autograder.model.errors import Problem
from autograder.model.homework import QUESTIONS, Homework, Task

PACKAGE = Path(__file__).resolve().parents[1]
TEMPLATES = PACKAGE / "templates"
KEY = "answer_key.zip"
CLEAN_SHARED = TEMPLATES / "shared.zip"  # in a handout: shared/ as the server has it
RELEASED = "released.txt"  # in a zip's assignments/: the homework that it is for


def names_for(homework: str) -> tuple[str, ...]:
    """What the folder hw2_prediction may be called: that, "hw2" or "prediction"."""
    return homework, *homework.split("_", 1)


def _is_course(folder: Path) -> bool:
    return (folder / "assignments").is_dir() and (folder / "shared/episodes.py").is_file()


class Course:
    """A folder with `assignments/` and `shared/`: a staff course, or a handout."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.assignments, self.solutions = self.root / "assignments", self.root / "solutions"
        # A handout has an answer key instead, whatever a student may call a folder of their own.
        self.has_solutions = self.solutions.is_dir() and not any(self.assignments.glob(f"*/{KEY}"))
        if sys.path[0] != str(self.root):
            sys.path.insert(0, str(self.root))
        # Left alone, Python would fill gaps in these from any other course that is on its path.
        for folder in (self.assignments, self.solutions):
            if folder.name not in sys.modules:
                spec = ModuleSpec(folder.name, None, is_package=True)
                spec.submodule_search_locations = [str(folder)]
                sys.modules[folder.name] = module_from_spec(spec)

    @classmethod
    def find(cls, from_anywhere: bool = True) -> Course:
        """The course that this grader lies in or, for an installed grader, the one around here.

        In that order, because a course's files are run as code and an upload can look like one.
        """
        own = PACKAGE.parent if _is_course(PACKAGE.parent) else None
        here = next(filter(_is_course, (Path.cwd(), *Path.cwd().parents)), None)
        if own and here and own != here and not from_anywhere:
            raise Problem(
                f"This rlgrade belongs to the course in {own}. For the one in {here}, run "
                f"`{MAKE} setup` there and use its {RLGRADE}."
            )
        if root := own or here:
            return cls(root)
        raise Problem("This is not a course folder. Go to one, or make one: rlgrade init DIR")

    def names(self) -> list[str]:
        # A zip may hold another homework's checks too, because its own import them.
        if (released := self.assignments / RELEASED).exists():
            return released.read_text(encoding="utf-8").split()
        return sorted(path.parent.name for path in self.assignments.glob("*/checks.py"))

    def homeworks(self, wanted: str | None = None, having: Collection[str] = ()) -> list[Homework]:
        """Every homework, or the one called `wanted`: "hw2", "prediction" or "hw2_prediction".

        With `having`, only those that have one of these exercises.
        """
        names = self.names()
        if wanted:
            key = Path(wanted).name.lower()
            names = [name for name in names if key in names_for(name.lower())]
            if len(names) != 1:
                raise Problem(
                    f"No homework is called {wanted!r}. Choose from: {', '.join(self.names())}"
                )
        loaded = [self._load(name) for name in names if not having or self._mentions(name, having)]
        known = {QUESTIONS}.union(*(homework.exercises for homework in loaded))
        if unknown := [name for name in having if name not in known]:
            every = [name for homework in self.homeworks(wanted) for name in homework.exercises]
            near = ", ".join(get_close_matches(unknown[0], every) or every)
            raise Problem(f"No exercise is called {unknown[0]!r}. Choose from: {near}")
        return [one for one in loaded if not having or {*having} & {*one.exercises, QUESTIONS}]

    def _mentions(self, homework: str, exercises: Collection[str]) -> bool:
        """Do its files name any of these? If not, it need not be loaded, which is slow."""
        texts = [path.read_bytes() for path in (self.assignments / homework).glob("*.py")]
        return any(name.encode() in text for name in exercises for text in texts)

    def _load(self, name: str) -> Homework:
        names = vars(import_module(f"assignments.{name}.checks"))
        homework = names.get("homework")
        if not isinstance(homework, Homework):
            raise Problem(
                f'assignments/{name}/checks.py needs: homework = Homework("file", "Title")'
            )
        checked = (one for one in homework.exercises.values() if not isinstance(one, Task))
        if bare := [one.name for one in checked if not one.checks]:
            raise Problem(
                f"{bare[0]} of {name} has no check. Add one, as with @{bare[0]}.random()."
            )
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
