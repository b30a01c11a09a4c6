"""Keep each result as it comes, under a key that changes with anything that could change it."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from autograder.commands.batch.outcome import Outcome
from autograder.model.saving import save
from autograder.submission.files import MAX_FILE_SIZE, Files

HEADER = json.dumps({"rlgrade batch results, format": 1}) + "\n"


def submission_key(files: Files) -> str:
    digest = hashlib.sha256()
    for name, file in sorted(files.items()):
        digest.update(repr((name.parts, file.size)).encode())
        if file.size <= MAX_FILE_SIZE:  # the grader reads none that is larger
            digest.update(file.fetch())
    return digest.hexdigest()


class Journal:
    """A header, then a line for each result."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.outcomes: dict[str, Outcome] = {}
        if path.exists():
            with path.open("rb") as lines:
                for line in lines if lines.readline() == HEADER.encode() else ():
                    with suppress(ValueError, TypeError):  # it was cut short
                        label, fields = json.loads(line)
                        self.outcomes[label] = Outcome(*fields)
        # Written anew, so that the next line does not run on from a torn one.
        save(path, HEADER + "".join(json.dumps(pair) + "\n" for pair in self.outcomes.items()))

    def key(self, label: str) -> str:
        return self.outcomes[label].key if label in self.outcomes else ""

    def add(self, label: str, outcome: Outcome) -> None:
        if (old := self.outcomes.get(label)) and old.files and outcome.files in (old.files, ""):
            totals = [one for one in (old.total, old.earlier) if one is not None]
            outcome = outcome._replace(earlier=max(totals, default=None), files=old.files)
        self.outcomes[label] = outcome
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps((label, outcome)) + "\n")
