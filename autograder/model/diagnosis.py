"""What was found out about a failure."""

from __future__ import annotations

from typing import NamedTuple

from autograder.model.mistakes import Hint


class Diagnosis(NamedTuple):
    mistake: Hint | None = None  # the known mistake that explains every reply
    habit: Hint | None = None  # a cause that is seen in the code, or in how it runs
    detail: str = ""  # the first failure, opened up
    printed: str | None = None  # by the call that is shown there
