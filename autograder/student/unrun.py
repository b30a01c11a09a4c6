"""Tell a cell that has not been run from a mistake in the code."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from autograder.model.homework import Homework
from autograder.model.results import ExerciseResult


def not_run(names: Iterable[str]) -> str:
    names = list(dict.fromkeys(names))
    listed = ", ".join(f"`{name}`" for name in names)
    if len(names) > 1:
        return f"The cells that define {listed} have not been run. Run them, and then this one."
    return (
        f"The cell that defines {listed} has not been run. Run it, and then this one. (If you "
        "have run it: did it end in an error, or has the name been changed?)"
    )


def waits_for(result: ExerciseResult, homework: Homework) -> list[str]:
    """The names that the code missed, and that a cell of the notebook would give it."""
    details = "\n".join(check.detail for check in result.checks)
    missed = re.findall(r"NameError: name '(\w+)' is not defined", details)
    return [name for name in missed if name in homework.exercises or _has_cell(homework, name)]


def _has_cell(homework: Homework, name: str) -> bool:
    try:
        cells = json.loads((homework.folder / f"{homework.module}.ipynb").read_bytes())["cells"]
        code = "\n".join("".join(one["source"]) for one in cells if one["cell_type"] == "code")
    except (OSError, ValueError, LookupError):  # it has been moved, or is being saved
        return False
    return bool(re.search(rf"(?m)^((def|class|(from \S+ )?import\b.*) {name}\b|{name} *=)", code))
