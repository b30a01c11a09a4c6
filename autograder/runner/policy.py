"""Whose code is confined, and what it is kept from."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from autograder.model.course import PACKAGE, Course
from autograder.model.errors import Problem
from autograder.runner.remote import Sandbox, Unconfined

T = TypeVar("T")


def within_walls(course: Course, path: Path, trust: bool, work: Callable[[Sandbox], T]) -> T:
    """Do `work` on the code at `path`, confined wherever there are solutions to protect.

    Where that is impossible, the course's own files are run with a warning, and others refused.
    """
    if trust or not course.has_solutions:
        return work(Sandbox(course.root))
    try:
        if sys.platform != "linux":
            raise Unconfined("it needs Linux")
        return work(Sandbox(course.root, [course.root, PACKAGE, path]))
    except Unconfined as error:
        own = (course.assignments, course.solutions)
        if not any(map(path.resolve().is_relative_to, own)):
            raise Problem(
                f"Submissions cannot be confined here ({error}), so nothing was graded. To let "
                "this code run with your own rights, add --trust."
            ) from None
        print(f"Note: running the course's own files unconfined ({error}).", file=sys.stderr)
        return work(Sandbox(course.root))
