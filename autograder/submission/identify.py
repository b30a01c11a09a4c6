"""Tell which homework an upload is. None of its code is run."""

from __future__ import annotations

from collections.abc import Sequence

from autograder.model.errors import Refused
from autograder.model.homework import Homework
from autograder.submission.find import NotFound, find
from autograder.submission.upload import Upload

ENOUGH = 1 / 3  # of a homework's exercises. Fewer may be helpers that share their names


def homeworks_in(upload: Upload, homeworks: Sequence[Homework]) -> list[Homework]:
    """A file counts for a homework that it is named after or has enough of, or else its best."""
    shares: dict[Homework, tuple[str, float]] = {}
    for homework in homeworks:
        try:
            main = find(upload, homework)[0][0]
        except NotFound:
            continue
        except Refused:  # it is there, and grading will say what is wrong with it
            shares[homework] = "", 1.0
            continue
        defined = {name for statement in main.statements for name in statement.binds}
        share = len(defined & homework.required.keys()) / len(homework.required)
        shares[homework] = main.label, 1.0 if homework.module in main.name.name.lower() else share
    return [
        homework
        for homework, (file, share) in shares.items()
        if share > ENOUGH or share == max(other for same, other in shares.values() if same == file)
    ]
